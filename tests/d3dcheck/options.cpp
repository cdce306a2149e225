#include "tests/d3dcheck/options.h"

#include <algorithm>
#include <bit>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace d3dcheck {
namespace {

const std::map<std::string, bool Options::*> kSwitches = {
    {"--allow-nan", &Options::allow_nan},
    {"--no-linkage", &Options::no_linkage},
    {"--linkage-only", &Options::linkage_only},
    {"--no-reencode", &Options::no_reencode},
    {"--reference-only", &Options::reference_only},
    {"--print-results", &Options::print_results},
    {"--round-trip", &Options::round_trip},
    {"--point-topology", &Options::points},
    {"--indexed", &Options::indexed},
    {"--dispatch-base", &Options::dispatch_base},
    {"--sample-shading", &Options::sample_shading},
    {"--rasterizer-discard", &Options::rasterizer_discard},
    {"--depth", &Options::depth},
    {"--depth-only", &Options::depth_only},
    {"--stencil", &Options::stencil},
    {"--dual-source-blend", &Options::dual_source},
    {"--alpha-to-coverage", &Options::alpha_to_coverage},
    {"--alpha-to-one", &Options::alpha_to_one},
    {"--point-polygon-mode", &Options::point_polygon_mode},
    {"--sampler-data", &Options::sampler_data},
    {"--integer-cube-faces", &Options::integer_cube_faces},
    {"--depth-cube-faces", &Options::depth_cube_faces},
    {"--addresses", &Options::addresses},
    {"--bindless", &Options::bindless},
};

const std::map<std::string, uint32_t Options::*> kNumbers = {
    {"--patch-size", &Options::patch_size},
    {"--first-vertex", &Options::first_vertex},
    {"--first-instance", &Options::first_instance},
    {"--draws", &Options::draws},
    {"--viewports", &Options::viewports},
    {"--flip-y", &Options::flip_y},
    {"--flip-z", &Options::flip_z},
    {"--view-mask", &Options::view_mask},
    {"--samples", &Options::samples},
    {"--rasterized-stream", &Options::rasterized_stream},
    {"--layers", &Options::layers},
};

uint32_t number(const std::string& text) { return static_cast<uint32_t>(std::stoll(text, nullptr, 0)); }

uint32_t constant(const std::string& text) {
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  return text.find('.') == std::string::npos ? number(text) : std::bit_cast<uint32_t>(std::stof(text));
}

uint32_t channel_mask(const std::string& text) {
  uint32_t mask = 0;
  for (uint32_t channel = 0; channel < 4; ++channel)
    if (text.find("rgba"[channel]) != std::string::npos) mask |= 1U << channel;
  return mask;
}

std::vector<std::string> split_fields(const std::string& text) {
  std::vector<std::string> fields(1);
  for (const char letter : text) {
    if (letter == '=' || letter == ':' || letter == ',' || letter == '@')
      fields.emplace_back();
    else
      fields.back() += letter;
  }
  return fields;
}

bool set_sampling(Options& options, const std::string& name, const std::vector<std::string>& fields) {
  const auto field = [&](size_t index) { return number(fields.at(index)); };
  const auto sampling = [&]() -> Sampling& { return options.sampling[field(0)]; };
  constexpr uint32_t kClampToEdge = 2;
  const Sampling plain{.address_modes = {kClampToEdge, kClampToEdge, kClampToEdge}, .max_lod = 0};
  if (name == "--address-modes") {
    sampling().address_modes = {field(1), field(2), field(3)};
  } else if (name == "--levels") {
    sampling().bias = std::stof(fields.at(1));
    sampling().min_lod = std::stof(fields.at(2));
    sampling().max_lod = std::stof(fields.at(3));
  } else if (name == "--unnormalized") {
    sampling() = plain;
    sampling().unnormalized = true;
  } else if (name == "--ycbcr") {
    sampling() = plain;
    sampling().ycbcr = {field(1), field(2), field(3), field(4), field(5), field(6) != 0};
  } else {
    return false;
  }
  return true;
}

void set_option(Options& options, const std::string& name, const std::string& value) {
  const std::vector<std::string> fields = split_fields(value);
  const auto field = [&](size_t index) { return number(fields.at(index)); };
  if (kNumbers.contains(name))
    options.*kNumbers.at(name) = number(value);
  else if (name == "--tolerance")
    options.tolerance = std::stod(value);
  else if (name == "--domain-origin")
    options.lower_left = value == "lower-left";
  else if (name == "--depth-range")
    options.minus_one_to_one = value == "minus-one-to-one";
  else if (name == "--topology")
    options.topology = value;
  else if (name == "--provoking-vertex")
    options.last_provoking = value == "last";
  else if (name == "--cull")
    options.cull_mode = value == "front" ? 1 : value == "back" ? 2 : 0;
  else if (name == "--depth-bias-factors")
    options.depth_bias = {std::stof(fields.at(0)), std::stof(fields.at(1)), std::stof(fields.at(2))};
  else if (name == "--vertex-format")
    options.vertex_formats[field(0)] = {fields.at(1), fields.size() > 2 ? field(2) : 0};
  else if (name == "--input-element")
    options.input_elements.push_back({field(0), field(1), field(2)});
  else if (name == "--spec")
    options.specialization[field(0)] = constant(fields.at(1));
  else if (name == "--added-stage")
    options.dxil_paths[Geometry] = value;
  else if (name == "--targets")
    options.targets = fields;
  else if (name == "--color-mask")
    options.colour_masks[field(0)] = channel_mask(fields.at(1));
  else if (name == "--comparison-sampler")
    options.comparison_samplers.insert(field(0));
  else if (name == "--register")
    options.registers[{field(0), field(1)}].emplace_back(field(2), field(3));
  else if (name == "--stream-stride")
    options.stream_strides[field(0)] = field(1);
  else if (name == "--stream-output")
    options.stream_outputs.push_back({fields.at(1), field(0), field(2), field(3), field(4), field(5)});
  else if (name == "--geometry")
    options.rays.geometry_path = value;
  else if (name == "--picture")
    options.rays.picture_path = value;
  else if (!set_sampling(options, name, fields) && !options.rays.set_option(name, fields))
    throw std::runtime_error("unexpected argument " + name);
}

}  // namespace

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(file), {});
  if (bytes.empty()) throw std::runtime_error(path + " is missing or empty");
  return bytes;
}

