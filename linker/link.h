// Turns the stages of one pipeline, as Vulkan means them, into shaders that the emitter can write as they are.
// docs/linking.md describes the steps.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "ir/analysis/liveness.h"
#include "ir/base/vec.h"
#include "ir/shader.h"
#include "linker/options.h"
#include "linker/report/report.h"

namespace dovetail::linker {

// The 32-bit words of the runtime data, which is laid out as Mesa's is.
enum class RuntimeWord : uint8_t {
  // Graphics.
  FirstVertex = 0,
  BaseInstance = 1,
  FlipMask = 3,  // Y in the low 16 bits and Z in the high, one bit for each viewport.
  DrawIndex = 4,
  ViewportWidth = 5,  // A float, as is the height.
  ViewportHeight = 6,
  ViewIndex = 7,
  ViewportOrigin = 12,  // Two floats.
  // Compute: three words each.
  GroupCount = 0,
  BaseGroup = 4,
  // Task and mesh shaders need both kinds, so their three group counts follow the graphics words.
  MeshGroupCount = 9,
};

// The resources that survived are those of `shader->resources` that `liveness.resources` marks.
struct LinkedStage {
  ir::Shader* shader;
  ir::Liveness liveness;
};

// One element of the input layout.
struct VertexInput {
  // Of TEXCOORD.
  uint16_t semantic_index() const { return static_cast<uint16_t>(location + ir::limits::kLocations * piece); }

  uint8_t location;
  uint8_t piece;       // See VertexConversion.
  uint8_t row;         // Its register.
  uint8_t components;  // A mask of those that are read.
  ir::ComponentType type;
};

// A D3D12_SO_DECLARATION_ENTRY. The entries of one buffer come in order of offset.
struct StreamOutput {
  uint8_t stream;
  std::optional<ir::Semantic> semantic;  // None for a gap.
  uint16_t semantic_index;
  uint8_t first_component;
  uint8_t components;
  uint8_t buffer;
};

// The parts of PipelineState that a result may depend on.
enum StateDependence : uint32_t {
  kOnVertexInput = 1U << 0,
  kOnTopology = 1U << 1,
  kOnPatchSize = 1U << 2,
  kOnDomainOrigin = 1U << 3,
  kOnTessellation = 1U << 4,
  kOnFlipY = 1U << 5,
  kOnFlipZ = 1U << 6,
  kOnDepthRange = 1U << 7,
  kOnViewports = 1U << 8,
  kOnViewMask = 1U << 9,
  kOnPolygonMode = 1U << 10,
  kOnCullMode = 1U << 11,
  kOnFrontFace = 1U << 12,
  kOnDepthBias = 1U << 13,
  kOnProvokingVertex = 1U << 14,
  kOnRasterizedStream = 1U << 15,
  kOnRasterizerDiscard = 1U << 16,
  kOnSampleShading = 1U << 17,
  kOnAlphaToCoverage = 1U << 18,
  kOnAlphaToOne = 1U << 19,
  kOnDualSourceBlend = 1U << 20,
  kOnColorWrites = 1U << 21,
};

struct Result {
  explicit Result(ir::Arena& arena)
      : stages(arena), vertex_inputs(arena), stream_outputs(arena), notices(arena), report(arena) {}

  ir::Vec<LinkedStage> stages;  // First to last: all that were given, and any that the linker added.
  ir::Vec<VertexInput> vertex_inputs;
  ir::Vec<StreamOutput> stream_outputs;
  std::array<uint32_t, 4> stream_strides{};
  uint32_t runtime_words = 0;  // Bit n: live code reads word n of the runtime data.
  // Nothing reaches the rasteriser, by the state or because no position is written: leave the pixel shader out.
  bool rasterization_off = false;
  bool points_expanded = false;  // Points are drawn as triangles: turn culling and depth bias off, and fill solid.
  // The captured outputs are left to a second draw, of the same stages with rasteriser discard.
  bool captures_apart = false;
  bool uses_buffer_addresses = false;
  uint32_t state_dependences = 0;
  ir::Vec<ir::String> notices;  // For the user: a line each, such as a binding that moved.
  Report report;
};

// Takes graphics stages in any order, or one compute shader, and changes them in place. They must all live in
// `arena`, as the result does. Throws ir::Error.
Result link(ir::Arena& arena, std::span<ir::Shader* const> shaders, const Options& options);

}  // namespace dovetail::linker
