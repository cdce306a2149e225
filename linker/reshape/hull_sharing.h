// Gives the patch function a result that only the control-point function may make, such as that of an atomic which both
// need. It becomes an output of the control point, which the patch function can read.
//
//   %n = atomic ...    ->    store_output @added, (atomic ...), %id
//                            %n = load_output @added, %id
//
// An output holds one value, so this cannot serve for a result inside a loop. Cost: one copy, if there is any.
#pragma once

#include "ir/shader.h"
#include "linker/options.h"

namespace dovetail::linker {

// Before the split, and only if the evaluation shader is known: it must declare the added outputs too.
void share_hull_results(ir::Shader& shader, const Options& options);

}  // namespace dovetail::linker
