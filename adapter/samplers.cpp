#include "adapter/samplers.h"

#include <array>

#include "adapter/chain.h"

namespace dovetail::adapter {
namespace {

struct Conversion : ObjectOf<VK_OBJECT_TYPE_SAMPLER_YCBCR_CONVERSION> {
  using ObjectOf::ObjectOf;
  static constexpr const char* kName = "VkSamplerYcbcrConversion";

  dovetail_ycbcr_conversion described{};
};

struct Sampler : ObjectOf<VK_OBJECT_TYPE_SAMPLER> {
  using ObjectOf::ObjectOf;
  static constexpr const char* kName = "VkSampler";

  dovetail_sampler_data data{};
  dovetail_ycbcr_conversion conversion{};
};

template <class... Enums>
std::array<uint32_t, sizeof...(Enums)> words_of(Enums... values) {
  return {static_cast<uint32_t>(values)...};
}

Owned<Conversion> make_conversion(const Device& device, const VkSamplerYcbcrConversionCreateInfo& info) {
  if (info.forceExplicitReconstruction != VK_FALSE || info.format == VK_FORMAT_UNDEFINED) {
    fail(DOVETAIL_ERROR_UNSUPPORTED, "a YCbCr conversion cannot have an external format or explicit reconstruction");
  }
  Owned<Conversion> made = device.make<Conversion>();
  const VkComponentMapping& from = info.components;
  made->described =
      std::bit_cast<dovetail_ycbcr_conversion>(words_of(info.format, info.ycbcrModel, info.ycbcrRange, from.r, from.g,
                                                        from.b, from.a, info.xChromaOffset, info.yChromaOffset));
  return made;
}

std::array<uint32_t, 4> border_of(const VkSamplerCreateInfo& info) {
  constexpr auto kOne = std::bit_cast<uint32_t>(1.0F);
  switch (info.borderColor) {
    case VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK: return {0, 0, 0, kOne};
    case VK_BORDER_COLOR_INT_OPAQUE_BLACK: return {0, 0, 0, 1};
    case VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE: return {kOne, kOne, kOne, kOne};
    case VK_BORDER_COLOR_INT_OPAQUE_WHITE: return {1, 1, 1, 1};
    case VK_BORDER_COLOR_FLOAT_CUSTOM_EXT:
    case VK_BORDER_COLOR_INT_CUSTOM_EXT: {
      const auto* custom = find_in<VkSamplerCustomBorderColorCreateInfoEXT>(
          info.pNext, VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT);
      return custom != nullptr ? std::bit_cast<std::array<uint32_t, 4>>(custom->customBorderColor)
                               : std::array<uint32_t, 4>{};
    }
    default: return {};
  }
}

Owned<Sampler> make_sampler(const Device& device, const VkSamplerCreateInfo& info) {
  Owned<Sampler> made = device.make<Sampler>();
  dovetail_sampler_data& data = made->data;
  data = {.mip_lod_bias = info.mipLodBias, .min_lod = info.minLod, .max_lod = info.maxLod};
  std::ranges::copy(words_of(info.addressModeU, info.addressModeV, info.addressModeW), data.address_modes);
  std::ranges::copy(border_of(info), data.border_color);
  if (info.compareEnable != VK_FALSE) data.compare_op = info.compareOp;
  if (info.unnormalizedCoordinates != VK_FALSE) data.flags |= DOVETAIL_SAMPLER_UNNORMALIZED;
  if (info.magFilter == VK_FILTER_LINEAR) data.flags |= DOVETAIL_SAMPLER_LINEAR_MAG;
  if (info.minFilter == VK_FILTER_LINEAR) data.flags |= DOVETAIL_SAMPLER_LINEAR_MIN;
  if (info.mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR) data.flags |= DOVETAIL_SAMPLER_LINEAR_MIP;
  if (const auto* ycbcr =
          find_in<VkSamplerYcbcrConversionInfo>(info.pNext, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO)) {
    made->conversion = device.find<Conversion>(ycbcr->conversion).described;
  }
  return made;
}

}  // namespace

const dovetail_sampling_desc* describe_sampling(const Device& device, const VkDescriptorSetLayoutBinding& binding,
                                                Object& owner) {
  const bool has_faces =
      device.desc.cube_faces != 0 && (binding.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
                                      binding.descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
  if (!has_samplers(binding) && !has_faces) return nullptr;
  dovetail_sampling_desc& sampling = owner.make_array<dovetail_sampling_desc>(1)[0];
  sampling.struct_size = sizeof sampling;
  sampling.cube_faces = has_faces ? 1 : 0;
  if (!has_samplers(binding)) return &sampling;
  if (binding.pImmutableSamplers == nullptr) {
    sampling.supplies_data = sampling.may_be_unnormalized = device.desc.no_sampler_data != 0 ? 0 : 1;
    return &sampling;
  }
  const std::span data = owner.make_array<dovetail_sampler_data>(binding.descriptorCount);
  const std::span conversions = owner.make_array<dovetail_ycbcr_conversion>(binding.descriptorCount);
  for (size_t i = 0; i < data.size(); ++i) {
    const auto& sampler = device.find<Sampler>(binding.pImmutableSamplers[i]);
    data[i] = sampler.data;
    conversions[i] = sampler.conversion;
    if (sampler.conversion.format != 0) sampling.conversions = conversions.data();
  }
  sampling.immutable_samplers = data.data();
  return &sampling;
}

}  // namespace dovetail::adapter

using namespace dovetail::adapter;

dovetail_status dovetail_vk_create_ycbcr_conversion(const dovetail_vk_object* device,
                                                    const VkSamplerYcbcrConversionCreateInfo* info,
                                                    dovetail_vk_object** conversion, dovetail_error* error) {
  return create_object(device, info, conversion, error, make_conversion);
}

dovetail_status dovetail_vk_create_sampler(const dovetail_vk_object* device, const VkSamplerCreateInfo* info,
                                           dovetail_vk_object** sampler, dovetail_error* error) {
  return create_object(device, info, sampler, error, make_sampler);
}

const dovetail_sampler_data* dovetail_vk_sampler_data(const dovetail_vk_object* sampler) {
  return sampler->type == Sampler::kType ? &as<Sampler>(sampler).data : nullptr;
}
