// Shader models and flags that follow from declarations, and the flags' dependence on the validator's version. The
// rules are those of DXC's DxilShaderFlags.cpp and DxilModule::CollectShaderFlagsForModule.
#include <algorithm>

#include "dxil_emit/d3d12_headers.h"
#include "dxil_emit/describe/description.h"
#include "ir/base/error.h"

namespace dovetail::dxil {
namespace {

using ir::ResourceClass;
using ir::Semantic;
using ir::Stage;

constexpr uint32_t kNewestValidator = 9;

void require_resource_features(ShaderDescription& description, const ir::Resource& resource) {
  if (resource.in_heap) description.need_model(6, "access through the descriptor heaps", resource.word);
  if (resource.kind == ir::ResourceKind::AccelerationStructure && !ir::is_ray_tracing(description.shader.stage)) {
    description.need_model(5, "an acceleration structure", resource.word);
  }
  if (resource.resource_class == ResourceClass::Uav && is_multisampled(resource.kind)) {
    description.need_model(7, "a multisampled storage image", resource.word);
  }
}

void require_signature_features(ShaderDescription& description) {
  for (const Signature* signature : {&description.inputs, &description.outputs, &description.patch}) {
    for (const ir::SignatureElement& element : signature->elements) {
      if (element.semantic == Semantic::Barycentrics) {
        description.need_model(1, "a barycentric coordinate", 0);
        description.flags.set(Flag::Barycentrics);
      } else if (element.semantic == Semantic::ShadingRate) {
        description.need_model(4, "the shading rate", 0);
        (signature != &description.patch ? description.flags : description.unlisted).set(Flag::ShadingRate);
      }
      description.flags.set(Flag::StencilRef, element.semantic == Semantic::StencilRef);
      description.stream_mask |= 1U << element.stream;
    }
  }
}

// Versions before 1.4 flag every load of a UAV or miss layers in tessellation, and those before 1.6 miss barycentrics
// and the length of UAV arrays, so that the runtime would check the device for the wrong features.
uint32_t default_validator(const ShaderDescription& description) {
  const auto is_array = [&](ir::ResourceId id) { return description.shader.resources[id].count != 1; };
  const bool needs_six = description.flags.has(Flag::Barycentrics) ||
                         std::ranges::any_of(description.module.resources.declared(ResourceClass::Uav), is_array);
  return std::max({description.module.model, description.module.validator, needs_six ? 6U : 4U});
}

// For a flag that only validators from 1.`validator` on know to set. The device needs it all the same.
void set_from(ShaderDescription& description, uint32_t validator, Flag flag, bool is_needed) {
  (description.module.validator >= validator ? description.flags : description.unlisted).set(flag, is_needed);
}

bool has_layer_or_viewport(const Signature& signature) {
  return signature.has(Semantic::RenderTargetArrayIndex) || signature.has(Semantic::ViewportArrayIndex);
}

void settle_signature_flags(ShaderDescription& description) {
  const Stage stage = description.shader.stage;
  const bool tessellation = stage == Stage::TessControl || stage == Stage::TessEval;
  if (stage == Stage::Geometry || tessellation) {
    set_from(description, tessellation ? 4 : 0, Flag::LayerBeforeGeometry, has_layer_or_viewport(description.inputs));
  }
  if (stage == Stage::Vertex || tessellation) {
    description.flags.set(Flag::LayerBeforeGeometry, has_layer_or_viewport(description.outputs));
  }
  set_from(description, 6, Flag::Barycentrics, description.flags.take(Flag::Barycentrics));
}

void settle_resource_flags(ShaderDescription& description) {
  Flags& flags = description.flags;
  const uint32_t validator = description.module.validator;
  uint64_t uavs = 0;
  uint64_t uav_ranges = 0;
  for (const ir::ResourceId id : description.module.resources.declarations) {
    const ir::Resource& resource = description.shader.resources[id];
    flags.set(Flag::RawBuffers, resource.kind == ir::ResourceKind::RawBuffer);
    if (resource.resource_class != ResourceClass::Uav) continue;
    flags.set(Flag::WritableMultisampled, is_multisampled(resource.kind));
    uavs += resource.count == ir::kUnbounded ? ~0U : resource.count;
    ++uav_ranges;
  }
  const Stage stage = description.shader.stage;
  const bool always_has_uavs =
      stage == Stage::Fragment ||
      (validator < 8 ? stage == Stage::Compute : has_any(stage, ir::kHasWorkgroups | ir::kRayTracing));
  flags.set(Flag::ManyUavs, uav_ranges > D3D12_PS_CS_UAV_REGISTER_COUNT);
  set_from(description, 6, Flag::ManyUavs, uavs > D3D12_PS_CS_UAV_REGISTER_COUNT);
  flags.set(Flag::UavsAtEveryStage, uavs != 0 && !always_has_uavs);
  set_from(description, 8, Flag::TiledResources, flags.take(Flag::LodClamp));
  flags.set(Flag::TypedUavLoads, flags.take(Flag::AnyUavLoad) && validator == 0);
  set_from(description, 8, Flag::WritableMultisampled, flags.take(Flag::MultisampledUavHandle));
}

}  // namespace

void require_declared_features(ShaderDescription& description) {
  const ir::Shader& shader = description.shader;
  if (description.module.target.validator.value_or(0) > kNewestValidator) {
    ir::fail(ir::ErrorKind::Unsupported, 0, "validator 1.%u is unknown: the newest is 1.%u",
             description.module.target.validator.value_or(0), kNewestValidator);
  }
  if (shader.stage == Stage::Mesh) description.need_model(5, "a mesh shader", 0);
  if (shader.stage == Stage::Task) description.need_model(5, "a task shader", 0);
  if (ir::is_ray_tracing(shader.stage)) description.need_model(3, "a ray-tracing shader", 0);
  if (shader.modes.forces_two_states)
    description.need_model(9, "the ray flag that gives opacity micromaps two states", 0);
  description.unlisted.set(Flag::RayQueries, shader.modes.skips_primitives);
  if (shader.modes.wave_size != 0) description.need_model(6, "a required subgroup size", 0);
  if (shader.modes.denorms != ir::DenormMode::Any) description.need_model(2, "control of denormals", 0);
  for (const ir::ResourceId id : shader.resources.ids()) {
    if (description.module.resources.uses[id].is_live) require_resource_features(description, shader.resources[id]);
  }
  require_signature_features(description);
}

void settle_flags(ShaderDescription& description) {
  Flags& flags = description.flags;
  const ir::Shader& shader = description.shader;
  description.module.validator = description.module.target.validator.value_or(default_validator(description));
  settle_signature_flags(description);
  settle_resource_flags(description);
  flags.set(Flag::EarlyDepthStencil, shader.stage == Stage::Fragment && shader.modes.early_fragment_tests);
  // From DXIL 1.7, no flags at all promises that UAVs do not alias, and Vulkan's may. Without 16-bit types, the flag
  // that makes them native asks nothing of the device.
  const bool would_promise = flags.take(Flag::AnyUav) && description.module.model >= 7 && flags.bits() == 0;
  flags.set(Flag::NativeLowPrecision, flags.has(Flag::LowPrecision) || would_promise);
}

uint64_t feature_bits(const Flags& flags) {
  struct Pair {
    Flag flag;
    uint64_t feature;
  };
  // The last two are newer than the oldest DirectX-Headers that we build with.
  static constexpr auto kPairs = std::to_array<Pair>({
      {Flag::Doubles, D3D_SHADER_FEATURE_DOUBLES},
      {Flag::UavsAtEveryStage, D3D_SHADER_FEATURE_UAVS_AT_EVERY_STAGE},
      {Flag::ManyUavs, D3D_SHADER_FEATURE_64_UAVS},
      {Flag::DoubleExtensions, D3D_SHADER_FEATURE_11_1_DOUBLE_EXTENSIONS},
      {Flag::TiledResources, D3D_SHADER_FEATURE_TILED_RESOURCES},
      {Flag::StencilRef, D3D_SHADER_FEATURE_STENCIL_REF},
      {Flag::InnerCoverage, D3D_SHADER_FEATURE_INNER_COVERAGE},
      {Flag::TypedUavLoads, D3D_SHADER_FEATURE_TYPED_UAV_LOAD_ADDITIONAL_FORMATS},
      {Flag::RasterizerOrdered, D3D_SHADER_FEATURE_ROVS},
      {Flag::LayerBeforeGeometry, D3D_SHADER_FEATURE_VIEWPORT_AND_RT_ARRAY_INDEX_FROM_ANY_SHADER_FEEDING_RASTERIZER},
      {Flag::WaveOps, D3D_SHADER_FEATURE_WAVE_OPS},
      {Flag::Int64, D3D_SHADER_FEATURE_INT64_OPS},
      {Flag::ViewId, D3D_SHADER_FEATURE_VIEW_ID},
      {Flag::Barycentrics, D3D_SHADER_FEATURE_BARYCENTRICS},
      {Flag::LowPrecision, D3D_SHADER_FEATURE_NATIVE_16BIT_OPS},
      {Flag::ShadingRate, D3D_SHADER_FEATURE_SHADING_RATE},
      {Flag::RayQueries, D3D_SHADER_FEATURE_RAYTRACING_TIER_1_1},
      {Flag::Atomic64OnTyped, D3D_SHADER_FEATURE_ATOMIC_INT64_ON_TYPED_RESOURCE},
      {Flag::Atomic64OnShared, D3D_SHADER_FEATURE_ATOMIC_INT64_ON_GROUP_SHARED},
      {Flag::MeshDerivatives, D3D_SHADER_FEATURE_DERIVATIVES_IN_MESH_AND_AMPLIFICATION_SHADERS},
      {Flag::ResourceHeap, D3D_SHADER_FEATURE_RESOURCE_DESCRIPTOR_HEAP_INDEXING},
      {Flag::SamplerHeap, D3D_SHADER_FEATURE_SAMPLER_DESCRIPTOR_HEAP_INDEXING},
      {Flag::Atomic64OnHeap, D3D_SHADER_FEATURE_ATOMIC_INT64_ON_DESCRIPTOR_HEAP_RESOURCE},
      {Flag::AdvancedTextureOps, D3D_SHADER_FEATURE_ADVANCED_TEXTURE_OPS},
      {Flag::WritableMultisampled, D3D_SHADER_FEATURE_WRITEABLE_MSAA_TEXTURES},
      {Flag::CompareGradientOrBias, uint64_t{1} << 31},
      {Flag::CommandInfo, uint64_t{1} << 32},
  });
  if (flags.bits() == 0) return 0;
  uint64_t features = 0;
  for (const Pair& pair : kPairs) features |= flags.has(pair.flag) ? pair.feature : 0;
  return features;
}

}  // namespace dovetail::dxil
