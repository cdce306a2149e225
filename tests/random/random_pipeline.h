// Random pipelines, and the property that they test: no optimisation changes what a pipeline does.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/pipeline.h"

namespace dovetail::test {

// Compute; or vertex and fragment, sometimes with tessellation or geometry. It fits the scene of tests/d3dcheck.
GlslPipeline random_pipeline(uint64_t seed);

// How far inexact rewrites may move the floats of such a pipeline.
constexpr float kRandomTolerance = 1e-3F;

// Runs the modules unoptimised and unlinked on the interpreter, and then with each set of options. Returns the first
// result that differs, IR that does not verify or container that is not valid; or nothing.
std::string find_fault(const std::vector<Spirv>& modules, uint64_t data_seed);

}  // namespace dovetail::test
