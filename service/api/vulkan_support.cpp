// The features and limits of Vulkan that shaders decide, and what a D3D12 device must have for each.
#include <dovetail.h>

#include <algorithm>
#include <initializer_list>

#include "linker/ports.h"
#include "service/api/request.h"

namespace dovetail::service {
namespace {

using linker::kVaryingScalars;

struct SupportRow {
  const char* name;
  int32_t value;  // It is 0 on a device that lacks either of the next two.
  uint32_t shader_model = 0;
  uint32_t features = 0;
};

// D3D_SHADER_REQUIRES_* bits.
constexpr uint32_t kDoubles = 0x21;  // With the extensions, which bring division.
constexpr uint32_t kUavsAtEveryStage = 0x4;
constexpr uint32_t kTiled = 0x100;
constexpr uint32_t kTypedLoads = 0x800;
constexpr uint32_t kOrderedViews = 0x1000;
constexpr uint32_t kLayerFromAnyStage = 0x2000;
constexpr uint32_t kWaveOps = 0x4000;
constexpr uint32_t kInt64 = 0x8000;
constexpr uint32_t kBarycentrics = 0x20000;
constexpr uint32_t kNative16 = 0x40000;
constexpr uint32_t kRayQueries = 0x100000;
constexpr uint32_t kTypedAtomics64 = 0x400000;
constexpr uint32_t kSharedAtomics64 = 0x800000;
constexpr uint32_t kResourceHeap = 0x2000000;

// Not the two stages that Dovetail may have to run more than once.
constexpr int32_t kSubgroupStages = DOVETAIL_STAGE_VERTEX | DOVETAIL_STAGE_TESS_EVAL | DOVETAIL_STAGE_FRAGMENT |
                                    DOVETAIL_STAGE_COMPUTE | DOVETAIL_STAGE_TASK | DOVETAIL_STAGE_MESH;
// From basic to quad, and the two that rotate.
constexpr int32_t kSubgroupOperations = 0x6ff;

constexpr std::initializer_list<SupportRow> kSupport = {
    // VkPhysicalDeviceFeatures
    {"geometryShader", 1},
    {"tessellationShader", 1},
    {"sampleRateShading", 1},
    {"dualSrcBlend", 1},
    {"fillModeNonSolid", 1},
    {"largePoints", 1},
    {"alphaToOne", 1},
    {"multiViewport", 1},
    {"vertexPipelineStoresAndAtomics", 1, 0, kUavsAtEveryStage},
    {"fragmentStoresAndAtomics", 1},
    {"shaderTessellationAndGeometryPointSize", 1},
    {"shaderImageGatherExtended", 1},
    {"shaderStorageImageExtendedFormats", 1, 0, kTypedLoads},
    {"shaderStorageImageMultisample", 0},
    {"shaderStorageImageReadWithoutFormat", 0},
    {"shaderStorageImageWriteWithoutFormat", 1},
    {"shaderUniformBufferArrayDynamicIndexing", 1},
    {"shaderSampledImageArrayDynamicIndexing", 1},
    {"shaderStorageBufferArrayDynamicIndexing", 1},
    {"shaderStorageImageArrayDynamicIndexing", 1},
    {"shaderClipDistance", 1},
    {"shaderCullDistance", 1},
    {"shaderFloat64", 1, 0, kDoubles},
    {"shaderInt64", 1, 0, kInt64},
    {"shaderInt16", 1},
    {"shaderResourceResidency", 1, 0, kTiled},
    {"shaderResourceMinLod", 1, 0, kTiled},
    // VkPhysicalDeviceVulkan11Features
    {"storageBuffer16BitAccess", 1},
    {"uniformAndStorageBuffer16BitAccess", 1},
    {"storagePushConstant16", 1},
    {"storageInputOutput16", 1},
    {"multiview", 1},
    {"multiviewGeometryShader", 1},
    {"multiviewTessellationShader", 1},
    {"variablePointersStorageBuffer", 1},
    {"variablePointers", 1},
    {"samplerYcbcrConversion", 1},
    {"shaderDrawParameters", 1},
    // VkPhysicalDeviceVulkan12Features
    {"storageBuffer8BitAccess", 1},
    {"uniformAndStorageBuffer8BitAccess", 1},
    {"storagePushConstant8", 1},
    {"shaderBufferInt64Atomics", 1, 6, kInt64},
    {"shaderSharedInt64Atomics", 1, 6, kInt64 | kSharedAtomics64},
    {"shaderFloat16", 1, 2, kNative16},
    {"shaderInt8", 1},
    {"shaderInputAttachmentArrayDynamicIndexing", 1},
    {"shaderUniformTexelBufferArrayDynamicIndexing", 1},
    {"shaderStorageTexelBufferArrayDynamicIndexing", 1},
    {"shaderUniformBufferArrayNonUniformIndexing", 1},
    {"shaderSampledImageArrayNonUniformIndexing", 1},
    {"shaderStorageBufferArrayNonUniformIndexing", 1},
    {"shaderStorageImageArrayNonUniformIndexing", 1},
    {"shaderInputAttachmentArrayNonUniformIndexing", 1},
    {"shaderUniformTexelBufferArrayNonUniformIndexing", 1},
    {"shaderStorageTexelBufferArrayNonUniformIndexing", 1},
    {"runtimeDescriptorArray", 1},
    {"scalarBlockLayout", 1},
    {"uniformBufferStandardLayout", 1},
    {"shaderSubgroupExtendedTypes", 1, 0, kWaveOps},
    {"bufferDeviceAddress", 1, 6, kInt64 | kResourceHeap},
    {"vulkanMemoryModel", 1},
    {"vulkanMemoryModelDeviceScope", 1},
    {"shaderOutputViewportIndex", 1, 0, kLayerFromAnyStage},
    {"shaderOutputLayer", 1, 0, kLayerFromAnyStage},
    {"subgroupBroadcastDynamicId", 1, 0, kWaveOps},
    // VkPhysicalDeviceVulkan13Features
    {"shaderDemoteToHelperInvocation", 1},
    {"shaderTerminateInvocation", 1},
    {"subgroupSizeControl", 1, 6, kWaveOps},
    {"computeFullSubgroups", 1, 6, kWaveOps},
    {"shaderZeroInitializeWorkgroupMemory", 1},
    {"shaderIntegerDotProduct", 1},
    {"maintenance4", 1},
    // VkPhysicalDeviceVulkan14Features
    {"shaderSubgroupRotate", 1, 0, kWaveOps},
    {"shaderSubgroupRotateClustered", 1, 0, kWaveOps},
    {"shaderFloatControls2", 1},
    {"shaderExpectAssume", 1},
    // VkPhysicalDeviceTransformFeedbackFeaturesEXT
    {"transformFeedback", 1},
    {"geometryStreams", 1},
    // VkPhysicalDeviceProvokingVertexFeaturesEXT
    {"provokingVertexLast", 1},
    {"transformFeedbackPreservesProvokingVertex", 0},
    // VkPhysicalDeviceDepthClipControlFeaturesEXT
    {"depthClipControl", 1},
    // VkPhysicalDeviceMeshShaderFeaturesEXT
    {"taskShader", 1, 5},
    {"meshShader", 1, 5},
    // VkPhysicalDeviceRayQueryFeaturesKHR
    {"rayQuery", 1, 5, kRayQueries},
    // VkPhysicalDeviceRayTracingPipelineFeaturesKHR
    {"rayTracingPipeline", 1, 5, kRayQueries},
    // VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR
    {"fragmentShaderBarycentric", 1, 1, kBarycentrics},
    // VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT
    {"fragmentShaderSampleInterlock", 1, 0, kOrderedViews},
    {"fragmentShaderPixelInterlock", 1, 0, kOrderedViews},
    {"fragmentShaderShadingRateInterlock", 0},
    // VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT
    {"shaderImageInt64Atomics", 1, 6, kInt64 | kTypedAtomics64},
    // VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR
    {"workgroupMemoryExplicitLayout", 1},
    {"workgroupMemoryExplicitLayoutScalarBlockLayout", 1},
    {"workgroupMemoryExplicitLayout8BitAccess", 1},
    {"workgroupMemoryExplicitLayout16BitAccess", 1},
    // VkPhysicalDeviceLimits
    {"maxUniformBufferRange", 65536},
    {"maxVertexInputAttributes", 30},
    {"maxVertexOutputComponents", kVaryingScalars},
    {"maxTessellationGenerationLevel", 64},
    {"maxTessellationPatchSize", 32},
    {"maxTessellationControlPerVertexInputComponents", kVaryingScalars},
    {"maxTessellationControlPerVertexOutputComponents", kVaryingScalars},
    {"maxTessellationControlPerPatchOutputComponents", 120},
    {"maxTessellationControlTotalOutputComponents", 3320},
    {"maxTessellationEvaluationInputComponents", kVaryingScalars},
    {"maxTessellationEvaluationOutputComponents", kVaryingScalars},
    {"maxGeometryShaderInvocations", 32},
    {"maxGeometryInputComponents", kVaryingScalars},
    {"maxGeometryOutputComponents", kVaryingScalars},
    {"maxGeometryOutputVertices", 256},
    {"maxGeometryTotalOutputComponents", 1024},
    {"maxFragmentInputComponents", kVaryingScalars},
    {"maxFragmentOutputAttachments", 8},
    {"maxFragmentDualSrcAttachments", 1},
    {"maxComputeSharedMemorySize", 32768},
    {"maxComputeWorkGroupInvocations", 1024},
    {"maxComputeWorkGroupSize[0]", 1024},
    {"maxComputeWorkGroupSize[1]", 1024},
    {"maxComputeWorkGroupSize[2]", 64},
    {"maxViewports", 16},
    {"minTexelOffset", -8},
    {"maxTexelOffset", 7},
    {"minTexelGatherOffset", -32},
    {"maxTexelGatherOffset", 31},
    {"subPixelInterpolationOffsetBits", 4},
    {"maxSampleMaskWords", 1},
    {"maxClipDistances", 8},
    {"maxCullDistances", 8},
    {"maxCombinedClipAndCullDistances", 8},
    // VkPhysicalDeviceVulkan11Properties
    {"subgroupSupportedStages", kSubgroupStages, 0, kWaveOps},
    {"subgroupSupportedOperations", kSubgroupOperations, 0, kWaveOps},
    {"subgroupQuadOperationsInAllStages", 1, 0, kWaveOps},
    {"pointClippingBehavior", 1},
    {"maxMultiviewViewCount", 32},
    // VkPhysicalDeviceVulkan12Properties
    {"shaderSignedZeroInfNanPreserveFloat32", 1},
    {"shaderSignedZeroInfNanPreserveFloat16", 1},
    {"shaderSignedZeroInfNanPreserveFloat64", 1, 0, kDoubles},
    {"shaderDenormPreserveFloat32", 1, 2},
    {"shaderDenormPreserveFloat16", 1, 2, kNative16},
    {"shaderDenormPreserveFloat64", 1, 0, kDoubles},
    {"shaderDenormFlushToZeroFloat16", 0},
    {"shaderDenormFlushToZeroFloat32", 1, 2},
    {"shaderDenormFlushToZeroFloat64", 0},
    {"shaderRoundingModeRTEFloat32", 1},
    {"shaderRoundingModeRTEFloat16", 1, 2, kNative16},
    {"shaderRoundingModeRTEFloat64", 1, 0, kDoubles},
    {"shaderRoundingModeRTZFloat16", 0},
    {"shaderRoundingModeRTZFloat32", 0},
    {"shaderRoundingModeRTZFloat64", 0},
    // VkPhysicalDeviceVulkan13Properties
    {"requiredSubgroupSizeStages", DOVETAIL_STAGE_COMPUTE, 6, kWaveOps},
    // VkPhysicalDeviceTransformFeedbackPropertiesEXT
    {"maxTransformFeedbackStreams", 4},
    {"maxTransformFeedbackBuffers", 4},
    {"transformFeedbackStreamsLinesTriangles", 0},
    {"transformFeedbackRasterizationStreamSelect", 1},
    // VkPhysicalDeviceFragmentShaderBarycentricPropertiesKHR
    {"triStripVertexOrderIndependentOfProvokingVertex", 0},
    // VkPhysicalDeviceMeshShaderPropertiesEXT
    {"maxTaskWorkGroupInvocations", 128, 5},
    {"maxTaskPayloadSize", 16372, 5},
    {"maxTaskPayloadAndSharedMemorySize", 32756, 5},
    {"maxMeshWorkGroupInvocations", 128, 5},
    {"maxMeshPayloadAndSharedMemorySize", 28660, 5},
    {"maxMeshOutputVertices", 256, 5},
    {"maxMeshOutputPrimitives", 256, 5},
};

}  // namespace
}  // namespace dovetail::service

size_t dovetail_vulkan_support(const dovetail_device* device, dovetail_vulkan_value* values, size_t capacity) {
  using namespace dovetail::service;
  const dovetail_pipeline_desc desc{.device = device != nullptr ? *device : dovetail_device{}};
  const uint32_t shader_model = emitter_target(desc).max_shader_model;
  for (size_t i = 0; values != nullptr && i < std::min(capacity, kSupport.size()); ++i) {
    const SupportRow& row = kSupport.begin()[i];
    const bool is_met = row.shader_model <= shader_model && (row.features & desc.device.missing_features) == 0;
    values[i] = {row.name, is_met ? row.value : 0};
  }
  return kSupport.size();
}
