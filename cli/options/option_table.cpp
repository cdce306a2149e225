#include "cli/options/option_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/failure.h"
#include "cli/files/text.h"

namespace dovetail::cli {
namespace {

using Value = const std::string&;

uint32_t number(std::string_view text, uint32_t least, uint32_t most, const char* otherwise = "") {
  const std::optional<uint64_t> value = parse_unsigned(text);
  if (!value || *value < least || *value > most) fail_usage("expected a number from ", least, " to ", most, otherwise);
  return static_cast<uint32_t>(*value);
}

uint64_t feature(Value text) {
  std::string list;
  for (uint64_t bit = 1; bit != 0; bit <<= 1) {
    const char* name = dovetail_feature_name(bit);
    if (name != nullptr && text == name) return bit;
    if (name != nullptr) list += concat(list.empty() ? "" : ", ", name);
  }
  fail_usage("expected one of ", list);
}

uint32_t choice(Value text, std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, text);
  if (found != choices.end()) return static_cast<uint32_t>(found - choices.begin());
  std::string list;
  for (const std::string_view name : choices) list += concat(list.empty() ? "" : " or ", name);
  fail_usage("expected ", list);
}

// "7", or "6.7" in full.
uint32_t version(std::string_view text, uint32_t major) {
  if (text.starts_with(concat(major, "."))) text.remove_prefix(2);
  return DOVETAIL_VERSION_OF(major, number(text, 0, 15));
}

uint32_t flip(Value text) {
  return text == "dynamic" ? DOVETAIL_FLIP_DYNAMIC : number(text, 0, 0xffff, ", whose bits are viewports, or dynamic");
}

std::pair<uint32_t, std::string> assignment(Value text, uint32_t most) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) fail_usage("expected a number, then = and a value");
  return {number(std::string_view(text).substr(0, equals), 0, most), text.substr(equals + 1)};
}

Value path(Value text) {
  if (text.empty()) fail_usage("expected a file name");
  return text;
}

void add_file(Reading& r, Value text) {
  r.next_file.path = path(text);
  r.run.files.push_back(r.next_file);
  r.next_file = {.entry_point = std::move(r.next_file.entry_point)};
}

void set_cache(Reading& r, Value text) {
  if (text == "-") fail_usage("a cache is both read and written, so it must be a file");
  r.run.cache = path(text);
}

void set_stage(Reading& r, Value text) {
  r.next_file.stage = parse_stage(text);
  if (r.next_file.stage == 0) fail_usage("expected ", kStageNames);
}

void add_specialization(Reading& r, Value text) {
  auto [id, value] = assignment(text, UINT32_MAX);
  r.run.specializations[id] = std::move(value);
}

void add_vertex_format(Reading& r, Value text) {
  constexpr std::string_view kPrefix = "VK_FORMAT_";
  const size_t at_sign = text.find('@');
  const uint32_t offset = at_sign == std::string::npos ? 0 : number(text.substr(at_sign + 1), 0, 2047, " after @");
  auto [location, name] = assignment(text.substr(0, at_sign), 31);
  for (char& letter : name) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  if (name.starts_with(kPrefix)) name.erase(0, kPrefix.size());
  const uint32_t format = dovetail_find_vertex_format(name.c_str());
  if (format == 0) fail_usage("expected the name of a vertex format, such as R8G8_SSCALED");
  std::erase_if(r.run.vertex_attributes, [at = location](const auto& known) { return known.location == at; });
  r.run.vertex_attributes.push_back({location, 0, format, offset});
}

void set_color_mask(Reading& r, Value text) {
  const auto [target, written] = assignment(text, 7);
  uint32_t masked = 0xf;
  for (const char letter : written == "none" ? "" : written) {
    const size_t component = std::string_view("rgba").find(letter);
    if (component == std::string_view::npos) fail_usage("expected some of the letters rgba, or none");
    masked &= ~(1U << component);
  }
  r.run.state.masked_components[target] = static_cast<uint8_t>(masked);
}

