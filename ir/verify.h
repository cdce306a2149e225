// Checks the rules of docs/ir.md, in dead code as in live. Tests and fuzzers run it after each layer.
#pragma once

#include "ir/shader.h"

namespace dovetail::ir {

// Throws an Internal error that names the function, the instruction and the rule. Cost: linear.
void verify_shader(const Shader& shader);

}  // namespace dovetail::ir
