#include "service/api/request.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string_view>

#include "service/api/boundary.h"
#include "service/api/module.h"
#include "service/api/vertex_formats.h"
#include "service/layout/layout.h"
#include "service/rays/ray_request.h"
#include "service/result/features.h"

namespace dovetail::service {
namespace {

// The newest minor versions that we write. A device that takes newer ones takes these too.
constexpr uint32_t kNewestMinor = 9;
constexpr uint32_t kMostStages = 1U << 16;

uint32_t minor_of(uint32_t version) { return version == 0 ? kNewestMinor : std::min(version & 0xf, kNewestMinor); }

void check_version(uint32_t version, uint32_t major, const char* name) {
  if (version != 0 && version >> 4 != major) {
    ir::fail(ErrorKind::Invalid, 0, "`%s` is 0x%x, and not DOVETAIL_VERSION_OF(%u, minor)", name, version, major);
  }
}

std::span<const dovetail_specialization_entry> specializations_of(const dovetail_stage_desc& stage) {
  if (stage.specialization == nullptr) return {};
  return checked_span(stage.specialization->entries, stage.specialization->entry_count, "entries");
}

translator::Specialization read_specialization(const dovetail_specialization& all,
                                               const dovetail_specialization_entry& entry) {
  const Bytes data = checked_bytes(all.data, all.data_size, "data");
  if (entry.offset > data.size() || entry.size > data.size() - entry.offset) {
    ir::fail(ErrorKind::Invalid, 0, "specialization constant %u lies outside the %zu bytes of data", entry.id,
             data.size());
  }
  // Vulkan puts no limit on the size of an entry that the module does not use.
  const Bytes value = data.subspan(entry.offset, std::min(entry.size, sizeof(uint64_t)));
  uint64_t bits = 0;
  for (size_t i = 0; i < value.size(); ++i) bits |= std::to_integer<uint64_t>(value[i]) << 8 * i;
  return {entry.id, bits};
}

void check_stage(const dovetail_stage_desc& stage) {
  require_unused(stage.reserved, "stages");
  if (stage.module != nullptr && stage.spirv != nullptr) {
    ir::fail(ErrorKind::Invalid, 0, "a stage has both `module` and `spirv`");
  }
  if (stage.module == nullptr) checked_bytes(stage.spirv, stage.spirv_size, "spirv");
}

bool has_native_16_bit(const dovetail_pipeline_desc& desc) {
  return emitter_target(desc).max_shader_model >= 2 && (desc.device.missing_features & kNative16BitFeature) == 0;
}

linker::Flip flip_of(uint32_t mask) { return {static_cast<uint16_t>(mask), (mask & DOVETAIL_FLIP_DYNAMIC) != 0}; }

linker::TessellationModes tessellation_of(dovetail_tessellation modes) {
  using ir::TessSpacing;
  constexpr std::array kSpacings = {TessSpacing::None, TessSpacing::Equal, TessSpacing::FractionalOdd,
                                    TessSpacing::FractionalEven};
  static_assert(static_cast<int>(ir::TessDomain::Quads) == DOVETAIL_TESS_QUADS);
  checked_choice(modes, 2 * DOVETAIL_TESS_GUESS - 1, "tessellation");
  return {.domain = static_cast<ir::TessDomain>(modes & 3),
          .spacing = kSpacings[modes / DOVETAIL_TESS_EQUAL & 3],
          .winding = static_cast<ir::TessWinding>(checked_choice(modes / DOVETAIL_TESS_CW & 3, 2, "tessellation")),
          .point_mode = (modes & DOVETAIL_TESS_POINT_MODE) != 0,
          .guess_domain = (modes & DOVETAIL_TESS_GUESS) != 0};
}

void read_viewports_and_bias(ir::Arena& arena, const dovetail_pipeline_desc& desc, linker::PipelineState& state) {
  const std::span viewports = arena.make_span<linker::Viewport>(desc.state.viewport_count);
  for (size_t i = 0; i < viewports.size(); ++i) viewports[i] = std::bit_cast<linker::Viewport>(desc.viewports[i]);
  state.viewports = viewports;
  if (desc.state.depth_bias == 0 || desc.state.point_polygon_mode == 0) return;
  state.depth_bias = linker::DepthBias{};
  if (const dovetail_depth_bias* bias = desc.depth_bias_factors) {
    state.depth_bias = {bias->constant_factor, bias->clamp, bias->slope_factor,
                        checked_choice(bias->depth_bits, 32, "depth_bits")};
  }
  state.depth_bias->is_known = desc.depth_bias_factors != nullptr;
}

void read_state(const dovetail_pipeline_state& from, linker::PipelineState& state) {
  static_assert(static_cast<int>(linker::DrawBases::Native) == DOVETAIL_BASES_NATIVE);
  static_assert(static_cast<int>(linker::LargePoints::Expand) == DOVETAIL_LARGE_POINTS_EXPAND);
  static_assert(linker::kInferPatchSize == DOVETAIL_PATCH_SIZE_FROM_SHADER);
  state.draw_bases =
      static_cast<linker::DrawBases>(checked_choice(from.draw_bases, DOVETAIL_BASES_NATIVE, "draw_bases"));
  constexpr auto kLastTopology = static_cast<uint32_t>(linker::Topology::PatchList);
  state.topology = static_cast<linker::Topology>(
      checked_choice(from.topology & ~DOVETAIL_TOPOLOGY_RESTART, kLastTopology, "topology"));
  state.primitive_restart = (from.topology & DOVETAIL_TOPOLOGY_RESTART) != 0;
  state.point_topology = from.point_topology != 0 || state.topology == linker::Topology::PointList;
  state.tessellation = tessellation_of(from.tessellation);
  state.patch_size = from.patch_size;
  state.lower_left_domain = from.lower_left_domain_origin != 0;
  state.flip_y = flip_of(from.flip_y);
  state.flip_z = flip_of(from.flip_z);
  state.depth_minus_one_to_one = from.depth_minus_one_to_one != 0;
  state.view_mask = from.view_mask;
  if (from.view_index_from_runtime_data != 0) state.view_source = linker::ViewSource::RuntimeData;
  state.view_keeps_layer = from.view_keeps_layer != 0;
  state.large_points =
      static_cast<linker::LargePoints>(checked_choice(from.large_points, DOVETAIL_LARGE_POINTS_EXPAND, "large_points"));
  state.point_polygon_mode = from.point_polygon_mode != 0;
  state.cull_front = (from.cull_mode & 1) != 0;
  state.cull_back = (from.cull_mode & 2) != 0;
  state.clockwise_front = from.front_face != 0;
  state.max_point_size = from.max_point_size;
  state.last_vertex_provokes = from.provoking_vertex_last != 0;
  state.rasterized_stream = checked_choice(from.rasterized_stream, 3, "rasterized_stream");
  state.can_capture_apart = from.can_capture_apart != 0;
  state.alpha_to_one = from.alpha_to_one != 0;
  state.rasterizer_discard = from.rasterizer_discard != 0;
  state.depth_only = from.depth_only != 0;
  state.force_sample_shading = from.sample_shading != 0;
  for (uint32_t i = 0; i < linker::kColorTargets; ++i) state.color_write_masks[i] = ~from.masked_components[i] & 0xf;
  state.alpha_to_coverage = from.alpha_to_coverage != 0;
  state.dual_source_blend = from.dual_source_blend != 0;
  state.dispatch_base = from.dispatch_base != 0;
}

// Keys cover every field but those that are cleared here, so a new one cannot be forgotten. A new pointer must be
// cleared, and what it points to added.

// All that translation depends on and that is the same for every stage.
Key translation_key(const dovetail_pipeline_desc& desc) {
  struct Settings {
    dovetail_device device;
    dovetail_options options;
  } settings{desc.device, desc.options};
  for (uint32_t* only_for_linking : {&settings.options.stages_apart, &settings.options.flatten,
                                     &settings.options.report, &settings.options.log_ir}) {
    *only_for_linking = 0;
  }
  Key key;
  key.add(settings);
  for (const dovetail_module* library : std::span(desc.libraries, desc.library_count)) key.add(library->key());
  return key;
}

// Engines give all their constants to every stage, and a stage must not miss for one that only another uses.
bool may_depend_on(const dovetail_pipeline_desc& desc, const dovetail_stage_desc& stage, uint32_t constant) {
  const auto uses = [&](const dovetail_module* module) {
    return (module->used_specializations() >> constant % 64 & 1) != 0;
  };
  // A patchable container lists even the constants that it does not use.
  return stage.module == nullptr || desc.options.patchable != 0 || uses(stage.module) ||
         std::ranges::any_of(std::span(desc.libraries, desc.library_count), uses);
}

Key stage_key(Key key, const dovetail_pipeline_desc& desc, const dovetail_stage_desc& stage) {
  dovetail_stage_desc rest = stage;
  rest.module = nullptr;
  rest.spirv = nullptr;
  rest.spirv_size = 0;
  rest.entry_point = nullptr;
  rest.specialization = nullptr;
  key.add(rest);
  key.add(stage.module != nullptr ? stage.module->key()
                                  : Key::of(checked_bytes(stage.spirv, stage.spirv_size, "spirv")));
  // With its NUL, an empty name differs from none.
  key.add_all(std::span(stage.entry_point, stage.entry_point != nullptr ? std::strlen(stage.entry_point) + 1 : 0));
  for (const dovetail_specialization_entry& entry : specializations_of(stage)) {
    const uint64_t bits = read_specialization(*stage.specialization, entry).bits;
    if (may_depend_on(desc, stage, entry.id)) key.add(std::array<uint64_t, 2>{entry.id, bits});
  }
  return key;
}

Key settings_key(dovetail_pipeline_desc desc) {
  Key key = desc.layout != nullptr ? desc.layout->key : Key{};
  key.add_all(std::span(desc.vertex_attributes, desc.vertex_attribute_count));
  key.add_bytes(std::as_bytes(std::span(desc.viewports, desc.state.viewport_count)));
  key.add_bytes(std::as_bytes(std::span(desc.depth_bias_factors, desc.depth_bias_factors != nullptr ? 1 : 0)));
  desc.viewports = nullptr;
  desc.depth_bias_factors = nullptr;
  if (desc.ray_tracing != nullptr) key.add(ray_key(desc));
  desc.ray_tracing = nullptr;
  desc.stages = nullptr;
  desc.libraries = nullptr;
  desc.vertex_attributes = nullptr;
  desc.cache_only = 0;
  desc.layout = nullptr;
  desc.cache = nullptr;
  desc.logger = {};
  desc.allocator = {};
  desc.unused = 0;
  key.add(desc);
  return key;
}

}  // namespace

void check_request(const dovetail_pipeline_desc& desc) {
  if ((read_ray_desc(desc).pipeline_library_count == 0 && desc.stage_count == 0) || desc.stage_count > kMostStages) {
    ir::fail(ErrorKind::Invalid, 0, "a pipeline cannot have %u stages", desc.stage_count);
  }
  for (const dovetail_stage_desc& stage : checked_span(desc.stages, desc.stage_count, "stages")) check_stage(stage);
  for (const dovetail_module* library : checked_span(desc.libraries, desc.library_count, "libraries")) {
    required(library, "libraries[i]");
  }
  checked_span(desc.vertex_attributes, desc.vertex_attribute_count, "vertex_attributes");
  checked_span(desc.viewports, checked_choice(desc.state.viewport_count, linker::kViewports, "viewport_count"),
               "viewports");
  check_version(desc.device.max_shader_model, 6, "max_shader_model");
  check_version(desc.device.validator_version, 1, "validator_version");
  if (const uint32_t size = desc.device.subgroup_size;
      size != 0 && (size < 4 || size > 128 || !std::has_single_bit(size))) {
    ir::fail(ErrorKind::Invalid, 0, "the device's `subgroup_size` is %u, and not a power of two from 4 to 128", size);
  }
  require_unused(desc.device.reserved, "device");
  require_unused(desc.state.reserved, "state");
  require_unused(desc.options.reserved, "options");
}

translator::Options translator_options(ir::Arena& arena, const dovetail_pipeline_desc& desc,
                                       const dovetail_stage_desc& stage) {
  const std::span entries = specializations_of(stage);
  const std::span specializations = arena.make_span<translator::Specialization>(entries.size());
  for (size_t i = 0; i < entries.size(); ++i)
    specializations[i] = read_specialization(*stage.specialization, entries[i]);
  const std::span libraries = arena.make_span<const translator::Module*>(desc.library_count);
  for (size_t i = 0; i < libraries.size(); ++i) libraries[i] = &desc.libraries[i]->scanned();
  return {.specializations = specializations,
          .libraries = libraries,
          .max_shader_model = emitter_target(desc).max_shader_model,
          .subgroup_size = stage.subgroup_size == 0 && stage.varying_subgroup_size == 0 ? desc.device.subgroup_size : 0,
          .shader_record_bytes = stage.shader_record_size,
          .opacity_micromaps = desc.options.opacity_micromaps != 0,
          .native_16_bit = has_native_16_bit(desc),
          .optimise = desc.options.prune_only == 0,
          .strict_float = desc.options.strict_float != 0,
          .fast_math = desc.options.fast_math != 0,
          .keep_functions = desc.options.keep_functions != 0,
          .relaxed_precision = desc.options.relaxed_precision != 0,
          .patchable = desc.options.patchable != 0};
}

linker::Options linker_options(const dovetail_pipeline_desc& desc, std::span<ir::Shader* const> shaders) {
  linker::Options options;
  options.max_shader_model = emitter_target(desc).max_shader_model;
  options.lacks_advanced_texture_ops = (desc.device.missing_features & kAdvancedTextureFeature) != 0;
  options.lacks_biased_comparison = (desc.device.missing_features & kBiasedComparisonFeature) != 0;
  options.optimise = desc.options.prune_only == 0;
  if (const uint32_t flatten = desc.options.flatten; flatten != 0) {
    options.flatten_limit = flatten == DOVETAIL_FLATTEN_ALL ? linker::kFlattenAll : flatten - 1;
  }
  options.stages_apart = desc.options.stages_apart != 0;
  options.report = desc.options.report != 0;
  if (desc.layout != nullptr) options.bindings = desc.layout->for_linker;
  read_state(desc.state, options.state);
  if (!shaders.empty()) read_viewports_and_bias(shaders[0]->arena(), desc, options.state);
  set_vertex_conversions(desc, options.state);
  for (size_t i = 0; i < shaders.size(); ++i) {
    options.state.subgroup_size[shaders[i]->stage] = desc.stages[i].subgroup_size;
  }
  return options;
}

dxil::Target emitter_target(const dovetail_pipeline_desc& desc) {
  // Validator 1.n knows no shader model past 6.n.
  const uint32_t validator = minor_of(desc.device.validator_version);
  dxil::Target target{.max_shader_model = std::min(minor_of(desc.device.max_shader_model), validator)};
  if (desc.device.validator_version != 0) target.validator = validator;
  target.patchable = desc.options.patchable != 0;
  return target;
}

CacheKeys cache_keys(const dovetail_pipeline_desc& desc) {
  CacheKeys keys{{}, translation_key(desc), settings_key(desc)};
  const uint32_t first = std::min(desc.stage_count, ir::kStageCount);
  for (uint32_t i = 0; i < first; ++i) keys.first_stages[i] = stage_key(keys.translation, desc, desc.stages[i]);
  keys.pipeline.add_all(std::span(keys.first_stages).first(first));
  for (uint32_t i = first; i < desc.stage_count; ++i) keys.pipeline.add(keys.of_stage(desc, i));
  return keys;
}

Key CacheKeys::of_stage(const dovetail_pipeline_desc& desc, uint32_t index) const {
  return index < first_stages.size() ? first_stages[index] : stage_key(translation, desc, desc.stages[index]);
}

}  // namespace dovetail::service
