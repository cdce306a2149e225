#include "adapter/stages.h"

#include <dovetail.hpp>

#include "adapter/chain.h"

namespace dovetail::adapter {
namespace {

struct ShaderModule : ObjectOf<VK_OBJECT_TYPE_SHADER_MODULE> {
  using ObjectOf::ObjectOf;
  static constexpr const char* kName = "VkShaderModule";

  Module module;
};

Owned<ShaderModule> make_module(const Device& device, const VkShaderModuleCreateInfo& info) {
  Owned<ShaderModule> made = device.make<ShaderModule>();
  const dovetail_module_desc desc{.spirv = info.pCode, .spirv_size = info.codeSize, .allocator = device.desc.allocator};
  made->module.reset(create_or_fail(dovetail_module_create, desc));
  return made;
}

const ShaderModule& module_of(const Device& device, const VkPipelineShaderStageCreateInfo& info, Object& owner) {
  if (info.module != VK_NULL_HANDLE) return owner.keep(device.find<ShaderModule>(info.module));
  if (const auto* code = find_in<VkShaderModuleCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)) {
    return owner.keep(*make_module(device, *code));
  }
  // Vulkan lets any identifier be unknown, and the application then comes back with the code.
  if (find_in<void>(info.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT) != nullptr) {
    fail(DOVETAIL_NOT_CACHED, "a stage gives a module identifier in place of its code");
  }
  fail(DOVETAIL_ERROR_INVALID, "a stage has neither a module nor code");
}

const dovetail_specialization* copy_specialization(const VkSpecializationInfo& info, Object& owner) {
  const std::span given = array_of(info.pMapEntries, info.mapEntryCount, "pMapEntries");
  const std::span entries = owner.make_array<dovetail_specialization_entry>(given.size());
  for (size_t i = 0; i < given.size(); ++i) entries[i] = {given[i].constantID, given[i].offset, given[i].size};
  const std::span data = owner.copy(array_of(static_cast<const char*>(info.pData), info.dataSize, "pData"));
  return &(
      owner.make_array<dovetail_specialization>(1)[0] = {info.mapEntryCount, entries.data(), data.size(), data.data()});
}

}  // namespace

dovetail_stage_desc describe_stage(const Device& device, const VkPipelineShaderStageCreateInfo& info, Object& owner) {
  check_chain(info.pNext);
  const char* name = &required(info.pName, "pName");
  dovetail_stage_desc stage{.module = module_of(device, info, owner).module.get(),
                            .entry_point = owner.copy(std::span(name, std::strlen(name) + 1)).data(),
                            .stage = static_cast<dovetail_stage>(info.stage)};
  stage.varying_subgroup_size = info.flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
  if (info.pSpecializationInfo != nullptr) stage.specialization = copy_specialization(*info.pSpecializationInfo, owner);
  if (const auto* size = find_in<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO)) {
    stage.subgroup_size = size->requiredSubgroupSize;
  } else if (info.stage == VK_SHADER_STAGE_COMPUTE_BIT && stage.varying_subgroup_size == 0 &&
             (info.flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT) != 0) {
    // A smaller wave would be a partial subgroup, whether or not the shader reads SubgroupSize.
    const uint32_t model = device.desc.device.max_shader_model;
    if (model == 0 || model >= DOVETAIL_VERSION_OF(6, 6)) stage.subgroup_size = device.desc.device.subgroup_size;
  }
  return stage;
}

}  // namespace dovetail::adapter

dovetail_status dovetail_vk_create_shader_module(const dovetail_vk_object* device, const VkShaderModuleCreateInfo* info,
                                                 dovetail_vk_object** module, dovetail_error* error) {
  return dovetail::adapter::create_object(device, info, module, error, dovetail::adapter::make_module);
}
