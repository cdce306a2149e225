// All that the linker must know besides the shaders. Every default is right for any pipeline.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "ir/limits.h"
#include "ir/shader.h"
#include "ir/stage.h"
#include "ir/transform/pass.h"
#include "linker/sampling/samplers.h"

namespace dovetail::linker {

constexpr uint32_t kColorTargets = 8;

struct Register {
  uint32_t space = 0;
  uint32_t index = 0;
};

// The class of storage that a shader only reads.
enum class ReadOnlyStorage : uint8_t {
  Srv,  // If it is declared NonWritable.
  Uav,
  OnlySrv,        // However it is declared. Writing it is an error.
  SrvForBuffers,  // As Srv for storage buffers, and as Uav for images and texel buffers.
};

// Where one binding of the pipeline layout lives in D3D12. docs/bindings.md has the rules.
struct BindingSlot {
  uint32_t set = 0;
  uint32_t binding = 0;
  // The first register, in whichever class the shader needs. For a bindless pipeline, `first.index` is the binding's
  // first entry in the table of its set.
  Register first;
  std::optional<Register> sampler;  // For the sampler, if not at `first`. Such a sampler never goes to the heap.
  uint32_t count = 0;               // Descriptors; 0 leaves it to the shader.
  std::optional<ReadOnlyStorage> read_only_storage;
  ir::StageMask stages = ir::kAllStages;
  Samplers samplers;
  ir::ComponentType view_numbers = ir::ComponentType::F32;  // For storage of floats that declares no format.
  bool in_root = false;                                     // A root descriptor.
};

// With a layout, further view n of a binding has the binding's register, in a space this much higher for each n.
constexpr uint32_t kAliasSpaceStep = 0x10000;

struct BindingLayout {
  // In any order. If there are any, a binding that live code uses must be among them.
  std::span<const BindingSlot> slots;
  Register push_constants{30, 0};
  Register runtime_data{31, 0};
  uint32_t push_constant_bytes = 0;                          // 0 if not known.
  ir::StageMask push_constant_stages = 0;                    // Besides those that use them.
  ReadOnlyStorage read_only_storage = ReadOnlyStorage::Srv;  // Where a slot does not say.
  bool infer_read_only = false;  // Storage counts as NonWritable in a shader that does not write it.
  bool bindless = false;
  std::optional<uint32_t> alias_views;  // Those that the layout's root signature has, if there is one.
  bool converts_samples = false;        // Some slot has YCbCr conversions, or may be unnormalised.
  bool is_fixed = false;  // A binding keeps its registers even if another is declared there: at most one may survive.
};

// How to make a vertex format that D3D12 lacks, or cannot fetch from where it lies, out of those that it has.
struct VertexConversion {
  // What the Vulkan format holds. Without pieces, only the scaled ones matter: they are fetched as integers.
  enum class Number : uint8_t { Native, UScaled, SScaled, UNorm, SNorm, UInt, SInt, Float };

