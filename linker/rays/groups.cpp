// The shader groups, by the valid usage of VkRayTracingShaderGroupCreateInfoKHR.
#include "linker/rays/ray_pipeline.h"

namespace dovetail::linker {
namespace {

Role role_of(Stage stage) {
  switch (stage) {
    case Stage::ClosestHit: return Role::ClosestHit;
    case Stage::AnyHit: return Role::AnyHit;
    case Stage::Intersection: return Role::Intersection;
    default: return Role::General;
  }
}

void infer_groups(RayPipeline& pipeline) {
  std::optional<size_t> last_hit_group;
  for (uint32_t stage = 0; stage < pipeline.units.size(); ++stage) {
    const Role role = role_of(pipeline.shader(stage).stage);
    if (role == Role::General) {
      pipeline.groups.emplace_back()[role] = stage;
      continue;
    }
    if (role == Role::ClosestHit || !last_hit_group || pipeline.groups[*last_hit_group][role]) {
      last_hit_group = pipeline.groups.size();
      pipeline.groups.push_back({.type = GroupType::Triangles});
    }
    RayGroup& group = pipeline.groups[*last_hit_group];
    group[role] = stage;
    if (role == Role::Intersection) group.type = GroupType::Procedural;
  }
}

// Vulkan ignores the members that a group's type does not have, but for an intersection shader among triangles.
void check_group(const RayPipeline& pipeline, RayGroup& group, uint32_t index) {
  constexpr std::array kWanted = {"raygen, miss or callable", "closest-hit", "any-hit", "intersection"};
  const bool is_general = group.type == GroupType::General;
  for (const Role role : kRoles) {
    std::optional<uint32_t>& member = group[role];
    if (is_general != (role == Role::General)) member.reset();
    const bool is_needed =
        role == Role::General ? is_general : role == Role::Intersection && group.type == GroupType::Procedural;
    const char* wanted = kWanted[static_cast<size_t>(role)];
    if (!member) {
      if (is_needed) fail(ErrorKind::Invalid, 0, "group %u lacks its %s shader", index, wanted);
    } else if (*member >= pipeline.units.size()) {
      fail(ErrorKind::Invalid, 0, "group %u names stage %u, but there are only %zu", index, *member,
           pipeline.units.size());
    } else if (role_of(pipeline.shader(*member).stage) != role) {
      fail(ErrorKind::Invalid, 0, "group %u has stage %u (%s) as its %s shader", index, *member,
           name_of(pipeline.shader(*member).stage), wanted);
    } else if (role == Role::Intersection && !is_needed) {
      fail(ErrorKind::Invalid, 0, "group %u is for triangles, and so cannot have an intersection shader", index);
    }
  }
}

}  // namespace

void settle_groups(RayPipeline& pipeline) {
  if (pipeline.options.groups.empty()) return infer_groups(pipeline);
  pipeline.groups.assign(pipeline.options.groups.begin(), pipeline.options.groups.end());
  for (uint32_t index = 0; index < pipeline.groups.size(); ++index)
    check_group(pipeline, pipeline.groups[index], index);
}

}  // namespace dovetail::linker
