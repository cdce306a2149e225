// The edge from a task shader to its mesh shader. Each top-level member of the payload is an array, and the two
// stages' arrays match in order.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Only the task shader knows how many mesh groups it starts, so NumWorkgroups travels as a last member of the payload.
// Call it before either stage is lowered.
void pass_group_counts(Pipeline& pipeline, Unit& mesh);

// Cuts the payload of both stages down to the members that the mesh shader reads. Requires its last liveness.
void trim_payload(Unit& task);

}  // namespace dovetail::linker
