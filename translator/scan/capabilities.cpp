// The capabilities that we translate. docs/support.md lists them for users.
#include "translator/scan/module.h"

namespace dovetail::translator {

bool note_capability(Capabilities& capabilities, spv::Capability capability) {
  using enum spv::Capability;
  switch (capability) {
    case Float16: return capabilities.float16 = true;
    case Int64: return capabilities.int64 = true;
    case Int64Atomics: return capabilities.int64_atomics = capabilities.int64 = true;
    case AtomicFloat64AddEXT:
    case AtomicFloat64MinMaxEXT: return capabilities.int64_atomics = true;
    case VariablePointers:
    case VariablePointersStorageBuffer: return capabilities.variable_pointers = true;
    case RayTraversalPrimitiveCullingKHR: return capabilities.primitive_culling = true;
    case RayTracingOpacityMicromapEXT: return capabilities.opacity_micromaps = true;
    case InputAttachment:
      return capabilities.input_attachments = true;
      // clang-format off
    case Matrix: case Shader: case Geometry: case Tessellation: case Linkage: case MeshShadingEXT:
    // Types and arithmetic.
    case Float64: case Int8: case Int16: case DenormPreserve: case DenormFlushToZero:
    case SignedZeroInfNanPreserve: case RoundingModeRTE: case RoundingModeRTZ: case DotProduct: case DotProductInputAll:
    case DotProductInput4x8Bit: case DotProductInput4x8BitPacked: case ExpectAssumeKHR: case UniformDecoration:
    // Memory.
    case StorageBuffer16BitAccess: case UniformAndStorageBuffer16BitAccess: case StoragePushConstant16:
    case StorageInputOutput16: case StorageBuffer8BitAccess: case UniformAndStorageBuffer8BitAccess:
    case StoragePushConstant8: case WorkgroupMemoryExplicitLayoutKHR: case WorkgroupMemoryExplicitLayout8BitAccessKHR:
    case WorkgroupMemoryExplicitLayout16BitAccessKHR: case VulkanMemoryModel: case VulkanMemoryModelDeviceScope:
    case PhysicalStorageBufferAddresses: case AtomicFloat32AddEXT: case AtomicFloat32MinMaxEXT:
    // Descriptor arrays.
    case UniformBufferArrayDynamicIndexing: case SampledImageArrayDynamicIndexing:
    case StorageBufferArrayDynamicIndexing: case StorageImageArrayDynamicIndexing:
    case InputAttachmentArrayDynamicIndexing: case UniformTexelBufferArrayDynamicIndexing:
    case StorageTexelBufferArrayDynamicIndexing: case ShaderNonUniform: case RuntimeDescriptorArray:
    case UniformBufferArrayNonUniformIndexing: case SampledImageArrayNonUniformIndexing:
    case StorageBufferArrayNonUniformIndexing: case StorageImageArrayNonUniformIndexing:
    case InputAttachmentArrayNonUniformIndexing: case UniformTexelBufferArrayNonUniformIndexing:
    case StorageTexelBufferArrayNonUniformIndexing:
    // Images.
    case ImageGatherExtended: case StorageImageMultisample: case ImageCubeArray: case SparseResidency: case MinLod:
    case Sampled1D: case Image1D: case SampledCubeArray: case SampledBuffer: case ImageBuffer: case ImageMSArray:
    case StorageImageExtendedFormats: case ImageQuery: case StorageImageReadWithoutFormat:
    case StorageImageWriteWithoutFormat: case Int64ImageEXT:
    // Built-ins and fixed function.
    case TessellationPointSize: case GeometryPointSize: case ClipDistance: case CullDistance: case SampleRateShading:
    case DerivativeControl: case InterpolationFunction: case TransformFeedback: case GeometryStreams:
    case MultiViewport: case ShaderLayer: case ShaderViewportIndex: case ShaderViewportIndexLayerEXT:
    case FragmentShadingRateKHR: case DrawParameters: case DeviceGroup: case MultiView: case StencilExportEXT:
    case FragmentFullyCoveredEXT: case FragmentBarycentricKHR: case DemoteToHelperInvocation:
    case FragmentShaderSampleInterlockEXT: case FragmentShaderPixelInterlockEXT: case ComputeDerivativeGroupQuadsNV:
    case ComputeDerivativeGroupLinearNV:
    // Subgroups.
    case GroupNonUniform: case GroupNonUniformVote: case GroupNonUniformArithmetic: case GroupNonUniformBallot:
    case GroupNonUniformShuffle: case GroupNonUniformShuffleRelative: case GroupNonUniformClustered:
    case GroupNonUniformQuad: case GroupNonUniformRotateKHR: case SubgroupBallotKHR: case SubgroupVoteKHR:
    // Rays. The built-in CullMask is refused only where it is read.
    case RayQueryKHR: case RayTracingKHR: case RayTracingNV: case RayCullMaskKHR: case ShaderInvocationReorderNV:
      // clang-format on
      return true;
    default:
      return capability == newer::kQuadControl || capability == newer::kReplicatedComposites ||
             capability == newer::kFloatControls2 || capability == newer::kInvocationReorder ||
             capability == newer::kOpacityMicromapMode;
  }
}

}  // namespace dovetail::translator
