// The reference side of YCbCr conversion: one multi-planar image, made of the scene's resource for each plane.
#include "tests/d3dcheck/vulkan_device.h"

namespace d3dcheck {

void Vulkan::join_planes(std::span<const Resource> planes, std::span<VulkanResource> made) const {
  const Ycbcr& given = *planes[0].sampling.ycbcr;
  const VkFormat format = planes.size() == 2 ? VK_FORMAT_G8_B8R8_2PLANE_420_UNORM : VK_FORMAT_G8_B8_R8_3PLANE_420_UNORM;
  const auto chroma_offset = [](uint32_t number) { return static_cast<VkChromaLocation>(number); };
  const VkSamplerYcbcrConversionCreateInfo conversion{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO,
      .format = format,
      .ycbcrModel = static_cast<VkSamplerYcbcrModelConversion>(given.model),
      .ycbcrRange = static_cast<VkSamplerYcbcrRange>(given.range),
      .components = {.r = given.swaps_chroma ? VK_COMPONENT_SWIZZLE_B : VK_COMPONENT_SWIZZLE_IDENTITY,
                     .b = given.swaps_chroma ? VK_COMPONENT_SWIZZLE_R : VK_COMPONENT_SWIZZLE_IDENTITY},
      .xChromaOffset = chroma_offset(given.x_offset),
      .yChromaOffset = chroma_offset(given.y_offset),
      .chromaFilter = VK_FILTER_LINEAR};
  VkSamplerYcbcrConversionInfo converted{VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO};
  VK_CHECK(vkCreateSamplerYcbcrConversion(device, &conversion, nullptr, &converted.conversion));

  Format planar = *planes[0].image.format;
  planar.vulkan = format;
  Resource whole = planes[0];
  whole.image.format = &planar;
  VkImage joined = image(whole, 1);
  for (uint32_t plane = 0; plane < planes.size(); ++plane) {
    const Subresource& part = planes[plane].subresources.front();
    const VkBufferImageCopy copy{0,  kRowBytes / planes[plane].image.format->bytes,
                                 0,  {VkImageAspectFlags{VK_IMAGE_ASPECT_PLANE_0_BIT} << plane, 0, 0, 1},
                                 {}, {part.width, part.height, 1}};
    vkCmdCopyBufferToImage(commands, made[plane].buffer.handle, joined, kLayout, 1, &copy);
  }
  made[0].sampler = sampler(whole, &converted);
  made[0].converted_view = view(whole, joined, whole.image, &converted);
}

}  // namespace d3dcheck
