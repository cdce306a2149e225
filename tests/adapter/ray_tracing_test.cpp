// VkRayTracingPipelineCreateInfoKHR, whole and from a library.
#include <dovetail.hpp>

#include "tests/adapter/fixture.h"

namespace dovetail::test {
namespace {

class AdapterRays : public Adapter {
 protected:
  AdapterRays() {
    const std::string start = "#version 460\n#extension GL_EXT_ray_tracing : require\n";
    const std::vector<std::string> flags = {"--target-env", "vulkan1.2"};
    stages.clear();
    add_stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, compile_glsl(ir::Stage::RayGeneration, start + R"(
      layout(binding = 0) uniform accelerationStructureEXT scene;
      layout(binding = 1) buffer Out { float result; };
      layout(location = 0) rayPayloadEXT float distance;
      void main() { traceRayEXT(scene, 0, 255, 0, 1, 0, vec3(0), 0, vec3(1), 9, 0); result = distance; })",
                                                           flags));
    add_stage(VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, compile_glsl(ir::Stage::ClosestHit, start + R"(
      layout(location = 0) rayPayloadInEXT float distance;
      void main() { distance = gl_HitTEXT; })",
                                                                flags));
    layout = pipeline_layout(
        {set_layout({{0, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1, VK_SHADER_STAGE_RAYGEN_BIT_KHR},
                     {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_RAYGEN_BIT_KHR}})});
    rays.layout = handle_of<VkPipelineLayout>(layout);
    rays.pStages = stages.data();
  }

  VkObject create_rays(const VkRayTracingPipelineCreateInfoKHR& given) const {
    return adapt(dovetail_vk_create_ray_tracing_pipeline, device.get(), nullptr, &given);
  }

  VkRayTracingShaderGroupCreateInfoKHR groups[2] = {
      {.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, .generalShader = 0},
      {.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
       .closestHitShader = 1,
       .anyHitShader = VK_SHADER_UNUSED_KHR}};
  VkRayTracingPipelineCreateInfoKHR rays{
      .stageCount = 2, .groupCount = 2, .pGroups = groups, .maxPipelineRayRecursionDepth = 3};
};

TEST_F(AdapterRays, GivesTheGroups) {
  const VkObject pipeline = create_rays(rays);
  const dovetail_ray_tracing& made = *variant_of(pipeline).pipeline->ray_tracing;
  ASSERT_EQ(made.group_count, 2U);
  EXPECT_NE(made.groups[1].closest_hit, nullptr);
}

TEST_F(AdapterRays, AddsTheGroupsOfALibrary) {
  const VkRayTracingPipelineInterfaceCreateInfoKHR sizes{.maxPipelineRayPayloadSize = 16,
                                                         .maxPipelineRayHitAttributeSize = 8};
  rays.pLibraryInterface = &sizes;
  rays.stageCount = rays.groupCount = 1;
  VkRayTracingPipelineCreateInfoKHR hits = rays;
  hits.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
  hits.pStages = &stages[1];
  hits.pGroups = &groups[1];
  groups[1].closestHitShader = 0;
  const VkObject library = create_rays(hits);
  const VkPipeline handles[] = {handle_of<VkPipeline>(library)};
  const VkPipelineLibraryCreateInfoKHR libraries{.libraryCount = 1, .pLibraries = handles};
  rays.pLibraryInfo = &libraries;
  const VkObject pipeline = create_rays(rays);
  const dovetail_ray_tracing& made = *variant_of(pipeline).pipeline->ray_tracing;
  EXPECT_EQ(made.own_group_count, 1U);
  EXPECT_EQ(made.group_count, 2U);
  EXPECT_EQ(made.max_payload_size, 16U);
  EXPECT_EQ(made.max_recursion_depth, 3U);

  rays.groupCount = 0;
  EXPECT_EQ(variant_of(create_rays(rays)).pipeline->ray_tracing->group_count, 1U);
}

TEST_F(AdapterRays, FindsACachedPipelineWhenCompilingIsForbidden) {
  const Cache cache = dovetail::create(dovetail_cache_desc{});
  adapt(dovetail_vk_create_ray_tracing_pipeline, device.get(), cache.get(), &rays);
  rays.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
  EXPECT_NO_THROW(adapt(dovetail_vk_create_ray_tracing_pipeline, device.get(), cache.get(), &rays));
}

}  // namespace
}  // namespace dovetail::test
