// Splits a tessellation control shader into the two functions of a hull shader.
#pragma once

#include "ir/shader.h"
#include "linker/options.h"

namespace dovetail::linker {

// Call it after the stage's forward copy and before its last liveness. It requires one function, with InvocationId
// lowered to `control_point_id`, and `modes.output_vertices` merged.
//
// Afterwards function 0 stores only per-vertex outputs, always to its own control point and with no vertex operand,
// and reads no outputs. The function at `patch_function` stores only patch outputs, reads only per-vertex outputs
// and has no `control_point_id`. No barrier has kSyncGroup. Ports keep their numbers; arrays may be added.
void split_hull(ir::Shader& shader, const Options& options);

}  // namespace dovetail::linker
