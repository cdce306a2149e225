// Finds the state that a result depends on. The result is right for every value of the rest, so a layer that leaves
// some state dynamic knows which changes need another pipeline. It errs toward more.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// For each unit, with its first liveness and before it is lowered. Returns StateDependence bits.
uint32_t find_state_dependences(const Pipeline& pipeline, const Unit& unit);

}  // namespace dovetail::linker
