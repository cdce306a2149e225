// The command line: the shaders, the pipeline state and how to compare. README.md lists the options.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tests/d3dcheck/rays.h"

namespace d3dcheck {

// The order is that of Vulkan's stage bits.
enum Stage { Vertex, TessCtrl, TessEval, Geometry, Fragment, Compute, Task, Mesh, StageCount };
constexpr const char* kStageNames[StageCount] = {"vertex",   "tess-ctrl", "tess-eval", "geometry",
                                                 "fragment", "compute",   "task",      "mesh"};

// The bytes of each stage's shader; empty where the pipeline lacks the stage.
using Shaders = std::array<std::string, StageCount>;

// A descriptor set and binding, or a register space and register.
using Place = std::pair<uint32_t, uint32_t>;

struct StreamOutput {
  std::string semantic;  // Empty for a gap.
  uint32_t buffer, index, first, count, stream;
};

struct VertexFormat {
  std::string name = "R32G32B32A32_SFLOAT";
  uint32_t offset = 0;
};

struct InputElement {
  static constexpr uint32_t kIndicesPerPiece = 32;
  uint32_t index, dxgi_format, offset;

  uint32_t location() const { return index % kIndicesPerPiece; }
};

// With Vulkan's values.
struct Ycbcr {
  uint32_t planes, model, range, x_offset, y_offset;
  bool swaps_chroma;
};

// How a binding's samplers differ from the usual. Modes are Vulkan's, and the border is opaque white.
struct Sampling {
  std::array<uint32_t, 3> address_modes{};
  float bias = 0, min_lod = 0, max_lod = 1000;
  bool unnormalized = false;
  std::optional<Ycbcr> ycbcr;
};

struct Options {
  Shaders spirv, dxil;
  std::array<std::string, StageCount> dxil_paths;
  RayPipeline rays;
  double tolerance = 1e-4;
  bool allow_nan = false, no_linkage = false, no_reencode = false, reference_only = false, round_trip = false;
  bool linkage_only = false, print_results = false;

  uint32_t patch_size = 3, first_vertex = 0, first_instance = 0, draws = 1;
  bool points = false, indexed = false, dispatch_base = false, lower_left = false;
  std::string topology;  // A list or strip of lines or triangles, as the translator names it.
  std::map<uint32_t, VertexFormat> vertex_formats;
  std::vector<InputElement> input_elements;  // If there are none, D3D12 fetches each location whole.
  std::map<uint32_t, uint32_t> specialization;

  uint32_t viewports = 1, flip_y = 0, flip_z = 0, view_mask = 0, samples = 1, layers = 1;
  bool minus_one_to_one = false, sample_shading = false, rasterizer_discard = false;
  bool depth = false, depth_only = false, stencil = false, dual_source = false, alpha_to_coverage = false;
  bool alpha_to_one = false, last_provoking = false, point_polygon_mode = false;
  uint32_t cull_mode = 0, rasterized_stream = 0;
  std::vector<float> depth_bias;  // The constant factor, the clamp and the slope factor; or empty.
  std::vector<std::string> targets;
  std::map<uint32_t, uint32_t> colour_masks;
  std::vector<StreamOutput> stream_outputs;
  std::map<uint32_t, uint32_t> stream_strides;

  std::set<uint32_t> comparison_samplers;
  std::map<uint32_t, Sampling> sampling;
  bool sampler_data = false, integer_cube_faces = false, depth_cube_faces = false;
  std::map<Place, std::vector<Place>> registers;
  bool addresses = false, bindless = false;

  bool has(Stage stage) const { return !spirv[stage].empty(); }
  VertexFormat vertex_format(uint32_t location) const {
    return vertex_formats.contains(location) ? vertex_formats.at(location) : VertexFormat{};
  }
  bool draws_strips() const { return topology.ends_with("strip"); }
  uint32_t colour_mask(uint32_t target) const {
    if (!has(Fragment)) return 0;
    return colour_masks.contains(target) ? colour_masks.at(target) : 0xf;
  }
};

Options parse_options(const std::vector<std::string>& arguments);
std::string read_file(const std::string& path);

}  // namespace d3dcheck
