// The reference: the scene's commands go straight to Vulkan.
#include "samples/layer/harness/harness.h"
#include "tests/d3dcheck/vulkan_device.h"

namespace harness {
namespace {

using d3dcheck::check_result;
using d3dcheck::Kind;
using d3dcheck::Resource;

class OnVulkan : public scene::Driver {
 public:
  OnVulkan() {
#define HARNESS_ASSIGN(command, function) command = ::command;
    SCENE_COMMANDS(HARNESS_ASSIGN)
#undef HARNESS_ASSIGN
    device = vulkan_.device;
    commands = vulkan_.commands;
    sampler = vulkan_.create({.kind = Kind::Sampler}).sampler;

    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, scene::kPoolSize},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, scene::kPoolSize},
                                          {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, scene::kPoolSize},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, scene::kPoolSize}};
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = scene::kPoolSize,
                                          .poolSizeCount = std::size(sizes),
                                          .pPoolSizes = sizes};
    VK_CHECK(vkCreateDescriptorPool(device, &info, nullptr, &pool));
  }

  VkBuffer buffer(scene::BufferUse /*use*/, const scene::Words& contents) override {
    return vulkan_.buffer(contents).handle;
  }

  VkImageView texture(const char* format, uint32_t size, const scene::Words& texels) override {
    Resource image = describe_image(Kind::Texture, format, size, size);
    image.words = texels;
    return view(image, vulkan_.create(image));
  }

  VkImageView storage_image(const char* format, uint32_t size) override {
    const Resource image = describe_image(Kind::StorageImage, format, size, size);
    return view(image, vulkan_.create(image));
  }

  void finish_writing(VkImageView /*image*/) override { vulkan_.barrier(); }

  void begin_rendering() override {
    const Resource depth_target = describe_target(Kind::DepthTarget);
    colour_ = vulkan_.create(colour_target_);
    const VkRenderingAttachmentInfo colour{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = view(colour_target_, colour_),
                                           .imageLayout = d3dcheck::kLayout,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE};
    const VkRenderingAttachmentInfo depth{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                          .imageView = view(depth_target, vulkan_.create(depth_target)),
                                          .imageLayout = d3dcheck::kLayout,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .clearValue = {.depthStencil = {1, 0}}};
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{0, 0}, {scene::kWidth, scene::kHeight}},
                               .layerCount = 1,
                               .colorAttachmentCount = 1,
                               .pColorAttachments = &colour,
                               .pDepthAttachment = &depth};
    vkCmdBeginRendering(commands, &info);
  }

  scene::Words finish() override {
    vkCmdEndRendering(commands);
    vulkan_.barrier();
    vulkan_.read_back(colour_target_, colour_);
    vulkan_.finish();
    return {colour_.buffer.words, colour_.buffer.words + colour_target_.words.size()};
  }

 private:
  VkImageView view(const Resource& image, const d3dcheck::VulkanResource& made) const {
    vulkan_.barrier();  // After the copy that filled it.
    return vulkan_.view(image, made.image, image.image);
  }

  d3dcheck::Vulkan vulkan_;
  Resource colour_target_ = describe_target(Kind::ColourTarget);
  d3dcheck::VulkanResource colour_;
};

}  // namespace

std::unique_ptr<scene::Driver> open_vulkan() { return std::make_unique<OnVulkan>(); }

}  // namespace harness