std::vector<std::string> fields_of(Value text) {
  std::vector<std::string> fields(1);
  for (const char letter : text) letter == ',' ? void(fields.emplace_back()) : fields.back().push_back(letter);
  return fields;
}

void set_descriptor_flags(Reading& r, Value text) {
  r.run.descriptor_flags = parse_descriptor_flags(fields_of(text));
  if (r.run.descriptor_flags == 0) fail_usage("expected a list of ", kDescriptorFlagNames);
}

template <size_t kCount>
std::array<float, kCount> reals(Value text) {
  const std::vector<std::string> fields = fields_of(text);
  std::array<float, kCount> numbers{};
  for (size_t i = 0; i < kCount; ++i) {
    char* end = nullptr;
    if (fields.size() == kCount && !fields[i].empty()) numbers[i] = std::strtof(fields[i].c_str(), &end);
    if (end == nullptr || *end != '\0' || !std::isfinite(numbers[i]))
      fail_usage("expected ", kCount, " numbers with commas between");
  }
  return numbers;
}

void set_topology(Reading& r, Value text) {
  const uint32_t topology = choice(
      text, {"point-list", "line-list", "line-strip", "triangle-list", "triangle-strip", "triangle-fan",
             "line-list-adjacency", "line-strip-adjacency", "triangle-list-adjacency", "triangle-strip-adjacency"});
  r.run.state.topology = (r.run.state.topology & DOVETAIL_TOPOLOGY_RESTART) | DOVETAIL_TOPOLOGY_FROM_VK(topology);
}

void set_tessellation(Reading& r, Value text) {
  constexpr uint32_t kDomain = 0x03, kSpacing = 0x0c, kOrder = 0x30;
  // Each mode, with the bits of those that it replaces.
  constexpr std::array<std::pair<uint32_t, uint32_t>, 9> kModes = {{{DOVETAIL_TESS_ISOLINES, kDomain},
                                                                    {DOVETAIL_TESS_TRIANGLES, kDomain},
                                                                    {DOVETAIL_TESS_QUADS, kDomain},
                                                                    {DOVETAIL_TESS_EQUAL, kSpacing},
                                                                    {DOVETAIL_TESS_FRACTIONAL_ODD, kSpacing},
                                                                    {DOVETAIL_TESS_FRACTIONAL_EVEN, kSpacing},
                                                                    {DOVETAIL_TESS_CW, kOrder},
                                                                    {DOVETAIL_TESS_CCW, kOrder},
                                                                    {DOVETAIL_TESS_POINT_MODE, 0}}};
  for (const std::string& name : fields_of(text)) {
    const auto [mode, replaced] = kModes.at(choice(name, {"isolines", "triangles", "quads", "equal", "fractional-odd",
                                                          "fractional-even", "cw", "ccw", "point-mode"}));
    r.run.state.tessellation = (r.run.state.tessellation & ~replaced) | mode;
  }
}

void set_depth_bias(Reading& r, Value text) {
  const auto [constant, clamp, slope, bits] = reals<4>(text);
  if (bits != 0 && bits != 16 && bits != 24 && bits != 32) fail_usage("expected 0, 16, 24 or 32 bits");
  r.run.depth_bias = {constant, clamp, slope, static_cast<uint32_t>(bits)};
  r.run.state.depth_bias = 1;
}

void add_viewport(Reading& r, Value text) {
  if (r.run.viewports.size() == 16) fail_usage("D3D12 has 16 viewports");
  r.run.viewports.push_back(std::bit_cast<dovetail_viewport>(reals<6>(text)));
}

void set_flatten(Reading& r, Value text) {
  r.run.options.flatten =
      text == "all" ? DOVETAIL_FLATTEN_ALL : DOVETAIL_FLATTEN_UP_TO(number(text, 0, INT32_MAX, ", or all"));
}

void set_pipeline_hash(Reading& r, Value text) {
  r.run.pipeline_hash = parse_unsigned(text.starts_with("0x") ? text : "0x" + text);
  if (!r.run.pipeline_hash) fail_usage("expected up to 16 hexadecimal digits");
}

