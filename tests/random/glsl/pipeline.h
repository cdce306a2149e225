// Random pipelines in GLSL, for the forms that glslang and spirv-opt write, and for functions that round freely.
#pragma once

#include <cstdint>

#include "tests/support/pipeline.h"

namespace dovetail::test {

// Compute; or vertex and fragment, sometimes with tessellation or geometry. It fits the scene of tests/d3dcheck.
GlslPipeline random_glsl_pipeline(uint64_t seed);

// How far inexact rewrites may move the floats of such a pipeline.
constexpr float kGlslTolerance = 1e-3F;

}  // namespace dovetail::test
