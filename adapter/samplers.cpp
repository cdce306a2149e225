#include "adapter/samplers.h"

#include "adapter/chain.h"

namespace dovetail::adapter {
namespace {

struct Conversion : ObjectOf<VK_OBJECT_TYPE_SAMPLER_YCBCR_CONVERSION> {
  using ObjectOf::ObjectOf;
  static constexpr const char* kName = "VkSamplerYcbcrConversion";

  VkSamplerYcbcrConversionCreateInfo info{};  // Its chain is gone.
};

struct Sampler : ObjectOf<VK_OBJECT_TYPE_SAMPLER> {
  using ObjectOf::ObjectOf;
  static constexpr const char* kName = "VkSampler";

  VkSamplerCreateInfo info{};  // Its chain is gone.
  const Conversion* conversion = nullptr;
};

template <class T, class Info>
Owned<T> make_copy(const Device& device, const Info& info) {
  Owned<T> made = device.make<T>();
  made->info = info;
  made->info.pNext = nullptr;
  return made;
}

Owned<Sampler> make_sampler(const Device& device, const VkSamplerCreateInfo& info) {
  Owned<Sampler> made = make_copy<Sampler>(device, info);
  if (const auto* ycbcr =
          find_in<VkSamplerYcbcrConversionInfo>(info.pNext, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO)) {
    made->conversion = &made->keep(device.find<Conversion>(ycbcr->conversion));
  }
  return made;
}

}  // namespace

void describe_immutable_samplers(const Device& device, const VkDescriptorSetLayoutBinding& from, Object& /*owner*/,
                                 dovetail_binding_desc& binding) {
  const bool has_samplers = from.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ||
                            from.descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  if (!has_samplers || from.pImmutableSamplers == nullptr) return;
  for (const auto& handle : std::span(from.pImmutableSamplers, from.descriptorCount)) {
    const auto& sampler = device.find<Sampler>(handle);
    if (sampler.conversion == nullptr && sampler.info.unnormalizedCoordinates == VK_FALSE) continue;
    fail(DOVETAIL_ERROR_UNSUPPORTED, "binding %u has a sampler with YCbCr conversion or unnormalized coordinates",
         binding.binding);
  }
}

}  // namespace dovetail::adapter

using namespace dovetail::adapter;

dovetail_status dovetail_vk_create_ycbcr_conversion(const dovetail_vk_object* device,
                                                    const VkSamplerYcbcrConversionCreateInfo* info,
                                                    dovetail_vk_object** conversion, dovetail_error* error) {
  return create_object(device, info, conversion, error, make_copy<Conversion, VkSamplerYcbcrConversionCreateInfo>);
}

dovetail_status dovetail_vk_create_sampler(const dovetail_vk_object* device, const VkSamplerCreateInfo* info,
                                           dovetail_vk_object** sampler, dovetail_error* error) {
  return create_object(device, info, sampler, error, make_sampler);
}