Options parse_options(const std::vector<std::string>& arguments) {
  Options options;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const auto stage = static_cast<size_t>(std::ranges::find(kStageNames, word) - std::begin(kStageNames));
    if (kSwitches.contains(word)) {
      options.*kSwitches.at(word) = true;
    } else if (stage < StageCount && i + 2 < arguments.size()) {
      options.spirv[stage] = read_file(arguments[++i]);
      options.dxil_paths[stage] = arguments[++i];
    } else if (i + 2 < arguments.size() && options.rays.add_shader(word, arguments[i + 1], arguments[i + 2])) {
      i += 2;
    } else if (i + 1 < arguments.size()) {
      set_option(options, word, arguments[++i]);
    } else {
      throw std::runtime_error("unexpected argument " + word);
    }
  }
  const std::array first_stages{options.has(Vertex), options.has(Compute), options.has(Mesh), !options.rays.empty()};
  const bool is_whole = std::ranges::count(first_stages, true) == 1 && options.has(TessCtrl) == options.has(TessEval);
  if (!is_whole && !options.linkage_only)
    throw std::runtime_error("usage: d3dcheck [OPTION]... (STAGE FILE.spv FILE.dxil)...");
  for (size_t stage = 0; stage < StageCount && !options.reference_only; ++stage)
    if (!options.dxil_paths[stage].empty()) options.dxil[stage] = read_file(options.dxil_paths[stage]);
  options.rays.complete(!options.reference_only);
  if (options.targets.empty() && !options.depth_only) options.targets = {"R32G32B32A32_SFLOAT"};
  options.depth |= options.depth_only;
  options.layers = std::max<uint32_t>(options.layers, std::bit_width(options.view_mask));
  return options;
}

}  // namespace d3dcheck
