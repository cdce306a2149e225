#include "tests/fuzz/targets.h"

#include <dovetail.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <unordered_set>

#include "ir/base/error.h"
#include "tests/fuzz/patch_target.h"
#include "tests/support/dxil.h"
#include "tests/support/pipeline.h"
#include "tests/support/saved_cache.h"
#include "tests/support/system.h"

namespace dovetail::test {
namespace {

// Counts the blocks that are out, so that a leak shows without a sanitizer.
struct Ledger {
  dovetail_allocator allocator() {
    return {this,
            [](void* self, size_t bytes) {
              void* block = std::malloc(bytes);
              static_cast<Ledger*>(self)->blocks += block != nullptr ? 1 : 0;
              return block;
            },
            [](void* self, void* block) {
              static_cast<Ledger*>(self)->blocks -= block != nullptr ? 1 : 0;
              std::free(block);
            }};
  }

  int64_t blocks = 0;
};

void choose_state(dovetail_pipeline_state& state, Dice& dice) {
  for (dovetail_bool* flag :
       {&state.point_topology, &state.lower_left_domain_origin, &state.depth_minus_one_to_one,
        &state.view_index_from_runtime_data, &state.point_polygon_mode, &state.rasterizer_discard, &state.depth_only,
        &state.sample_shading, &state.alpha_to_coverage, &state.dual_source_blend, &state.dispatch_base,
        &state.provoking_vertex_last, &state.can_capture_apart, &state.alpha_to_one}) {
    *flag = dice.one_in(8) ? 1 : 0;
  }
  state.cull_mode = dice.below(4);
  state.front_face = dice.below(2);
  state.draw_bases = dice.below(3);
  state.large_points = dice.below(3);
  state.topology = dice.below(12) | (dice.one_in(8) ? DOVETAIL_TOPOLOGY_RESTART : 0);
  if (dice.one_in(16)) state.rasterized_stream = dice.below(4);
  if (dice.one_in(8)) state.max_point_size = dice.below(300);
  if (dice.one_in(8)) state.tessellation = dice.below(256);
  if (dice.one_in(4)) state.patch_size = dice.between(1, 32);
  if (dice.one_in(3)) state.flip_y = dice.pick({1U, 2U, 0xffffU, DOVETAIL_FLIP_DYNAMIC});
  if (dice.one_in(6)) state.flip_z = dice.pick({1U, 2U, 0xffffU, DOVETAIL_FLIP_DYNAMIC});
  if (dice.one_in(6)) state.view_mask = dice.below(64);
  if (dice.one_in(6)) state.masked_components[0] = static_cast<uint8_t>(dice.below(16));
}

void choose_options(dovetail_pipeline_desc& desc, Dice& dice) {
  dovetail_options& options = desc.options;
  for (dovetail_bool* flag :
       {&options.stages_apart, &options.prune_only, &options.strict_float, &options.keep_functions, &options.report,
        &options.fast_math, &options.relaxed_precision, &options.patchable, &options.debug_info}) {
    *flag = dice.one_in(4) ? 1 : 0;
  }
  options.flatten = dice.pick({0U, DOVETAIL_FLATTEN_UP_TO(0), DOVETAIL_FLATTEN_UP_TO(30), DOVETAIL_FLATTEN_ALL});
  if (dice.one_in(4)) desc.device.max_shader_model = DOVETAIL_VERSION_OF(6, dice.below(10));
  if (dice.one_in(4)) desc.device.validator_version = DOVETAIL_VERSION_OF(1, dice.below(10));
}

std::vector<dovetail_vertex_attribute> choose_attributes(Dice& dice) {
  constexpr uint32_t kFormats = 123;  // Up to VK_FORMAT_B10G11R11_UFLOAT_PACK32.
  std::vector<dovetail_vertex_attribute> attributes;
  for (uint32_t location = 0; location < 4; ++location) {
    const uint32_t format = dice.below(kFormats);
    if (dovetail_vertex_fetch_format(format) != 0) attributes.push_back({.location = location, .format = format});
  }
  return attributes;
}

bool traces_rays(const Spirv& module) {
  const Module scanned = create_module(module.data(), module.size() * 4, nullptr);
  dovetail_entry_point entry{};
  if (scanned) dovetail_module_find_entry_point(scanned.get(), 0, nullptr, &entry, nullptr);
  return (entry.stage & DOVETAIL_STAGES_RAY_TRACING) != 0;
}

// Most groups that are picked at random would be refused, so each starts as the one that the cases most often have.
std::vector<dovetail_group_desc> choose_groups(uint32_t stages, Dice& dice) {
  const auto member = [&](uint32_t usual) {
    return dice.one_in(2) ? DOVETAIL_UNUSED : dice.one_in(3) || usual >= stages ? dice.below(stages) : usual;
  };
  std::vector<dovetail_group_desc> groups(dice.one_in(3) ? dice.below(4) : 0);
  for (dovetail_group_desc& group : groups) {
    group = {DOVETAIL_GROUP_TRIANGLES, DOVETAIL_UNUSED, member(2), member(3), member(stages - 1)};
    if (group.intersection != DOVETAIL_UNUSED) group.type = DOVETAIL_GROUP_PROCEDURAL;
  }
  return groups;
}

Pipeline create_ray_pipeline(dovetail_pipeline_desc desc, std::span<dovetail_stage_desc> stages, Dice& dice,
                             dovetail_error* error) {
  const std::vector groups = choose_groups(desc.stage_count, dice);
  dovetail_ray_tracing_desc rays{sizeof rays,
                                 groups.data(),
                                 nullptr,
                                 static_cast<uint32_t>(groups.size()),
                                 0,
                                 dice.below(4),
                                 dice.word() & ~uint32_t{DOVETAIL_RAYS_LIBRARY | DOVETAIL_RAYS_SKIP_TRIANGLES},
                                 dice.below(128),
                                 dice.below(40)};
  for (dovetail_stage_desc& stage : stages) stage.shader_record_size = dice.below(64);
  desc.options.opacity_micromaps = dice.one_in(4) ? 1 : 0;
  desc.ray_tracing = &rays;
  // A library needs a root signature from its layout. This one suits most of the cases.
  constexpr std::array<dovetail_binding_desc, 3> kBindings = {{{0, 4, DOVETAIL_DESCRIPTOR_STORAGE_BUFFER},
                                                               {0, 5, DOVETAIL_DESCRIPTOR_STORAGE_BUFFER},
                                                               {0, 6, DOVETAIL_DESCRIPTOR_ACCELERATION_STRUCTURE}}};
  const Layout layout = create(dovetail_layout_desc{.bindings = kBindings.data(), .binding_count = kBindings.size()});
  if (dice.one_in(4)) {
    rays.flags |= DOVETAIL_RAYS_LIBRARY;
    desc.layout = layout.get();
  }
  Pipeline pipeline = create(desc, error);
  if (!pipeline || (rays.flags & DOVETAIL_RAYS_LIBRARY) == 0 || dice.one_in(2)) return pipeline;

  const dovetail_pipeline* const library = pipeline.get();
  rays.pipeline_libraries = &library;
  rays.pipeline_library_count = 1;
  if (dice.one_in(2)) rays.flags &= ~uint32_t{DOVETAIL_RAYS_LIBRARY};
  if (dice.one_in(8)) rays.max_payload_size = dice.below(128);
  return create(desc, error);
}

Pipeline create_pipeline(const FuzzInput& input, Ledger& ledger, dovetail_cache* cache, dovetail_error* error) {
  Dice dice(input.options);
  const bool is_default = input.options == 0;
  const std::array<uint32_t, 2> constants = {dice.below(5), dice.one_in(2) ? dice.word() : dice.below(64)};
  const std::array<dovetail_specialization_entry, 2> entries = {{{0, 0, 4}, {1, 4, 4}}};
  const dovetail_specialization specialization{is_default ? 0 : dice.below(3), entries.data(), 8, constants.data()};
  std::vector<dovetail_stage_desc> stages;
  Module library;
  for (const Spirv& module : input.modules) {
    if (!is_library(input, module)) {
      stages.push_back({.spirv = module.data(), .spirv_size = module.size() * 4, .specialization = &specialization});
    } else if (library = create_module(module.data(), module.size() * 4, error); !library) {
      return nullptr;
    }
  }
  const dovetail_module* const libraries = library.get();
  dovetail_pipeline_desc desc{.stages = stages.data(),
                              .libraries = &libraries,
                              .stage_count = static_cast<uint32_t>(stages.size()),
                              .library_count = library ? 1U : 0U,
                              .cache = cache,
                              .state = {.patch_size = DOVETAIL_PATCH_SIZE_FROM_SHADER},
                              .allocator = ledger.allocator()};
  const bool has_rays = traces_rays(input.modules[0]);
  desc.options.verify_ir = has_rays ? 1 : 0;
  if (is_default) return create(desc, error);

  choose_options(desc, dice);
  if (dice.one_in(2)) choose_state(desc.state, dice);
  if (dice.one_in(8)) dice.pick(stages).subgroup_size = 4U << dice.below(6);
  const std::vector attributes = choose_attributes(dice);
  desc.vertex_attributes = attributes.data();
  desc.vertex_attribute_count = dice.one_in(4) ? static_cast<uint32_t>(attributes.size()) : 0;
  const Layout layout = create(dovetail_layout_desc{.bindings_from_shaders = 1,
                                                    .push_constant_size = dice.pick({0U, 0U, 16U, 256U}),
                                                    .read_only_storage = dice.below(5),
                                                    .bindless = dice.one_in(4) ? 1U : 0U,
                                                    .allocator = ledger.allocator(),
                                                    .fixed_root_signature = dice.one_in(8) ? 1U : 0U,
                                                    .infer_read_only = dice.one_in(4) ? 1U : 0U});
  desc.layout = layout.get();
  if (has_rays) return create_ray_pipeline(desc, stages, dice, error);
  return create(desc, error);
}

std::vector<std::vector<uint8_t>> containers_of(const Pipeline& pipeline) {
  std::vector<std::vector<uint8_t>> containers;
  for (uint32_t i = 0; pipeline && i < pipeline->shader_count; ++i) {
    const auto* bytes = static_cast<const uint8_t*>(pipeline->shaders[i].code);
    containers.emplace_back(bytes, bytes + pipeline->shaders[i].size);
  }
  return containers;
}

// Broken IR is a fault even where it happens to give valid DXIL.
std::string find_broken_ir(const FuzzInput& input) {
  // Ray-tracing stages have a link of their own, which `verify_ir` checks.
  if (std::ranges::any_of(input.modules, traces_rays)) return "";
  const bool optimise = input.options % 4 != 1;
  try {
    Layers(input.modules, {.optimise = optimise, .keep_functions = input.options % 3 == 1})
        .link({.optimise = optimise, .state = {.patch_size = linker::kInferPatchSize}});
  } catch (const ir::Error& error) {
    if (error.kind == ir::ErrorKind::Internal) return std::string("broken IR: ") + error.what();
  }
  return "";
}

// Checking is most of a round's time, and most changes leave all stages but one as they were.
std::string find_invalid_dxil(std::span<const uint8_t> container) {
  static std::unordered_set<size_t> known_valid;
  const size_t hash = std::hash<std::string_view>{}(as_text(container));
  if (known_valid.contains(hash)) return "";
  std::string problems = has_validator() ? validator_problems(container) : container_problems(container);
  if (problems.empty()) known_valid.insert(hash);
  return problems;
}

// A module that translates must also say what it declares.
std::string find_unread_declarations(const FuzzInput& input, bool translates, Ledger& ledger) {
  for (const Spirv& module : input.modules) {
    const dovetail_stage_desc stage{.spirv = module.data(), .spirv_size = module.size() * 4};
    dovetail_error error{};
    if (create(dovetail_declarations_desc{.stage = &stage, .allocator = ledger.allocator()}, &error)) continue;
    const bool stands_alone = std::ranges::none_of(input.modules, [&](const Spirv& m) { return is_library(input, m); });
    if (error.kind == DOVETAIL_ERROR_INTERNAL || (translates && stands_alone && input.options == 0)) {
      return std::string("the declarations cannot be read: ") + error.message;
    }
  }
  return "";
}

Outcome run_pipeline_target(const FuzzInput& input, Ledger& ledger) {
  dovetail_error error{};
  const Pipeline pipeline = create_pipeline(input, ledger, nullptr, &error);
  Outcome outcome{pipeline != nullptr, error.message};
  outcome.fault = find_unread_declarations(input, outcome.accepted, ledger);
  if (!outcome.fault.empty()) return outcome;
  if (!pipeline) {
    if (error.kind == DOVETAIL_ERROR_INTERNAL || error.kind == DOVETAIL_ERROR_OUT_OF_MEMORY ||
        outcome.message.empty()) {
      outcome.fault = "internal error: " + outcome.message;
    }
    return outcome;
  }
  outcome.fault = find_broken_ir(input);
  for (const std::vector<uint8_t>& container : containers_of(pipeline)) {
    if (outcome.fault.empty()) outcome.fault = find_invalid_dxil(container);
  }
  return outcome;
}

// The checksum stops damage before the entries are parsed, so this gets past it. What they then hold is anything.
bool saves_what_it_loads(std::string_view damaged, Ledger& ledger) {
  const auto reload = [&](const std::string& saved) {
    const Cache cache = create(dovetail_cache_desc{.allocator = ledger.allocator()});
    dovetail_cache_load(cache.get(), saved.data(), saved.size(), nullptr);
    return save(cache);
  };
  const std::string once = reload(with_right_checksum(std::string(damaged)));
  return reload(once) == once;
}

Outcome run_cache_target(const FuzzInput& input, Ledger& ledger) {
  if (!saves_what_it_loads(as_text(input.stored), ledger)) return {.fault = "loading and saving changes a cache"};
  const Cache cache = create(dovetail_cache_desc{.allocator = ledger.allocator()});
  dovetail_error error{};
  if (dovetail_cache_load(cache.get(), input.stored.data(), input.stored.size() * 4, &error) != DOVETAIL_OK) {
    return {.fault = std::string("damaged data is an error: ") + error.message};
  }
  dovetail_cache_statistics statistics{};
  dovetail_cache_get_statistics(cache.get(), &statistics);
  const bool is_same = containers_of(create_pipeline(input, ledger, cache.get(), nullptr)) ==
                       containers_of(create_pipeline(input, ledger, nullptr, nullptr));
  return {.accepted = statistics.entries != 0, .fault = is_same ? "" : "the cache changes the DXIL"};
}

}  // namespace

Outcome run_target(const FuzzInput& input) {
  if (input.target == FuzzTarget::Patch) return run_patch_target(input);
  Ledger ledger;
  Outcome outcome =
      input.target == FuzzTarget::Cache ? run_cache_target(input, ledger) : run_pipeline_target(input, ledger);
  if (ledger.blocks != 0) outcome.fault = "memory is not released";
  return outcome;
}

Spirv save_cache(const FuzzInput& input) {
  Ledger ledger;
  const Cache cache = create(dovetail_cache_desc{});
  create_pipeline(input, ledger, cache.get(), nullptr);
  Spirv saved((dovetail_cache_save(cache.get(), nullptr, 0) + 3) / 4);
  dovetail_cache_save(cache.get(), saved.data(), saved.size() * 4);
  return saved;
}

}  // namespace dovetail::test
