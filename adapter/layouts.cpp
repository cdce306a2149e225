#include "adapter/layouts.h"

#include "adapter/chain.h"
#include "adapter/samplers.h"

namespace dovetail::adapter {
namespace {

Layout create_layout(const Device& device, std::span<const dovetail_binding_desc> bindings,
                     const VkPushConstantRange& push_constants) {
  dovetail_layout_desc desc = device.layouts;
  desc.bindings = bindings.data();
  desc.binding_count = static_cast<uint32_t>(bindings.size());
  desc.bindings_from_shaders = 0;
  desc.push_constant_size = push_constants.size;
  desc.push_constant_stages = push_constants.stageFlags;
  return Layout(create_or_fail(dovetail_layout_create, desc));
}

Owned<SetLayout> make_set_layout(const Device& device, const VkDescriptorSetLayoutCreateInfo& info) {
  std::span<const VkDescriptorBindingFlags> flags;
  if (const auto* given = find_in<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
          info.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO)) {
    flags = array_of(given->pBindingFlags, given->bindingCount, "pBindingFlags");
  }
  Owned<SetLayout> set = device.make<SetLayout>();
  const std::span bindings = array_of(info.pBindings, info.bindingCount, "pBindings");
  set->bindings.reserve(bindings.size());
  for (size_t i = 0; i < bindings.size(); ++i) {
    const VkDescriptorSetLayoutBinding& from = bindings[i];
    if (from.descriptorCount == 0) continue;
    const bool variable = i < flags.size() && (flags[i] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) != 0;
    const dovetail_binding_desc binding{
        .binding = from.binding,
        .type = DOVETAIL_DESCRIPTOR_FROM_VK(from.descriptorType),
        .count = variable && !has_immutable_samplers(from) ? DOVETAIL_UNBOUNDED : from.descriptorCount,
        .stages = from.stageFlags,
        .sampling = describe_sampling(device, from, *set)};
    set->bindings.push_back(binding);
  }
  set->alone = create_layout(device, set->bindings, {});
  return set;
}

void finish_layout(const Device& device, PipelineLayout& made) {
  std::pmr::vector<dovetail_binding_desc> bindings(&made.source);
  for (uint32_t set = 0; set < made.sets.size(); ++set) {
    if (made.sets[set] == nullptr) continue;
    for (const dovetail_binding_desc& binding : made.keep(*made.sets[set]).bindings) {
      bindings.emplace_back(binding).set = set;
    }
  }
  made.layout = create_layout(device, bindings, made.push_constants);
}

void widen(VkPushConstantRange& all, const VkPushConstantRange& range) {
  all.size = std::max(all.size, range.offset + range.size);
  all.stageFlags |= range.stageFlags;
}

const SetLayout* set_of(const PipelineLayout& layout, size_t set) {
  return set < layout.sets.size() ? layout.sets[set] : nullptr;
}

}  // namespace

Owned<PipelineLayout> make_pipeline_layout(const Device& device, const VkPipelineLayoutCreateInfo& info) {
  Owned<PipelineLayout> made = device.make<PipelineLayout>();
  const std::span handles = array_of(info.pSetLayouts, info.setLayoutCount, "pSetLayouts");
  made->sets = made->make_array<const SetLayout*>(handles.size());
  for (size_t set = 0; set < handles.size(); ++set) {
    if (handles[set] != VK_NULL_HANDLE) made->sets[set] = &device.find<SetLayout>(handles[set]);
  }
  for (const auto& range : array_of(info.pPushConstantRanges, info.pushConstantRangeCount, "pPushConstantRanges")) {
    widen(made->push_constants, range);
  }
  finish_layout(device, *made);
  return made;
}

const PipelineLayout* join_layouts(const Device& device, Object& owner, const PipelineLayout* first,
                                   const PipelineLayout* second) {
  if (first == nullptr) std::swap(first, second);
  if (first == nullptr) return nullptr;
  bool adds = false;
  for (size_t set = 0; second != nullptr && set < second->sets.size(); ++set) {
    adds |= set_of(*first, set) == nullptr && second->sets[set] != nullptr;
  }
  if (!adds) return &owner.keep(*first);

  const Owned<PipelineLayout> made = device.make<PipelineLayout>();
  made->sets = made->make_array<const SetLayout*>(std::max(first->sets.size(), second->sets.size()));
  for (size_t set = 0; set < made->sets.size(); ++set) {
    made->sets[set] = set_of(set_of(*first, set) != nullptr ? *first : *second, set);
  }
  made->push_constants = first->push_constants;
  widen(made->push_constants, second->push_constants);
  finish_layout(device, *made);
  return &owner.keep(*made);
}

}  // namespace dovetail::adapter

using namespace dovetail::adapter;

dovetail_status dovetail_vk_create_set_layout(const dovetail_vk_object* device,
                                              const VkDescriptorSetLayoutCreateInfo* info, dovetail_vk_object** layout,
                                              dovetail_error* error) {
  return create_object(device, info, layout, error, make_set_layout);
}

dovetail_status dovetail_vk_create_pipeline_layout(const dovetail_vk_object* device,
                                                   const VkPipelineLayoutCreateInfo* info, dovetail_vk_object** layout,
                                                   dovetail_error* error) {
  return create_object(device, info, layout, error, make_pipeline_layout);
}

const dovetail_root_signature* dovetail_vk_root_signature(const dovetail_vk_object* layout) {
  switch (layout->type) {
    case SetLayout::kType: return dovetail_layout_root_signature(as<SetLayout>(layout).alone.get());
    case PipelineLayout::kType: return dovetail_layout_root_signature(as<PipelineLayout>(layout).layout.get());
    default: return nullptr;
  }
}