  Number number = Number::Native;
  bool swap_red_blue = false;  // The first and third components change places.
  uint8_t components = 4;      // If fewer than are fetched: the others read as 0, and the fourth as 1.
  // If not 0, the bytes are fetched as unsigned integers of this size, the pieces, and the shader decodes them. The
  // `component` of a port that fetches one is the piece's number.
  uint8_t piece_bytes = 0;
  uint8_t bits = 0;  // Of a component in those bytes. The last one of a 10- or 11-bit format has what is left of 32.
};

// One bit for each viewport. With `from_runtime_data`, the mask comes from there.
struct Flip {
  uint16_t viewports = 0;
  bool from_runtime_data = false;
};

// Where VertexIndex and InstanceIndex get the draw's bases, which D3D12 leaves out.
enum class DrawBases : uint8_t {
  RuntimeData,
  Zero,
  Native,  // Shader model 6.8's operations.
};

enum class ViewSource : uint8_t {
  Native,       // View instancing: ViewID n renders the nth view of the mask. At most four views.
  RuntimeData,  // One draw for each view. The last stage before the rasteriser adds the index to the layer.
};

// What to do when points are drawn and PointSize may not be 1, the only size that D3D12 has.
enum class LargePoints : uint8_t {
  Refuse,
  Clamp,   // The device reports a point size range of [1, 1], so Vulkan too draws one pixel.
  Expand,  // Draw each point as two triangles. This may add a geometry stage; see Result::points_expanded.
};

// VkPrimitiveTopology's values plus one.
enum class Topology : uint8_t {
  Unknown,  // Taken for a list of triangles, where that is safe.
  PointList,
  LineList,
  LineStrip,
  TriangleList,
  TriangleStrip,
  TriangleFan,
  LineListAdjacency,
  LineStripAdjacency,
  TriangleListAdjacency,
  TriangleStripAdjacency,
  PatchList,
};

// Of one primitive, without its neighbours.
constexpr uint32_t vertices_of(Topology topology) {
  switch (topology) {
    case Topology::PointList: return 1;
    case Topology::LineList:
    case Topology::LineStrip:
    case Topology::LineListAdjacency:
    case Topology::LineStripAdjacency: return 2;
    default: return 3;
  }
}
constexpr bool has_adjacency(Topology topology) {
  return topology == Topology::LineListAdjacency || topology == Topology::LineStripAdjacency ||
         topology == Topology::TriangleListAdjacency || topology == Topology::TriangleStripAdjacency;
}
constexpr bool is_triangle_strip(Topology topology) {
  return topology == Topology::TriangleStrip || topology == Topology::TriangleStripAdjacency;
}

// D3D12's viewport is these, in this order.
enum class ViewportField : uint8_t { X, Y, Width, Height, MinDepth, MaxDepth };
using Viewport = std::array<float, 6>;
constexpr uint32_t kViewports = 16;

struct DepthBias {
  float constant_factor = 0;
  float clamp = 0;
  float slope_factor = 0;
  uint32_t depth_bits = 0;  // 16 or 24 of fixed point, 32 of a float, or 0 if the constant factor is itself a depth.
  bool is_known = true;     // False if the caller says only that it is on.
};

// For a tessellation stage whose partner is not given: what that one declares.
struct TessellationModes {
  ir::TessDomain domain = ir::TessDomain::None;
  ir::TessSpacing spacing = ir::TessSpacing::None;
  ir::TessWinding winding = ir::TessWinding::None;
  bool point_mode = false;
  bool guess_domain = false;  // From the levels that the control shader stores, with a notice.
};

// For `patch_size`: take it from the tessellation control shader, with a notice.
constexpr uint32_t kInferPatchSize = ~uint32_t{0};

struct PipelineState {
  std::array<VertexConversion, ir::limits::kLocations> vertex_conversions{};
  DrawBases draw_bases = DrawBases::RuntimeData;
  bool point_topology = false;  // The input assembler makes points. Later stages say so themselves.
  Topology topology = Topology::Unknown;
  bool primitive_restart = false;

  uint32_t patch_size = 0;  // Required with a tessellation control shader.
  bool lower_left_domain = false;
  TessellationModes tessellation;

  Flip flip_y;
  Flip flip_z;
  bool depth_minus_one_to_one = false;
  std::span<const Viewport> viewports;  // May be empty. The runtime data has the place and size of the first.
  uint32_t view_mask = 0;               // 0 without multiview, when ViewIndex is 0.
  ViewSource view_source = ViewSource::Native;
  bool view_keeps_layer = false;  // An index from runtime data is not added to the layer.

  LargePoints large_points = LargePoints::Refuse;
  uint32_t max_point_size = 0;  // Of expanded points, if not 0.
  // Draw the corners of triangles, in a geometry stage. Only that needs the next four, but for
  // `clockwise_front`, which makes expanded points face the front.
  bool point_polygon_mode = false;
  bool cull_front = false;
  bool cull_back = false;
  bool clockwise_front = false;
  std::optional<DepthBias> depth_bias;
  bool last_vertex_provokes = false;
  uint32_t rasterized_stream = 0;
  bool can_capture_apart = false;  // See Result::captures_apart.
  bool rasterizer_discard = false;
  bool depth_only = false;  // No colour is written. Unless stages are apart, a missing fragment shader is none.
  bool force_sample_shading = false;
  // 0 for a target that is not attached. Leave all bits set where the state is dynamic.
  std::array<uint8_t, kColorTargets> color_write_masks{15, 15, 15, 15, 15, 15, 15, 15};
  bool alpha_to_coverage = false;
  bool alpha_to_one = false;
  bool dual_source_blend = false;

  bool dispatch_base = false;            // Add the base group from runtime data.
  ir::PerStage<uint32_t> subgroup_size;  // Required, if not 0.
};

constexpr uint32_t kFlattenAll = ~uint32_t{0};

struct Options {
  uint32_t max_shader_model = 8;  // The minor version.
  bool lacks_advanced_texture_ops = false;
  bool lacks_biased_comparison = false;   // Or with gradients.
  bool optimise = true;                   // Without it, linking only prunes.
  std::optional<uint32_t> flatten_limit;  // The most operations in an arm that is flattened, or kFlattenAll.
  // Signatures follow from locations alone, so that stages linked in different calls fit together.
  bool stages_apart = false;
  bool report = false;
  // With `verify`, a stage that is thought to need no lowering is also lowered on the side, which must change nothing.
  ir::PassWatch watch;
  BindingLayout bindings;
  PipelineState state;
};

}  // namespace dovetail::linker
