// Runs SPIR-V as Vulkan means it, so that a fault which the translator makes with every option shows. It knows the
// instructions that tests/random/spirv writes, and throws std::runtime_error for others.
//
// It shares only the made-up device and fixed function with the IR interpreter.
#pragma once

#include <map>

#include "tests/support/interpreter.h"
#include "tests/support/spirv.h"

namespace dovetail::test {

Frame run_reference(const std::map<ir::Stage, Spirv>& modules, Device device, const Draw& draw);

}  // namespace dovetail::test
