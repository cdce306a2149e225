#include "service/rays/ray_request.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "service/api/boundary.h"
#include "service/layout/layout.h"

namespace dovetail::service {
namespace {

constexpr uint32_t kMostGroups = 1U << 20;
constexpr uint32_t kKnownFlags = DOVETAIL_RAYS_LIBRARY | DOVETAIL_RAYS_SKIP_TRIANGLES | DOVETAIL_RAYS_SKIP_BOXES |
                                 DOVETAIL_RAYS_NO_NULL_CLOSEST_HIT | DOVETAIL_RAYS_NO_NULL_MISS |
                                 DOVETAIL_RAYS_OPACITY_MICROMAPS;

linker::RayGroup read_group(const dovetail_group_desc& given) {
  static_assert(static_cast<int>(linker::GroupType::Procedural) == DOVETAIL_GROUP_PROCEDURAL);
  const auto member = [](uint32_t stage) { return stage != DOVETAIL_UNUSED ? std::optional(stage) : std::nullopt; };
  return {static_cast<linker::GroupType>(checked_choice(given.type, DOVETAIL_GROUP_PROCEDURAL, "type")),
          {member(given.general), member(given.closest_hit), member(given.any_hit), member(given.intersection)}};
}

// A collection stands for its code. The groups' names hold their collections, and so give the order of all.
void add_library(Key& key, const dovetail_pipeline& library) {
  const dovetail_ray_tracing& rays = *library.ray_tracing;
  key.add(std::array<uint64_t, 8>{rays.collection, rays.max_payload_size, rays.max_attribute_size,
                                  rays.max_recursion_depth, rays.pipeline_flags, library.features, library.shader_model,
                                  library.uses_buffer_addresses});
  key.add_all(std::span(rays.collections, rays.collection_count));
  key.add_bytes(checked_bytes(library.root_signature->data, library.root_signature->size, "data"));
  for (const dovetail_ray_group& group : std::span(rays.groups, rays.group_count)) {
    const std::string_view name = group.name;
    key.add_all(std::span(name.data(), name.size()));
  }
}

}  // namespace

dovetail_ray_tracing_desc read_ray_desc(const dovetail_pipeline_desc& desc) {
  if (desc.ray_tracing == nullptr) return {};
  dovetail_ray_tracing_desc rays = read_desc(desc.ray_tracing, "ray_tracing");
  rays.flags &= kKnownFlags;  // Vulkan's others, such as the one that forbids compiling, must not change the key.
  uint64_t groups = checked_span(rays.groups, rays.group_count, "groups").size();
  for (const dovetail_pipeline* library :
       checked_span(rays.pipeline_libraries, rays.pipeline_library_count, "pipeline_libraries")) {
    const dovetail_ray_tracing* known = required(library, "pipeline_libraries[i]").ray_tracing;
    if (known == nullptr || known->is_library == 0) {
      ir::fail(ErrorKind::Invalid, 0, "one of the `pipeline_libraries` was not made with DOVETAIL_RAYS_LIBRARY");
    }
    groups += known->group_count;
  }
  if (groups > kMostGroups)
    ir::fail(ErrorKind::OverLimit, 0, "the pipeline is over the limit of %u groups", kMostGroups);
  return rays;
}

linker::RayOptions ray_options(ir::Arena& arena, const dovetail_pipeline_desc& desc) {
  const dovetail_ray_tracing_desc rays = read_ray_desc(desc);
  if (std::ranges::any_of(std::span(desc.stages, desc.stage_count), &dovetail_stage_desc::subgroup_size)) {
    ir::fail(ErrorKind::Unsupported, 0, "D3D12 can require a subgroup size only of a compute shader");
  }
  const std::span groups = arena.make_span<linker::RayGroup>(rays.group_count);
  std::ranges::transform(std::span(rays.groups, rays.group_count), groups.begin(), read_group);
  linker::RayOptions options{.groups = groups,
                             .recursion_depth = rays.max_recursion_depth,
                             .is_open = (rays.flags & DOVETAIL_RAYS_LIBRARY) != 0 || rays.pipeline_library_count != 0,
                             .max_payload_bytes = rays.max_payload_size,
                             .max_attribute_bytes = rays.max_attribute_size,
                             .no_null_closest_hit = (rays.flags & DOVETAIL_RAYS_NO_NULL_CLOSEST_HIT) != 0,
                             .no_null_miss = (rays.flags & DOVETAIL_RAYS_NO_NULL_MISS) != 0};
  if (desc.layout != nullptr && desc.layout->record_register) options.record_register = *desc.layout->record_register;
  return options;
}

Key ray_key(const dovetail_pipeline_desc& desc) {
  dovetail_ray_tracing_desc rays = read_ray_desc(desc);
  Key key;
  key.add_all(std::span(rays.groups, rays.group_count));
  for (const dovetail_pipeline* library : libraries_of(rays)) add_library(key, *library);
  rays.groups = nullptr;
  rays.pipeline_libraries = nullptr;
  key.add(rays);
  return key;
}

}  // namespace dovetail::service