void add_debugging(Reading& r, Value /*text*/) {
  dovetail_options& options = r.run.options;
  options.log_passes = std::exchange(options.log_ir, 1);
  options.verify_ir = 1;
}

template <bool Invocation::*kField>
void turn_on(Reading& r, Value /*text*/) {
  r.run.*kField = true;
}
template <dovetail_bool dovetail_options::*kField>
void turn_on(Reading& r, Value /*text*/) {
  r.run.options.*kField = 1;
}
template <uint32_t dovetail_pipeline_state::*kField, uint32_t kValue = 1>
void turn_on(Reading& r, Value /*text*/) {
  r.run.state.*kField = kValue;
}
template <std::string Invocation::*kField>
void set_path(Reading& r, Value text) {
  r.run.*kField = path(text);
}

using State = dovetail_pipeline_state;
constexpr const char* kFiles = "Files";
constexpr const char* kTarget = "Target and bindings";
constexpr const char* kState = "Pipeline state";
constexpr const char* kRays = "Ray tracing";
constexpr const char* kOptimisation = "Optimisation";
constexpr const char* kReports = "Reports and checks";
constexpr const char* kBuilds = "Large builds";

constexpr std::initializer_list<Option> kOptions = {
    {kFiles, "FILE", "", "A SPIR-V module, or assembly named *.spvasm; an archive named *.foz; - is standard input",
     add_file},
    {kFiles, "-s,--stage", "STAGE",
     "Of the next file: vertex, tess-ctrl, tess-eval, geometry, fragment, compute, task, mesh, raygen, miss, "
     "closest-hit, any-hit, intersection, callable",
     set_stage},
    {kFiles, "-e,--entry", "NAME", "The entry point of the files that follow",
     [](Reading& r, Value v) { r.next_file.entry_point = v; }},
    {kFiles, "-o,--output", "OUT", "Where the next file's DXIL goes; - is standard output",
     [](Reading& r, Value v) { r.next_file.output = path(v); }},
    {kFiles, "--added-stage", "OUT", "Where the geometry shader goes that the state may add",
     set_path<&Invocation::added_stage_output>},
    {kFiles, "--library", "FILE", "A module whose exports resolve imports; repeatable",
     [](Reading& r, Value v) { r.run.libraries.push_back(path(v)); }},
    {kFiles, "--spec", "ID=VALUE", "Set a specialization constant; repeatable", add_specialization},
    {kFiles, "--patchable", nullptr, "Write DXIL that --spec can still change", turn_on<&dovetail_options::patchable>},
    {kFiles, "--header", "OUT", "Write every stage and the root signature as a C header",
     set_path<&Invocation::header>},
    {kFiles, "--header-prefix", "NAME", "What the header's arrays start with; by default its file name",
     [](Reading& r, Value v) { r.run.header_prefix = v; }},
    {kFiles, "--root-signature", "OUT", "Write the serialised root signature", set_path<&Invocation::root_signature>},

    {kTarget, "-m,--shadermodel", "MINOR", "Allow shader models up to 6.MINOR; by default any",
     [](Reading& r, Value v) { r.run.device.max_shader_model = version(v, 6); }},
    {kTarget, "-x,--validatorver", "MINOR", "Target validator 1.MINOR; by default the oldest that suits",
     [](Reading& r, Value v) { r.run.device.validator_version = version(v, 1); }},
    {kTarget, "--missing-feature", "NAME",
     "An optional feature that the device lacks, such as native-16-bit-ops; repeatable",
     [](Reading& r, Value v) { r.run.device.missing_features |= feature(v); }},
    {kTarget, "--device-subgroup-size", "N",
     "The SubgroupSize that shaders before SPIR-V 1.6 see: the device's largest",
     [](Reading& r, Value v) { r.run.device.subgroup_size = number(v, 4, 128); }},
    {kTarget, "--binding-tier", "1|2|3", "Refuse a root signature that this tier cannot bind; by default 3",
     [](Reading& r, Value v) { r.run.device.binding_tier = number(v, 1, 3); }},
    {kTarget, "--layout", "FILE", "The pipeline layout, as JSON", set_path<&Invocation::layout>},
    {kTarget, "--bindless", nullptr, "Reach all descriptors through shader model 6.6's heaps",
     turn_on<&Invocation::bindless>},
    {kTarget, "--read-only-as-uav", nullptr, "Keep NonWritable storage as UAVs",
     [](Reading& r, Value /*v*/) { r.run.read_only_storage = DOVETAIL_READ_ONLY_AS_UAV; }},
    {kTarget, "--always-read-only", nullptr, "No shader writes storage, so all of it is SRVs alone",
     [](Reading& r, Value /*v*/) { r.run.read_only_storage = DOVETAIL_READ_ONLY_ALWAYS; }},
    {kTarget, "--runtime-words", "N", "Keep only the first N words of runtime data, which may be 0",
     [](Reading& r, Value v) {
       r.run.runtime_data = DOVETAIL_RUNTIME_WORDS(number(v, 0, sizeof(dovetail_graphics_runtime_data) / 4));
     }},
    {kTarget, "--descriptor-flags", "FLAG,...", "Such as descriptors-static,data-static; by default all is volatile",
     set_descriptor_flags},
    {kTarget, "--fixed-root-signature", nullptr, "Refuse a pipeline that would need other registers or root flags",
     turn_on<&Invocation::fixed_root_signature>},
    {kTarget, "--apart", nullptr, "Lay out signatures by location, to fit stages from other runs",
     turn_on<&dovetail_options::stages_apart>},

    {kState, "--vertex-format", "LOCATION=NAME[@OFFSET]", "A VkFormat, such as 1=R8G8_SSCALED@2; repeatable",
     add_vertex_format},
    {kState, "--unaligned-vertices", nullptr, "Vertex strides and buffer offsets may be no multiples of 4",
     turn_on<&State::unaligned_bindings, UINT32_MAX>},
    {kState, "--zero-based-ids", nullptr, "Assume that the first vertex and instance are zero",
     turn_on<&State::draw_bases, DOVETAIL_BASES_ZERO>},
    {kState, "--native-draw-bases", nullptr, "Read them with shader model 6.8's operations",
     turn_on<&State::draw_bases, DOVETAIL_BASES_NATIVE>},
    {kState, "--patch-size", "N", "Control points in an input patch",
     [](Reading& r, Value v) { r.run.state.patch_size = number(v, 1, 32); }},
    {kState, "--domain-origin", "ORIGIN", "upper-left (the default) or lower-left",
     [](Reading& r, Value v) {
       r.run.state.lower_left_domain_origin = choice(v, {"upper-left", "lower-left"});
     }},
    {kState, "--tessellation", "MODE,...", "For one tessellation stage alone: the modes that the other declares",
     set_tessellation},
    {kState, "--flip-y", "MASK|dynamic", "Flip Y in these viewports",
     [](Reading& r, Value v) { r.run.state.flip_y = flip(v); }},
    {kState, "--flip-z", "MASK|dynamic", "Flip Z in these viewports",
     [](Reading& r, Value v) { r.run.state.flip_z = flip(v); }},
    {kState, "--depth-range", "RANGE", "zero-to-one (the default) or minus-one-to-one",
     [](Reading& r, Value v) {
       r.run.state.depth_minus_one_to_one = choice(v, {"zero-to-one", "minus-one-to-one"});
     }},
    {kState, "--viewport", "X,Y,W,H,MIN,MAX", "The next of D3D12's viewports, for points that need them; repeatable",
     add_viewport},
    {kState, "--view-mask", "MASK", "The views of a multiview pass",
     [](Reading& r, Value v) { r.run.state.view_mask = number(v, 0, UINT32_MAX); }},
    {kState, "--view-index-from-runtime-data", nullptr, "One draw for each view, in place of view instancing",
     turn_on<&State::view_index_from_runtime_data>},
    {kState, "--point-topology", nullptr, "The input assembler makes points", turn_on<&State::point_topology>},
    {kState, "--topology", "NAME", "What it makes, such as triangle-strip", set_topology},
    {kState, "--primitive-restart", nullptr, "Strips may restart",
     [](Reading& r, Value) { r.run.state.topology |= DOVETAIL_TOPOLOGY_RESTART; }},
    {kState, "--provoking-vertex", "WHICH", "first (the default) or last",
     [](Reading& r, Value v) {
       r.run.state.provoking_vertex_last = choice(v, {"first", "last"});
     }},
    {kState, "--rasterized-stream", "N", "The geometry shader's stream that is drawn",
     [](Reading& r, Value v) { r.run.state.rasterized_stream = number(v, 0, 3); }},
    {kState, "--point-polygon-mode", nullptr, "Triangles are drawn as their corners",
     turn_on<&State::point_polygon_mode>},
    {kState, "--cull", "FACES", "For that mode: none (the default), front, back or both",
     [](Reading& r, Value v) {
       r.run.state.cull_mode = choice(v, {"none", "front", "back", "both"});
     }},
    {kState, "--clockwise-front", nullptr, "For that mode: clockwise triangles face the front",
     turn_on<&State::front_face>},
    {kState, "--depth-bias", nullptr, "For that mode: depth bias is on, which needs the next",
     turn_on<&State::depth_bias>},
    {kState, "--depth-bias-factors", "CONSTANT,CLAMP,SLOPE,BITS",
     "That bias, and the depth attachment's 16, 24 or 32 bits", set_depth_bias},
    {kState, "--large-points", "POLICY", "Where a point's size may not be 1: refuse (the default), clamp or expand",
     [](Reading& r, Value v) {
       r.run.state.large_points = choice(v, {"refuse", "clamp", "expand"});
     }},
    {kState, "--max-point-size", "N", "The largest size of an expanded point",
     [](Reading& r, Value v) { r.run.state.max_point_size = number(v, 1, 1U << 16); }},
    {kState, "--rasterizer-discard", nullptr, "Nothing is rasterised", turn_on<&State::rasterizer_discard>},
    {kState, "--depth-only", nullptr, "No colour is written", turn_on<&State::depth_only>},
    {kState, "--sample-shading", nullptr, "Run the fragment shader for each sample", turn_on<&State::sample_shading>},
    {kState, "--color-mask", "TARGET=rgba", "The components that are written, or none; repeatable", set_color_mask},
    {kState, "--alpha-to-coverage", nullptr, "Target 0's alpha decides the coverage",
     turn_on<&State::alpha_to_coverage>},
    {kState, "--alpha-to-one", nullptr, "That alpha then becomes 1", turn_on<&State::alpha_to_one>},
    {kState, "--dual-source-blend", nullptr, "Keep the second source of target 0", turn_on<&State::dual_source_blend>},
    {kState, "--dispatch-base", nullptr, "Add the base workgroup from runtime data", turn_on<&State::dispatch_base>},
    {kState, "--subgroup-size", "N", "The subgroup size that a compute shader requires",
     [](Reading& r, Value v) { r.run.subgroup_size = number(v, 1, 128); }},

    {kRays, "--group", "N,...|none", "The next shader group, by positions among the ray-tracing files; repeatable",
     [](Reading& r, Value v) { add_ray_group(r.run.rays, v); }},
    {kRays, "--recursion-depth", "N", "How deep traces may nest; by default the least that is always enough",
     [](Reading& r, Value v) { r.run.rays.desc.max_recursion_depth = number(v, 1, 31); }},
    {kRays, "--ray-flags", "FLAG,...", "skip-triangles, skip-boxes, no-null-closest-hit, no-null-miss",
     [](Reading& r, Value v) { set_ray_flags(r.run.rays, v); }},
    {kRays, "--ray-library", "PAYLOAD,ATTRIBUTES", "Make a pipeline library, with an interface of so many bytes",
     [](Reading& r, Value v) { set_library_interface(r.run.rays, v); }},
    {kRays, "--record-size", "BYTES", "The bound of a runtime array in a shader record",
     [](Reading& r, Value v) { r.run.rays.record_size = number(v, 4, 4064); }},
    {kRays, "--opacity-micromaps", nullptr, "Traces and ray queries may meet them",
     turn_on<&dovetail_options::opacity_micromaps>},

    {kOptimisation, "-O", "0|1", "0 only prunes; 1 is the default",
     [](Reading& r, Value v) { r.run.options.prune_only = number(v, 0, 1) == 0 ? 1 : 0; }},
    {kOptimisation, "--flatten", "0|N|all", "Turn branches of up to N operations into selects", set_flatten},
    {kOptimisation, "--strict-float", nullptr, "No rewrite that may change a result's bits",
     turn_on<&dovetail_options::strict_float>},
    {kOptimisation, "--fast-math", nullptr, "Rewrite floats as if they were real numbers",
     turn_on<&dovetail_options::fast_math>},
    {kOptimisation, "--relaxed-precision", nullptr, "Use 16-bit floats for RelaxedPrecision",
     turn_on<&dovetail_options::relaxed_precision>},
    {kOptimisation, "--keep-functions", nullptr, "Leave large functions out of line",
     turn_on<&dovetail_options::keep_functions>},

    {kReports, "-g,--debug-info", nullptr, "Add names, source and lines for PIX and RenderDoc",
     turn_on<&dovetail_options::debug_info>},
    {kReports, "--explain", nullptr, "Print what became of each varying, and why", turn_on<&Invocation::explain>},
    {kReports, "--graph", "OUT", "Draw the same as Graphviz DOT", set_path<&Invocation::graph>},
    {kReports, "--reflect", "OUT", "Write all that pipeline creation needs, as JSON", set_path<&Invocation::reflect>},
    {kReports, "--vulkan-support", nullptr, "Print the features and limits that a layer may report, as JSON",
     turn_on<&Invocation::vulkan_support>},
    {kReports, "-d,--debug", nullptr, "Print the IR before and after linking; given twice, after each pass too",
     add_debugging},
    {kReports, "--verify-ir", nullptr, "Check the IR after each pass, as -d does",
     turn_on<&dovetail_options::verify_ir>},
    {kReports, "-v,--validate", nullptr, "Run Microsoft's validator: $DXIL_LIBRARY, or else the system's",
     turn_on<&Invocation::validate_dxil>},
    {kReports, "--validate-spirv", nullptr, "Run the SPIR-V validator first", turn_on<&Invocation::validate_spirv>},
    {kReports, "-q,--quiet", nullptr, "Print no notes", turn_on<&Invocation::quiet>},

    {kBuilds, "--batch", "FILE", "Do a run for each line of FILE; other options apply to every line",
     set_path<&Invocation::batch>},
    {kBuilds, "--out-dir", "DIR", "With archives: write each pipeline's files in a folder named by its hash",
     set_path<&Invocation::out_dir>},
    {kBuilds, "--pipeline", "HASH", "With archives: translate only this pipeline", set_pipeline_hash},
    {kBuilds, "-j,--jobs", "N", "Lines or pipelines at once; by default one for each core",
     [](Reading& r, Value v) { r.run.jobs = number(v, 1, 1024); }},
    {kBuilds, "--cache", "FILE", "Reuse results from FILE, and add new ones", set_cache},
};

}  // namespace

std::span<const Option> all_options() { return kOptions; }

bool suits_archives(const Option& option, const std::string& value) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, option.names) != names.end();
  };
  if (is_one_of({"--large-points"})) return value != "refuse";
  if (const std::string_view group = option.group; group == kFiles || group == kState || group == kRays) {
    return is_one_of({"FILE", "--zero-based-ids", "--native-draw-bases", "--view-index-from-runtime-data"});
  }
  return !is_one_of({"--layout", "--apart", "--graph", "--validate-spirv"});
}

}  // namespace dovetail::cli
