// Puts what dovetail_vulkan_support says into Vulkan's own structures.
#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "adapter/object.h"

namespace dovetail::adapter {
namespace {

// The start of VkPhysicalDeviceVulkan14Features, which the header may lack.
constexpr uint32_t kVulkan14Features = 55;
// NOLINTBEGIN(readability-identifier-naming)
struct Vulkan14Features {
  VkBaseOutStructure base;
  VkBool32 globalPriorityQuery;
  VkBool32 shaderSubgroupRotate;
  VkBool32 shaderSubgroupRotateClustered;
  VkBool32 shaderFloatControls2;
  VkBool32 shaderExpectAssume;
};
// NOLINTEND(readability-identifier-naming)

constexpr uint32_t kInstancedViews = 4;

class Support {
 public:
  explicit Support(const dovetail_device& device)
      : count_(dovetail_vulkan_support(&device, values_.data(), values_.size())) {}

  template <class Member>
  void fill(Member& member, const char* name) const {
    for (const dovetail_vulkan_value& known : std::span(values_).first(std::min(count_, values_.size()))) {
      if (std::strcmp(known.name, name) == 0) member = static_cast<Member>(known.value);
    }
  }

 private:
  std::array<dovetail_vulkan_value, 512> values_{};
  size_t count_;
};

// NOLINTNEXTLINE(readability-function-size): a table.
void fill_structure(const Support& support, VkBaseOutStructure& link) {
#define FILL(member) support.fill(to.member, #member)
  switch (static_cast<uint32_t>(link.sType)) {
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2: {
      auto& to = reinterpret_cast<VkPhysicalDeviceFeatures2&>(link).features;
      FILL(geometryShader);
      FILL(tessellationShader);
      FILL(sampleRateShading);
      FILL(dualSrcBlend);
      FILL(fillModeNonSolid);
      FILL(largePoints);
      FILL(alphaToOne);
      FILL(multiViewport);
      FILL(vertexPipelineStoresAndAtomics);
      FILL(fragmentStoresAndAtomics);
      FILL(shaderTessellationAndGeometryPointSize);
      FILL(shaderImageGatherExtended);
      FILL(shaderStorageImageExtendedFormats);
      FILL(shaderStorageImageMultisample);
      FILL(shaderStorageImageReadWithoutFormat);
      FILL(shaderStorageImageWriteWithoutFormat);
      FILL(shaderUniformBufferArrayDynamicIndexing);
      FILL(shaderSampledImageArrayDynamicIndexing);
      FILL(shaderStorageBufferArrayDynamicIndexing);
      FILL(shaderStorageImageArrayDynamicIndexing);
      FILL(shaderClipDistance);
      FILL(shaderCullDistance);
      FILL(shaderFloat64);
      FILL(shaderInt64);
      FILL(shaderInt16);
      FILL(shaderResourceResidency);
      FILL(shaderResourceMinLod);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES: {
      auto& to = reinterpret_cast<VkPhysicalDeviceVulkan11Features&>(link);
      FILL(storageBuffer16BitAccess);
      FILL(uniformAndStorageBuffer16BitAccess);
      FILL(storagePushConstant16);
      FILL(storageInputOutput16);
      FILL(multiview);
      FILL(multiviewGeometryShader);
      FILL(multiviewTessellationShader);
      FILL(variablePointersStorageBuffer);
      FILL(variablePointers);
      FILL(samplerYcbcrConversion);
      FILL(shaderDrawParameters);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES: {
      auto& to = reinterpret_cast<VkPhysicalDeviceVulkan12Features&>(link);
      FILL(storageBuffer8BitAccess);
      FILL(uniformAndStorageBuffer8BitAccess);
      FILL(storagePushConstant8);
      FILL(shaderBufferInt64Atomics);
      FILL(shaderSharedInt64Atomics);
      FILL(shaderFloat16);
      FILL(shaderInt8);
      FILL(shaderInputAttachmentArrayDynamicIndexing);
      FILL(shaderUniformTexelBufferArrayDynamicIndexing);
      FILL(shaderStorageTexelBufferArrayDynamicIndexing);
      FILL(shaderUniformBufferArrayNonUniformIndexing);
      FILL(shaderSampledImageArrayNonUniformIndexing);
      FILL(shaderStorageBufferArrayNonUniformIndexing);
      FILL(shaderStorageImageArrayNonUniformIndexing);
      FILL(shaderInputAttachmentArrayNonUniformIndexing);
      FILL(shaderUniformTexelBufferArrayNonUniformIndexing);
      FILL(shaderStorageTexelBufferArrayNonUniformIndexing);
      FILL(runtimeDescriptorArray);
      FILL(scalarBlockLayout);
      FILL(uniformBufferStandardLayout);
      FILL(shaderSubgroupExtendedTypes);
      FILL(bufferDeviceAddress);
      FILL(vulkanMemoryModel);
      FILL(vulkanMemoryModelDeviceScope);
      FILL(shaderOutputViewportIndex);
      FILL(shaderOutputLayer);
      FILL(subgroupBroadcastDynamicId);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES: {
      auto& to = reinterpret_cast<VkPhysicalDeviceVulkan13Features&>(link);
      FILL(shaderDemoteToHelperInvocation);
      FILL(shaderTerminateInvocation);
      FILL(subgroupSizeControl);
      FILL(computeFullSubgroups);
      FILL(shaderZeroInitializeWorkgroupMemory);
      FILL(shaderIntegerDotProduct);
      FILL(maintenance4);
      break;
    }
    case kVulkan14Features: {
      auto& to = reinterpret_cast<Vulkan14Features&>(link);
      FILL(shaderSubgroupRotate);
      FILL(shaderSubgroupRotateClustered);
      FILL(shaderFloatControls2);
      FILL(shaderExpectAssume);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT: {
      auto& to = reinterpret_cast<VkPhysicalDeviceTransformFeedbackFeaturesEXT&>(link);
      FILL(transformFeedback);
      FILL(geometryStreams);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT: {
      auto& to = reinterpret_cast<VkPhysicalDeviceProvokingVertexFeaturesEXT&>(link);
      FILL(provokingVertexLast);
      FILL(transformFeedbackPreservesProvokingVertex);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_CONTROL_FEATURES_EXT: {
      auto& to = reinterpret_cast<VkPhysicalDeviceDepthClipControlFeaturesEXT&>(link);
      FILL(depthClipControl);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT: {
      auto& to = reinterpret_cast<VkPhysicalDeviceMeshShaderFeaturesEXT&>(link);
      FILL(taskShader);
      FILL(meshShader);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR: {
      auto& to = reinterpret_cast<VkPhysicalDeviceRayQueryFeaturesKHR&>(link);
      FILL(rayQuery);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR: {
      auto& to = reinterpret_cast<VkPhysicalDeviceRayTracingPipelineFeaturesKHR&>(link);
      FILL(rayTracingPipeline);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR: {
      auto& to = reinterpret_cast<VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR&>(link);
      FILL(fragmentShaderBarycentric);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT: {
      auto& to = reinterpret_cast<VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT&>(link);
      FILL(fragmentShaderSampleInterlock);
      FILL(fragmentShaderPixelInterlock);
      FILL(fragmentShaderShadingRateInterlock);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT: {
      auto& to = reinterpret_cast<VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT&>(link);
      FILL(shaderImageInt64Atomics);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR: {
      auto& to = reinterpret_cast<VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR&>(link);
      FILL(workgroupMemoryExplicitLayout);
      FILL(workgroupMemoryExplicitLayoutScalarBlockLayout);
      FILL(workgroupMemoryExplicitLayout8BitAccess);
      FILL(workgroupMemoryExplicitLayout16BitAccess);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2: {
      auto& to = reinterpret_cast<VkPhysicalDeviceProperties2&>(link).properties.limits;
      FILL(maxUniformBufferRange);
      FILL(maxVertexInputAttributes);
      FILL(maxVertexOutputComponents);
      FILL(maxTessellationGenerationLevel);
      FILL(maxTessellationPatchSize);
      FILL(maxTessellationControlPerVertexInputComponents);
      FILL(maxTessellationControlPerVertexOutputComponents);
      FILL(maxTessellationControlPerPatchOutputComponents);
      FILL(maxTessellationControlTotalOutputComponents);
      FILL(maxTessellationEvaluationInputComponents);
      FILL(maxTessellationEvaluationOutputComponents);
      FILL(maxGeometryShaderInvocations);
      FILL(maxGeometryInputComponents);
      FILL(maxGeometryOutputComponents);
      FILL(maxGeometryOutputVertices);
      FILL(maxGeometryTotalOutputComponents);
      FILL(maxFragmentInputComponents);
      FILL(maxFragmentOutputAttachments);
      FILL(maxFragmentDualSrcAttachments);
      FILL(maxComputeSharedMemorySize);
      FILL(maxComputeWorkGroupInvocations);
      FILL(maxComputeWorkGroupSize[0]);
      FILL(maxComputeWorkGroupSize[1]);
      FILL(maxComputeWorkGroupSize[2]);
      FILL(maxViewports);
      FILL(minTexelOffset);
      FILL(maxTexelOffset);
      FILL(minTexelGatherOffset);
      FILL(maxTexelGatherOffset);
      FILL(subPixelInterpolationOffsetBits);
      FILL(maxSampleMaskWords);
      FILL(maxClipDistances);
      FILL(maxCullDistances);
      FILL(maxCombinedClipAndCullDistances);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES: {
      auto& to = reinterpret_cast<VkPhysicalDeviceVulkan11Properties&>(link);
      FILL(subgroupSupportedStages);
      FILL(subgroupSupportedOperations);
      FILL(subgroupQuadOperationsInAllStages);
      FILL(pointClippingBehavior);
      FILL(maxMultiviewViewCount);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES: {
      auto& to = reinterpret_cast<VkPhysicalDeviceVulkan12Properties&>(link);
      FILL(shaderSignedZeroInfNanPreserveFloat32);
      FILL(shaderSignedZeroInfNanPreserveFloat16);
      FILL(shaderSignedZeroInfNanPreserveFloat64);
      FILL(shaderDenormPreserveFloat32);
      FILL(shaderDenormPreserveFloat16);
      FILL(shaderDenormPreserveFloat64);
      FILL(shaderDenormFlushToZeroFloat16);
      FILL(shaderDenormFlushToZeroFloat32);
      FILL(shaderDenormFlushToZeroFloat64);
      FILL(shaderRoundingModeRTEFloat32);
      FILL(shaderRoundingModeRTEFloat16);
      FILL(shaderRoundingModeRTEFloat64);
      FILL(shaderRoundingModeRTZFloat16);
      FILL(shaderRoundingModeRTZFloat32);
      FILL(shaderRoundingModeRTZFloat64);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES: {
      auto& to = reinterpret_cast<VkPhysicalDeviceVulkan13Properties&>(link);
      FILL(requiredSubgroupSizeStages);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT: {
      auto& to = reinterpret_cast<VkPhysicalDeviceTransformFeedbackPropertiesEXT&>(link);
      FILL(maxTransformFeedbackStreams);
      FILL(maxTransformFeedbackBuffers);
      FILL(transformFeedbackStreamsLinesTriangles);
      FILL(transformFeedbackRasterizationStreamSelect);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_PROPERTIES_KHR: {
      auto& to = reinterpret_cast<VkPhysicalDeviceFragmentShaderBarycentricPropertiesKHR&>(link);
      FILL(triStripVertexOrderIndependentOfProvokingVertex);
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT: {
      auto& to = reinterpret_cast<VkPhysicalDeviceMeshShaderPropertiesEXT&>(link);
      FILL(maxTaskWorkGroupInvocations);
      FILL(maxTaskPayloadSize);
      FILL(maxTaskPayloadAndSharedMemorySize);
      FILL(maxMeshWorkGroupInvocations);
      FILL(maxMeshPayloadAndSharedMemorySize);
      FILL(maxMeshOutputVertices);
      FILL(maxMeshOutputPrimitives);
      break;
    }
    default: break;
  }
#undef FILL
}

}  // namespace
}  // namespace dovetail::adapter

void dovetail_vk_fill_support(const dovetail_vk_device_desc* desc, VkPhysicalDeviceFeatures2* features,
                              VkPhysicalDeviceProperties2* properties) {
  using namespace dovetail::adapter;
  const Support support(desc->device);
  for (void* chain : std::array<void*, 2>{features, properties}) {
    for (auto* link = static_cast<VkBaseOutStructure*>(chain); link != nullptr; link = link->pNext) {
      fill_structure(support, *link);
      if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES && desc->draw_each_view == 0) {
        reinterpret_cast<VkPhysicalDeviceVulkan11Properties*>(link)->maxMultiviewViewCount = kInstancedViews;
      }
    }
  }
  if (features != nullptr && desc->one_pixel_points != 0) features->features.largePoints = VK_FALSE;
}
