// Runs IR, so that a test can ask what a shader does and not only how it looks. It understands shaders before
// linking, with Vulkan's ports, and after, with signatures and D3D12's system values.
//
// What is undefined shows: memory that was never written reads as kPoison, and an array index out of range, a missing
// descriptor, a uniform descriptor index that differs between lanes, or an endless loop throws std::runtime_error. Ray
// queries are not simulated.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "ir/analysis/liveness.h"
#include "ir/shader.h"
#include "tests/support/device.h"

namespace dovetail::test {

constexpr uint32_t kPoison = 0x7fc0dead;
constexpr uint32_t kWaveLanes = 4;

inline uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }
inline float float_of(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }

// Scalars of the interface, by name: "2.1" is component 1 of location 2, and "position.3" and "layer.0" are built-ins
// as IR text spells them. Linking keeps those names for vertex attributes, targets and most system values, but
// varyings become "texcoord2.1", by semantic index and column.
using Values = std::map<std::string, uint32_t>;

// With `liveness`, only live code runs, as only that is emitted.
struct Program {
  Program(const ir::Shader& code, const ir::Liveness* live = nullptr)  // NOLINT(google-explicit-constructor)
      : shader(&code), liveness(live) {}

  const ir::Shader* shader;
  const ir::Liveness* liveness;
  bool has_dxil_loops =
      false;  // Code that cannot reach a loop's back edge runs after the loop, as a driver may run it.
};

struct StageInputs {
  Values system;                 // Built-ins and vertex attributes. The ids within a group or patch are added.
  std::vector<Values> vertices;  // Of the patch or primitive. A fragment shader interpolates between them.
  Values patch;                  // For each patch, or each primitive.
  std::vector<uint32_t> payload;
};

struct StageOutputs {
  // Control points, emitted vertices, a mesh's vertices, or the four pixels of a quad. A vertex that ends a strip has
  // "cut", and one of another stream than 0 has "stream"; a discarded pixel has only "discarded".
  std::vector<Values> vertices;
  Values patch;
  std::vector<Values> primitives;  // Of a mesh, with their "primitive_index.N".
  std::vector<uint32_t> payload;
  std::array<uint32_t, 3> dispatched{};

  bool operator==(const StageOutputs&) const = default;
};

// Runs one vertex, patch, geometry instance, quad or workgroup.
StageOutputs run_stage(const Program& program, const StageInputs& inputs, Device& device);

struct Draw {
  uint32_t vertices = 6;  // In threes, as triangles or patches.
  uint32_t instances = 2;
  uint32_t first_vertex = 5;
  uint32_t first_instance = 3;
  uint32_t groups = 4;  // Along x, for compute, task and mesh shaders.
};

// All that fixed function gets from a draw, in order. The tessellator makes one triangle of each patch, and the
// rasteriser one quad of each primitive.
struct Frame {
  std::vector<Values> tessellation_levels;
  std::vector<Values> vertices;  // Only their built-ins.
  std::vector<Values> pixels;
  Device device;
};

// `stages` go from first to last. Throws if the signatures of neighbours do not fit.
Frame run_pipeline(const std::vector<Program>& stages, Device device, const Draw& draw = {});

// The first difference, or nothing. Words that both look like floats may differ by `tolerance` times the larger of
// their size and 1.
std::string first_difference(const Frame& expected, const Frame& actual, float tolerance = 0);

}  // namespace dovetail::test
