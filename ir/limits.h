// What one input may ask of us. Each limit is far above what real shaders need; docs/limits.md lists them for users.
#pragma once

#include <cstdint>

namespace dovetail::ir::limits {

constexpr uint32_t kModuleWords = 1U << 23;
constexpr uint32_t kIds = 1U << 22;                  // SPIR-V's own minimum for the id bound.
constexpr uint32_t kTypeDepth = 64;                  // Types are walked recursively, and stacks may be small.
constexpr uint32_t kAggregateScalars = 1U << 18;     // In one value or variable.
constexpr uint32_t kNesting = 1024;                  // Open control-flow constructs and calls.
constexpr uint32_t kInlinedInstructions = 1U << 21;  // Of SPIR-V, in one stage.
constexpr uint32_t kInstructions = 1U << 21;         // In one function, after inlining and unrolling.
constexpr uint32_t kTranslationSteps = 1U << 24;     // Instructions visited and scalars handled, for one stage.
constexpr uint32_t kResources = 1U << 12;
constexpr uint32_t kNameBytes = 1024;           // Of a debug name; the rest is cut off.
constexpr uint32_t kWorkgroupBytes = 32 << 10;  // D3D12's, with the task payload.
constexpr uint32_t kMeshWorkgroupBytes = 28 << 10;
constexpr uint32_t kLocations = 32;  // The rows of a D3D12 signature.
constexpr uint32_t kDistances = 8;   // D3D12's, for clip and cull together.

}  // namespace dovetail::ir::limits
