// Layouts, compute pipelines, pipeline libraries and shader objects, and the memory of them all.
#include <cstdlib>
#include <dovetail.hpp>

#include "adapter/newer_vulkan.h"
#include "tests/adapter/fixture.h"

namespace dovetail::test {
namespace {

class AdapterObjects : public Adapter {
 protected:
  // Only the pointers of its part are valid.
  VkObject library(VkGraphicsPipelineLibraryFlagsEXT part, const VkObject& own_layout) {
    const VkGraphicsPipelineLibraryCreateInfoEXT parts{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
                                                       &rendering, part};
    VkGraphicsPipelineCreateInfo given = info;
    given.pNext = &parts;
    given.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    given.layout = handle_of<VkPipelineLayout>(own_layout);
    if (part != 1) dangle(given.pVertexInputState), dangle(given.pInputAssemblyState);
    if (part != 2) dangle(given.pRasterizationState), dangle(given.pViewportState);
    if (part != 2 && part != 4) dangle(given.pStages);
    if (part < 4) dangle(given.pMultisampleState);
    if (part != 8) dangle(given.pColorBlendState);
    return create(given);
  }

  VkObject link(const std::vector<VkObject>& libraries) const {
    std::vector<VkPipeline> handles(libraries.size());
    std::ranges::transform(libraries, handles.begin(), handle_of<VkPipeline>);
    const VkPipelineLibraryCreateInfoKHR list{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, nullptr,
                                              static_cast<uint32_t>(handles.size()), handles.data()};
    VkGraphicsPipelineCreateInfo given{.pNext = &list, .stageCount = 1};
    dangle(given.pStages);
    dangle(given.pRasterizationState);
    return create(given);
  }

  VkObject link_all_parts() {
    return link({library(8, {}), library(4, pipeline_layout({{}, sets[1]})), library(1, {}),
                 library(2, pipeline_layout({sets[0]}))});
  }

