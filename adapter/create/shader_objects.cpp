// VK_EXT_shader_object. A whole link costs so little that shaders are translated only when they meet.
#include "adapter/chain.h"
#include "adapter/newer_vulkan.h"
#include "adapter/pipeline.h"
#include "adapter/stages.h"

namespace dovetail::adapter {
namespace {

struct ShaderObject : ObjectOf<kShaderObjectType> {
  using ObjectOf::ObjectOf;
  static constexpr const char* kName = "VkShaderEXT";

  dovetail_stage_desc stage{};
  const PipelineLayout* layout = nullptr;
  bool dispatch_base = false;
};

Owned<ShaderObject> make_shader(const Device& device, const ShaderCreateInfo& info) {
  if (info.code_type != kShaderCodeIsSpirv) fail(DOVETAIL_ERROR_UNSUPPORTED, "a shader object's code must be SPIR-V");
  if ((info.flags & (kShaderDescriptorHeap | kShader64BitIndexing)) != 0) {
    fail(DOVETAIL_ERROR_UNSUPPORTED, "VK_EXT_descriptor_heap and VK_EXT_shader_64bit_indexing are not supported");
  }
  Owned<ShaderObject> made = device.make<ShaderObject>();
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .pNext = info.next,
                                      .codeSize = info.code_size,
                                      .pCode = static_cast<const uint32_t*>(info.code)};
  VkPipelineShaderStageCreateInfo stage{
      .pNext = &code, .stage = info.stage, .pName = info.name, .pSpecializationInfo = info.specialization};
  if ((info.flags & kShaderVaryingSubgroupSize) != 0) {
    stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
  }
  if ((info.flags & kShaderFullSubgroups) != 0)
    stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  made->stage = describe_stage(device, stage, *made);
  made->layout = &made->keep(*make_pipeline_layout(device, {.setLayoutCount = info.set_layout_count,
                                                            .pSetLayouts = info.set_layouts,
                                                            .pushConstantRangeCount = info.push_constant_range_count,
                                                            .pPushConstantRanges = info.push_constant_ranges}));
  made->dispatch_base = (info.flags & kShaderDispatchBase) != 0;
  return made;
}

Owned<PipelineObject> link_shaders(const Device& device, std::span<Object* const> shaders) {
  Owned<PipelineObject> made = start_pipeline(device, 0);
  for (const Object* object : shaders) {
    if (object == nullptr) continue;
    const ShaderObject& shader = made->keep(as<ShaderObject>(object));
    made->add_stage(shader.stage);
    made->layout = join_layouts(device, *made, made->layout, shader.layout);
    if (shader.dispatch_base) made->flags |= VK_PIPELINE_CREATE_DISPATCH_BASE_BIT;
  }
  if (made->stage_mask != DOVETAIL_STAGE_COMPUTE) {
    made->parts = kAllParts;
    made->state.make_all_dynamic();
  }
  return made;
}

}  // namespace
}  // namespace dovetail::adapter

using namespace dovetail::adapter;

dovetail_status dovetail_vk_create_shader(const dovetail_vk_object* device, const VkShaderCreateInfoEXT* info,
                                          dovetail_vk_object** shader, dovetail_error* error) {
  return create_object(device, reinterpret_cast<const ShaderCreateInfo*>(info), shader, error, make_shader);
}

dovetail_status dovetail_vk_link_shaders(const dovetail_vk_object* device, dovetail_vk_object* const* shaders,
                                         uint32_t shader_count, dovetail_vk_object** pipeline, dovetail_error* error) {
  return create_object(device, shaders, pipeline, error, [&](const Device& maker, Object* const& first) {
    return link_shaders(maker, {&first, shader_count});
  });
}
