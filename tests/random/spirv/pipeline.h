// Random pipelines, written as SPIR-V in process. Each has exactly one right result, bit for bit.
#pragma once

#include <map>

#include "tests/random/spirv/choices.h"
#include "tests/support/spirv.h"

namespace dovetail::test {

// What has to be able to run the pipeline. Each runs less than the one before.
enum class Runner : uint8_t { Interpreter, RoundTrip, Vkd3d };

struct SpirvPipeline {
  std::map<ir::Stage, Spirv> modules;
  // If there is a library, it holds all of the vertex stage, and `caller` may stand in for that stage's module.
  Spirv library;
  Spirv caller;
  bool survives_fast_math = true;  // No float is rounded, or each that is has been declared precise or invariant.
};

// Compute; vertex and fragment; or mesh and fragment, perhaps after a task stage. It fits the scene of tests/d3dcheck.
SpirvPipeline random_spirv_pipeline(Choices& choices, Runner runner);

// The descriptors, as set and binding.
namespace bindings {
using Binding = std::pair<uint32_t, uint32_t>;
constexpr Binding kUniforms{0, 0};  // Rows of floats in (0, 1), and from kFirstWildRow on of any size.
constexpr Binding kEdges{0, 1};     // Four words for each invocation; two invocations straddle the ends.
constexpr Binding kResults{0, 4};
constexpr Binding kNumbers{0, 6};  // Only read.
constexpr Binding kTyped{0, 7};    // Four words for each invocation, seen as many types.
constexpr Binding kSignals{0, 8};  // Four words for each workgroup.
constexpr Binding kSpare{0, 9};    // Four words for each invocation.
constexpr Binding kTextureArray{1, 0};
constexpr Binding kUniformArray{2, 0};
constexpr Binding kStorageArray{3, 0};
}  // namespace bindings

constexpr uint32_t kDescriptorsInArray = 4;
constexpr uint32_t kStorageWords = 4096;
constexpr uint32_t kFirstWildRow = 32;
constexpr uint32_t kUniformRows = 64;

}  // namespace dovetail::test
