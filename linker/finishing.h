// The last steps of every stage, whatever kind of pipeline it is in.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Holds what is still live against the layout.
void check_resources(const Pipeline& pipeline, const Unit& unit);

// Gives the code its last form, and adds it and what it needs to the result, which takes the unit's liveness.
void finish_stage(Pipeline& pipeline, Unit& unit);

}  // namespace dovetail::linker