  VkObject shader(VkShaderStageFlagBits stage, const Spirv& code, uint32_t flags = 0) const {
    const VkDescriptorSetLayout handles[] = {handle_of<VkDescriptorSetLayout>(sets[0]),
                                             handle_of<VkDescriptorSetLayout>(sets[1])};
    const adapter::ShaderCreateInfo given{.flags = flags,
                                          .stage = stage,
                                          .code_type = adapter::kShaderCodeIsSpirv,
                                          .code_size = code.size() * 4,
                                          .code = code.data(),
                                          .name = "main",
                                          .set_layout_count = 2,
                                          .set_layouts = handles};
    return adapt(dovetail_vk_create_shader, device.get(), reinterpret_cast<const VkShaderCreateInfoEXT*>(&given));
  }
};

TEST_F(AdapterObjects, LeavesOutEmptyBindingsAndUnboundsVariableOnes) {
  const VkDescriptorBindingFlags flags[] = {0, VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT};
  const VkDescriptorSetLayoutBindingFlagsCreateInfo chain{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, 2, flags};
  VkDescriptorSetLayoutBinding images{3, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 500, VK_SHADER_STAGE_ALL};
  dangle(images.pImmutableSamplers);
  const VkObject made = set_layout({{0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 0}, images}, &chain);
  const auto find = [&](uint32_t binding) {
    return dovetail_find_root_binding(dovetail_vk_root_signature(made.get()), DOVETAIL_ORIGIN_DESCRIPTOR, 0, binding,
                                      DOVETAIL_CLASS_SRV);
  };
  EXPECT_EQ(find(0), nullptr);
  EXPECT_EQ(find(3)->count, DOVETAIL_UNBOUNDED);
}

TEST_F(AdapterObjects, GivesASamplersDataAPlaceBesideIt) {
  const VkSamplerCreateInfo given{.magFilter = VK_FILTER_LINEAR,
                                  .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                                  .borderColor = VK_BORDER_COLOR_INT_OPAQUE_BLACK,
                                  .unnormalizedCoordinates = VK_TRUE};
  const VkObject sampler = adapt(dovetail_vk_create_sampler, device.get(), &given);
  const dovetail_sampler_data& data = *dovetail_vk_sampler_data(sampler.get());
  EXPECT_THAT(data.address_modes, ::testing::ElementsAre(0, 3, 0));
  EXPECT_THAT(data.border_color, ::testing::ElementsAre(0, 0, 0, 1));
  EXPECT_EQ(data.flags, uint32_t{DOVETAIL_SAMPLER_UNNORMALIZED | DOVETAIL_SAMPLER_LINEAR_MAG});
  const VkObject made = set_layout({{0, VK_DESCRIPTOR_TYPE_SAMPLER, 2}});
  EXPECT_NE(dovetail_find_root_binding(dovetail_vk_root_signature(made.get()), DOVETAIL_ORIGIN_DESCRIPTOR, 0, 0,
                                       DOVETAIL_CLASS_CBV),
            nullptr);
}

TEST_F(AdapterObjects, GivesEachPlaneOfAnImmutableSamplersFormatAView) {
  const VkSamplerYcbcrConversionCreateInfo planar{.format = VK_FORMAT_G8_B8_R8_3PLANE_420_UNORM};
  const VkObject conversion = adapt(dovetail_vk_create_ycbcr_conversion, device.get(), &planar);
  const VkSamplerYcbcrConversionInfo chain{VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO, nullptr,
                                           handle_of<VkSamplerYcbcrConversion>(conversion)};
  const VkSamplerCreateInfo given{.pNext = &chain};
  const VkObject sampler = adapt(dovetail_vk_create_sampler, device.get(), &given);
  const VkSampler handles[] = {handle_of<VkSampler>(sampler)};
  const VkObject made = set_layout({{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL, handles}});
  EXPECT_EQ(dovetail_find_root_binding(dovetail_vk_root_signature(made.get()), DOVETAIL_ORIGIN_DESCRIPTOR, 0, 0,
                                       DOVETAIL_CLASS_SRV)
                ->count,
            3U);
}

TEST_F(AdapterObjects, CoversEveryPushConstantRange) {
  const VkPushConstantRange ranges[] = {{VK_SHADER_STAGE_FRAGMENT_BIT, 32, 8}, {VK_SHADER_STAGE_VERTEX_BIT, 0, 16}};
  const VkPipelineLayoutCreateInfo given{.pushConstantRangeCount = 2, .pPushConstantRanges = ranges};
  const VkObject made = adapt(dovetail_vk_create_pipeline_layout, device.get(), &given);
  const dovetail_root_signature* root = dovetail_vk_root_signature(made.get());
  const auto* push = dovetail_find_root_binding(root, DOVETAIL_ORIGIN_PUSH_CONSTANTS, 0, 0, DOVETAIL_CLASS_CBV);
  EXPECT_EQ(root->parameters[push->parameter].size, 10U);
  EXPECT_EQ(push->stages, uint32_t{DOVETAIL_STAGE_VERTEX | DOVETAIL_STAGE_FRAGMENT});
}

TEST_F(AdapterObjects, RefusesAnObjectOfAnotherType) {
  info.layout = handle_of<VkPipelineLayout>(sets[0]);
  EXPECT_THAT([&] { create(info); }, fails_with("VkPipelineLayout"));
}

TEST_F(AdapterObjects, AddsTheDispatchBase) {
  add_stage(VK_SHADER_STAGE_COMPUTE_BIT, compile_glsl(ir::Stage::Compute, R"(
    layout(binding = 0) buffer Out { uint group; };
    void main() { group = gl_WorkGroupID.x; })"));
  layout = pipeline_layout({set_layout({{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}})});
  for (const VkPipelineCreateFlags flags : {0U, uint32_t{VK_PIPELINE_CREATE_DISPATCH_BASE_BIT}}) {
    const VkComputePipelineCreateInfo given{
        .flags = flags, .stage = stages.back(), .layout = handle_of<VkPipelineLayout>(layout)};
    const VkObject pipeline = adapt(dovetail_vk_create_compute_pipeline, device.get(), nullptr, &given);
    EXPECT_EQ(variant_of(pipeline).pipeline->runtime_data_words != 0, flags != 0);
  }
}

TEST_F(AdapterObjects, RequiresTheDevicesSizeForFullSubgroups) {
  device_desc.device.subgroup_size = 64;
  device = adapt(dovetail_vk_create_device, &device_desc);
  add_stage(VK_SHADER_STAGE_COMPUTE_BIT,
            compile_glsl(ir::Stage::Compute, "layout(local_size_x = 64) in; void main() {}"));
  layout = pipeline_layout({});
  const auto model_with = [&](VkPipelineShaderStageCreateFlags flags) {
    VkComputePipelineCreateInfo given{.stage = stages.back(), .layout = handle_of<VkPipelineLayout>(layout)};
    given.stage.flags = flags;
    const VkObject pipeline = adapt(dovetail_vk_create_compute_pipeline, device.get(), nullptr, &given);
    return variant_of(pipeline).pipeline->shaders[0].shader_model;
  };
  constexpr VkPipelineShaderStageCreateFlags kFull = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  EXPECT_EQ(model_with(kFull), DOVETAIL_VERSION_OF(6, 6));
  EXPECT_EQ(model_with(kFull | VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT),
            DOVETAIL_VERSION_OF(6, 0));
}

TEST_F(AdapterObjects, GivesEachSampledImageAViewOfFacesIfAsked) {
  device_desc.cube_faces = 1;
  device = adapt(dovetail_vk_create_device, &device_desc);
  const VkObject made = set_layout({{0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 3}});
  EXPECT_EQ(dovetail_vk_root_signature(made.get())->bindings[0].count, 6U);
}

TEST_F(AdapterObjects, CompilesOnlyIfAllowedTo) {
  const Cache cache = dovetail::create(dovetail_cache_desc{});
  VkGraphicsPipelineCreateInfo cached = info;
  cached.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
  dovetail_vk_object* none = nullptr;
  EXPECT_EQ(
      dovetail_vk_result(dovetail_vk_create_graphics_pipeline(device.get(), cache.get(), &cached, &none, nullptr)),
      VK_PIPELINE_COMPILE_REQUIRED);
  create(info, cache.get());
  EXPECT_NO_THROW(create(cached, cache.get()));
}

TEST_F(AdapterObjects, LinksLibrariesToWhatAWholePipelineGives) {
  blends[1].colorWriteMask = 3;
  viewport.height = -32;
  assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  make_dynamic({VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT});
  set.depth_negative_one_to_one = VK_TRUE;
  EXPECT_TRUE(code_of(*variant_of(link_all_parts(), &set).pipeline) ==
              code_of(*variant_of(create(info), &set).pipeline));
}

TEST_F(AdapterObjects, RefusesALinkThatLacksAPart) {
  EXPECT_THAT([&] { link({library(1, {}), library(2, layout)}); }, fails_with("lacks the parts"));
}

TEST_F(AdapterObjects, LinksShaderObjectsWithAllStateDynamic) {
  const VkObject fragment = shader(VK_SHADER_STAGE_FRAGMENT_BIT, adapter_fragment_shader());
  const VkObject vertex = shader(VK_SHADER_STAGE_VERTEX_BIT, adapter_vertex_shader());
  dovetail_vk_object* const bound[] = {vertex.get(), nullptr, fragment.get()};
  const VkObject pipeline = adapt(dovetail_vk_link_shaders, device.get(), &bound[0], 3U);
  set.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  EXPECT_TRUE(code_of(*variant_of(pipeline, &set).pipeline) == code_with([](auto& state) {
                state.point_topology = 1;
                state.flip_y = DOVETAIL_FLIP_DYNAMIC;
              }));
}

TEST_F(AdapterObjects, RequiresTheDevicesSizeForAShaderObjectsFullSubgroups) {
  device_desc.device.subgroup_size = 64;
  device = adapt(dovetail_vk_create_device, &device_desc);
  const Spirv code = compile_glsl(ir::Stage::Compute, "layout(local_size_x = 64) in; void main() {}");
  const auto model_with = [&](uint32_t flags) {
    const VkObject made = shader(VK_SHADER_STAGE_COMPUTE_BIT, code, flags);
    dovetail_vk_object* const bound = made.get();
    return variant_of(adapt(dovetail_vk_link_shaders, device.get(), &bound, 1U)).pipeline->shaders[0].shader_model;
  };
  EXPECT_EQ(model_with(adapter::kShaderFullSubgroups), DOVETAIL_VERSION_OF(6, 6));
  EXPECT_EQ(model_with(adapter::kShaderFullSubgroups | adapter::kShaderVaryingSubgroupSize), DOVETAIL_VERSION_OF(6, 0));
}

TEST_F(AdapterObjects, IgnoresTheLayoutOfALibraryOfLibrariesWithoutShaders) {
  const VkObject ends[] = {library(1, {}), library(8, {})};
  const VkPipeline handles[] = {handle_of<VkPipeline>(ends[0]), handle_of<VkPipeline>(ends[1])};
  const VkPipelineLibraryCreateInfoKHR list{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, nullptr, 2, handles};
  const VkObject both = create({.pNext = &list,
                                .flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
                                .layout = std::bit_cast<VkPipelineLayout>(uint64_t{16})});
  EXPECT_TRUE(code_of(*variant_of(link({both, library(2, layout), library(4, layout)})).pipeline) ==
              code_of(translated()));
}

TEST_F(AdapterObjects, LeaksNothingWhereverMemoryRunsOut) {
  struct Budget {
    int left = 0;
    int held = 0;
  } budget;
  device_desc.allocator = {&budget,
                           [](void* user, size_t bytes) -> void* {
                             auto& count = *static_cast<Budget*>(user);
                             if (count.left-- <= 0) return nullptr;
                             ++count.held;
                             return std::malloc(bytes);
                           },
                           [](void* user, void* block) {
                             --static_cast<Budget*>(user)->held;
                             std::free(block);
                           }};
  int allowed = 0;
  for (bool made = false; !made; ++allowed) {
    budget.left = allowed;
    try {
      device = adapt(dovetail_vk_create_device, &device_desc);
      made = link_all_parts() != nullptr;
    } catch (const std::runtime_error& error) {
      ASSERT_THAT(error.what(), ::testing::HasSubstr("memory"));
    }
    device = nullptr;
    ASSERT_EQ(budget.held, 0);
  }
  EXPECT_GT(allowed, 10);
}

}  // namespace
}  // namespace dovetail::test
