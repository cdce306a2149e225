// Traces the scene in Vulkan. SPIR-V made from DXIL has a stage for each export, and the groups and the depth that the
// translator reported.
#include <cstring>

#include "tests/d3dcheck/vulkan_device.h"

namespace d3dcheck {
namespace {

VkRayTracingShaderGroupCreateInfoKHR make_group(const std::vector<uint32_t>& members,
                                                const std::vector<VkPipelineShaderStageCreateInfo>& stages) {
  VkRayTracingShaderGroupCreateInfoKHR group{VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                                             nullptr,
                                             VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
                                             VK_SHADER_UNUSED_KHR,
                                             VK_SHADER_UNUSED_KHR,
                                             VK_SHADER_UNUSED_KHR,
                                             VK_SHADER_UNUSED_KHR};
  for (const uint32_t member : members) {
    switch (stages.at(member).stage) {
      case VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR: group.closestHitShader = member; break;
      case VK_SHADER_STAGE_ANY_HIT_BIT_KHR: group.anyHitShader = member; break;
      case VK_SHADER_STAGE_INTERSECTION_BIT_KHR:
        group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
        group.intersectionShader = member;
        break;
      default: group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR; group.generalShader = member;
    }
  }
  return group;
}

VkStridedDeviceAddressRegionKHR make_table(const Vulkan& vulkan, VkPipeline pipeline,
                                           const std::vector<RayRecord>& records) {
  if (records.empty()) return {};
  Words words(records.size() * kRecordBytes / 4);
  uint32_t* next = words.data();
  for (const RayRecord& record : records) {
    const auto get_handles = VK_EXTENSION(vulkan, vkGetRayTracingShaderGroupHandlesKHR);
    if (record.group) VK_CHECK(get_handles(vulkan.device, pipeline, *record.group, 1, kHandleBytes, next));
    std::memcpy(next + kHandleBytes / 4, record.words.data(), sizeof record.words);
    next += kRecordBytes / 4;
  }
  return {vulkan.buffer(words).address, kRecordBytes, 4 * words.size()};
}

}  // namespace

void VulkanRun::trace() {
  const RayPipeline& rays = scene.options.rays;
  const Specialization constants(*this);
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (uint32_t index = 0; index < ray_spirv.size(); ++index) {
    const RayStage kind = rays.shaders.at(from_dxil ? rays.exports[index].shader : index).stage;
    stages.push_back(stage(ray_spirv[index], kFirstRayStageBit << static_cast<uint32_t>(kind), &constants.info));
  }
  std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
  for (size_t index = 0; index < rays.groups.size(); ++index) {
    groups.push_back(make_group(from_dxil ? rays.dxil_groups.at(index).exports : rays.groups[index], stages));
  }
  const VkRayTracingPipelineCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .stageCount = static_cast<uint32_t>(stages.size()),
      .pStages = stages.data(),
      .groupCount = static_cast<uint32_t>(groups.size()),
      .pGroups = groups.data(),
      .maxPipelineRayRecursionDepth = from_dxil ? rays.dxil_depth : rays.recursion_depth,
      .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  VK_CHECK(VK_EXTENSION(vulkan, vkCreateRayTracingPipelinesKHR)(vulkan.device, {}, {}, 1, &info, nullptr, &pipeline));
  std::vector<VkStridedDeviceAddressRegionKHR> tables;
  for (const std::vector<RayRecord>& records : rays.tables()) tables.push_back(make_table(vulkan, pipeline, records));
  vkCmdBindPipeline(vulkan.commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
  vkCmdBindDescriptorSets(vulkan.commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, layout, 0, 1, sets.data(), 0,
                          nullptr);
  const auto trace_rays = VK_EXTENSION(vulkan, vkCmdTraceRaysKHR);
  trace_rays(vulkan.commands, &tables[GenerationTable], &tables[MissTable], &tables[HitTable], &tables[CallableTable],
             rays.launch[0], rays.launch[1], rays.launch[2]);
}

}  // namespace d3dcheck
