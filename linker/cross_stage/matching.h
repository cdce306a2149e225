// Vulkan's interface matching: which output feeds each input.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Whether the input's value is one that the stage before must write. D3D12 generates the others.
bool is_varying(const Unit& unit, const Port& input);

// Fills in `sources` for a unit that has a producer. An input that nothing matches gets the fate Zero. Fails if an
// input that live code reads contradicts the output at its location.
void match_inputs(Pipeline& pipeline, Unit& unit);

}  // namespace dovetail::linker
