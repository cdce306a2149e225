// VkRayTracingPipelineCreateInfoKHR. No dynamic state reaches these shaders, so a pipeline has one variant.
#include "adapter/chain.h"
#include "adapter/pipeline.h"
#include "adapter/stages.h"

namespace dovetail::adapter {
namespace {

std::span<const dovetail_group_desc> describe_groups(const VkRayTracingPipelineCreateInfoKHR& info, Object& owner) {
  const std::span given = array_of(info.pGroups, info.groupCount, "pGroups");
  const std::span groups = owner.make_array<dovetail_group_desc>(given.size());
  std::ranges::transform(given, groups.begin(), [](const VkRayTracingShaderGroupCreateInfoKHR& from) {
    dovetail_group_desc group{static_cast<dovetail_group_type>(from.type), DOVETAIL_UNUSED, DOVETAIL_UNUSED,
                              DOVETAIL_UNUSED, DOVETAIL_UNUSED};
    if (group.type == DOVETAIL_GROUP_GENERAL) {
      group.general = from.generalShader;
    } else {
      group.closest_hit = from.closestHitShader;
      group.any_hit = from.anyHitShader;
      if (group.type == DOVETAIL_GROUP_PROCEDURAL) group.intersection = from.intersectionShader;
    }
    return group;
  });
  return groups;
}

std::span<const dovetail_pipeline*> find_libraries(const VkPipelineLibraryCreateInfoKHR& info, PipelineObject& owner) {
  const std::span handles = array_of(info.pLibraries, info.libraryCount, "pLibraries");
  const std::span libraries = owner.make_array<const dovetail_pipeline*>(handles.size());
  for (size_t i = 0; i < handles.size(); ++i) {
    const PipelineObject& library = owner.keep(owner.device->find<PipelineObject>(handles[i]));
    if (library.ray_tracing == nullptr) fail(DOVETAIL_ERROR_INVALID, "`pLibraries` has a pipeline of another kind");
    libraries[i] = translate_first_variant(library, nullptr).pipeline;
  }
  return libraries;
}

Owned<PipelineObject> make_ray_tracing_pipeline(const Device& device, const VkRayTracingPipelineCreateInfoKHR& info) {
  Owned<PipelineObject> made = start_pipeline(device, pipeline_flags(info.pNext, info.flags));
  made->layout = &made->keep(device.find<PipelineLayout>(info.layout));
  // Without groups no stage can run. Dovetail would make groups of them, and so renumber those of the libraries.
  const uint32_t stage_count = info.groupCount != 0 ? info.stageCount : 0;
  for (const VkPipelineShaderStageCreateInfo& stage : array_of(info.pStages, stage_count, "pStages")) {
    made->add_stage(describe_stage(device, stage, *made));
  }
  dovetail_ray_tracing_desc& rays = made->make_array<dovetail_ray_tracing_desc>(1)[0];
  rays = {.struct_size = sizeof rays,
          .groups = describe_groups(info, *made).data(),
          .group_count = info.groupCount,
          .max_recursion_depth = info.maxPipelineRayRecursionDepth,
          .flags = static_cast<uint32_t>(made->flags)};
  if (info.pLibraryInfo != nullptr) {
    rays.pipeline_libraries = find_libraries(*info.pLibraryInfo, *made).data();
    rays.pipeline_library_count = info.pLibraryInfo->libraryCount;
  }
  if (info.pLibraryInterface != nullptr) {
    rays.max_payload_size = info.pLibraryInterface->maxPipelineRayPayloadSize;
    rays.max_attribute_size = info.pLibraryInterface->maxPipelineRayHitAttributeSize;
  }
  made->ray_tracing = &rays;
  return made;
}

}  // namespace
}  // namespace dovetail::adapter

using namespace dovetail::adapter;

dovetail_status dovetail_vk_create_ray_tracing_pipeline(const dovetail_vk_object* device, dovetail_cache* cache,
                                                        const VkRayTracingPipelineCreateInfoKHR* info,
                                                        dovetail_vk_object** pipeline, dovetail_error* error) {
  return create_object(device, info, pipeline, error, [&](const Device& maker, const auto& given) {
    Owned<PipelineObject> made = make_ray_tracing_pipeline(maker, given);
    translate_first_variant(*made, cache);
    return made;
  });
}
