// What a layer may report, in Vulkan's own structures.
#include "tests/adapter/fixture.h"

namespace dovetail::test {
namespace {

TEST(AdapterSupport, FillsInWhatShadersDecideAndNothingElse) {
  const dovetail_vk_device_desc desc{.struct_size = sizeof desc,
                                     .device = {.max_shader_model = DOVETAIL_VERSION_OF(6, 2)}};
  VkPhysicalDeviceVulkan12Features newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  newer.timelineSemaphore = newer.bufferDeviceAddress = VK_TRUE;
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newer};
  VkPhysicalDeviceVulkan11Properties views{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &views};
  dovetail_vk_fill_support(&desc, &features, &properties);
  EXPECT_TRUE(features.features.largePoints && newer.shaderFloat16 && newer.timelineSemaphore);
  EXPECT_FALSE(newer.bufferDeviceAddress || features.features.wideLines);
  EXPECT_EQ(properties.properties.limits.maxComputeWorkGroupSize[2], 64U);
  EXPECT_EQ(properties.properties.limits.minTexelOffset, -8);
  EXPECT_EQ(views.maxMultiviewViewCount, 4U);
}

TEST(AdapterSupport, FillsInWhatVulkan14DemandsOfShaders) {
  const dovetail_vk_device_desc desc{.struct_size = sizeof desc};
  VkPhysicalDeviceVulkan13Features subgroups{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &subgroups};
  VkPhysicalDeviceVulkan12Properties floats{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &floats};
  dovetail_vk_fill_support(&desc, &features, &properties);
  EXPECT_TRUE(subgroups.subgroupSizeControl && subgroups.computeFullSubgroups);
  EXPECT_TRUE(floats.shaderSignedZeroInfNanPreserveFloat16 && floats.shaderSignedZeroInfNanPreserveFloat32);
}

}  // namespace
}  // namespace dovetail::test
