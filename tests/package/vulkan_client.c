/* A C99 user of the Vulkan adapter. It succeeds if a pipeline layout has a root signature. */
#include <dovetail_vulkan.h>

int main(void) {
  const dovetail_vk_device_desc desc = {.struct_size = sizeof desc};
  const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
  dovetail_vk_object* device = NULL;
  dovetail_vk_object* layout = NULL;
  const int failed = dovetail_vk_create_device(&desc, &device, NULL) ||
                     dovetail_vk_create_pipeline_layout(device, &info, &layout, NULL) ||
                     dovetail_vk_root_signature(layout)->size == 0;
  dovetail_vk_destroy(device);
  dovetail_vk_destroy(layout);
  return failed;
}
