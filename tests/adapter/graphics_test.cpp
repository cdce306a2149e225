// Each piece of a VkGraphicsPipelineCreateInfo gives the code that dovetail.h gives for the state that it means.
#include "adapter/newer_vulkan.h"
#include "tests/adapter/fixture.h"

namespace dovetail::test {
namespace {

using State = dovetail_pipeline_state;

class AdapterGraphics : public Adapter {
 protected:
  // It also checks that the change matters.
  template <class Change>
  void expect_state(Change change) {
    const std::string code = code_of(translated());
    EXPECT_TRUE(code == code_with(change));
    EXPECT_FALSE(code == code_with([](State&) {}));
  }

  void expect_no_change() {
    EXPECT_TRUE(code_of(translated()) == code_with([](State&) {}));
  }
};

TEST_F(AdapterGraphics, FlipsAnOrdinaryViewport) { expect_no_change(); }

TEST_F(AdapterGraphics, LeavesAViewportOfNegativeHeight) {
  viewport.height = -32;
  expect_state([](State& state) { state.flip_y = 0; });
}

TEST_F(AdapterGraphics, FlipsReversedDepths) {
  std::swap(viewport.minDepth, viewport.maxDepth);
  expect_state([](State& state) { state.flip_z = 1; });
}

TEST_F(AdapterGraphics, ReadsTheDepthRange) {
  const VkPipelineViewportDepthClipControlCreateInfoEXT range{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT, nullptr, VK_TRUE};
  viewports.pNext = &range;
  expect_state([](State& state) { state.depth_minus_one_to_one = 1; });
}

TEST_F(AdapterGraphics, ExpandsLargePoints) {
  assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  EXPECT_EQ(translated().points_expanded, 1U);
}

TEST_F(AdapterGraphics, CullsTheCornersOfPointPolygons) {
  raster = {
      .polygonMode = VK_POLYGON_MODE_POINT, .cullMode = VK_CULL_MODE_BACK_BIT, .frontFace = VK_FRONT_FACE_CLOCKWISE};
  expect_state([](State& state) {
    state.point_polygon_mode = state.front_face = 1;
    state.cull_mode = VK_CULL_MODE_BACK_BIT;
  });
}

TEST_F(AdapterGraphics, BiasesThoseCornersForTheDepthFormat) {
  raster = {.polygonMode = VK_POLYGON_MODE_POINT, .depthBiasEnable = VK_TRUE, .depthBiasConstantFactor = 2};
  rendering.depthAttachmentFormat = VK_FORMAT_D16_UNORM;
  const std::string shallow = code_of(translated());
  rendering.depthAttachmentFormat = VK_FORMAT_D24_UNORM_S8_UINT;
  EXPECT_FALSE(code_of(translated()) == shallow);
  raster.depthBiasConstantFactor = 512;
  EXPECT_TRUE(code_of(translated()) == shallow);
}

TEST_F(AdapterGraphics, BiasesThoseCornersInTheUnitsAskedFor) {
  raster = {.polygonMode = VK_POLYGON_MODE_POINT, .depthBiasEnable = VK_TRUE, .depthBiasConstantFactor = 2};
  rendering.depthAttachmentFormat = VK_FORMAT_D24_UNORM_S8_UINT;
  const std::string two_steps = code_of(translated());
  adapter::DepthBiasRepresentation units{adapter::kDepthBiasRepresentationType, nullptr, adapter::kBiasInUnormSteps};
  raster.pNext = &units;
  rendering.depthAttachmentFormat = VK_FORMAT_D32_SFLOAT;
  EXPECT_TRUE(code_of(translated()) == two_steps);
  units.representation = adapter::kBiasIsDepth;
  raster.depthBiasConstantFactor = 0x1p-23F;
  EXPECT_TRUE(code_of(translated()) == two_steps);

  make_dynamic({VK_DYNAMIC_STATE_DEPTH_BIAS});
  set.depth_bias_constant_factor = 2;
  set.depth_bias_representation = adapter::kBiasInUnormSteps;
  EXPECT_TRUE(code_of(*variant_of(create(info), &set).pipeline) == two_steps);
}

TEST_F(AdapterGraphics, SetsAlphaToOne) {
  multisample.alphaToOneEnable = VK_TRUE;
  expect_state([](State& state) { state.alpha_to_one = 1; });
}

TEST_F(AdapterGraphics, AddsAStageForTheLastProvokingVertex) {
  stages.pop_back();
  add_stage(VK_SHADER_STAGE_FRAGMENT_BIT, compile_glsl(ir::Stage::Fragment, R"(
    layout(location = 0) flat in vec4 tint;
    layout(location = 0) out vec4 colour;
    void main() { colour = tint; })"));
  EXPECT_EQ(translated().shader_count, 2U);
  const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT last{
      VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT, nullptr,
      VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT};
  raster.pNext = &last;
  EXPECT_EQ(translated().shader_count, 3U);
}

TEST_F(AdapterGraphics, DropsMaskedComponents) {
  blends[1].colorWriteMask = 0;
  expect_state([](State& state) { state.masked_components[1] = 15; });
}

TEST_F(AdapterGraphics, KeepsComponentsWhoseMaskIsDynamic) {
  blends[1].colorWriteMask = 0;
  make_dynamic({VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT});
  expect_no_change();
}

TEST_F(AdapterGraphics, DropsATargetWhoseWritesAreOff) {
  const VkBool32 enables[] = {VK_TRUE, VK_FALSE};
  const VkPipelineColorWriteCreateInfoEXT writes{VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT, nullptr, 2,
                                                 enables};
  blend.pNext = &writes;
  expect_state([](State& state) { state.masked_components[1] = 15; });
}

TEST_F(AdapterGraphics, MasksByLocationAndNotByAttachment) {
  const uint32_t swapped[] = {1, 0};
  const adapter::AttachmentLocations locations{adapter::kAttachmentLocationsType, nullptr, 2, swapped};
  rendering.pNext = &locations;
  formats[0] = VK_FORMAT_UNDEFINED;
  expect_state([](State& state) { state.masked_components[1] = 15; });
}

TEST_F(AdapterGraphics, TakesAttachmentsAndViewsFromTheSubpass) {
  const VkAttachmentReference colours[] = {{0}, {VK_ATTACHMENT_UNUSED}};
  const VkSubpassDescription subpasses[] = {{}, {.colorAttachmentCount = 2, .pColorAttachments = colours}};
  const uint32_t masks[] = {1, 6};
  const VkRenderPassMultiviewCreateInfo views{VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, nullptr, 2, masks};
  const VkRenderPassCreateInfo given{.pNext = &views, .subpassCount = 2, .pSubpasses = subpasses};
  device_desc.draw_each_view = 1;
  device = adapt(dovetail_vk_create_device, &device_desc);
  const VkObject pass = adapt(dovetail_vk_create_render_pass, device.get(), &given);
  info.renderPass = handle_of<VkRenderPass>(pass);
  info.subpass = 1;
  dangle(rendering.pColorAttachmentFormats);
  expect_state([](State& state) {
    state.masked_components[1] = 15;
    state.view_mask = 6;
    state.view_index_from_runtime_data = 1;
  });
}

TEST_F(AdapterGraphics, ShadesEachSampleOnlyIfMoreThanOneIsAskedFor) {
  multisample.sampleShadingEnable = VK_TRUE;
  multisample.minSampleShading = 0.25F;
  expect_no_change();
  multisample.minSampleShading = 0.3F;
  expect_state([](State& state) { state.sample_shading = 1; });
}

TEST_F(AdapterGraphics, FindsASecondSourceOnlyWhereBlendingIsOn) {
  stages.pop_back();
  add_stage(VK_SHADER_STAGE_FRAGMENT_BIT, compile_glsl(ir::Stage::Fragment, R"(
    layout(set = 1, binding = 0) uniform Light { vec4 light; };
    layout(location = 0, index = 1) out vec4 second;
    layout(location = 1) out vec4 other;
    void main() { second = light; other = vec4(1); })"));
  blends[0].dstAlphaBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA;
  EXPECT_EQ(translated().resource_count, 0U);
  blends[0].blendEnable = VK_TRUE;
  EXPECT_EQ(translated().resource_count, 1U);
}

TEST_F(AdapterGraphics, TakesNoFragmentShaderAsDepthOnly) {
  info.stageCount = 1;
  EXPECT_EQ(translated().input_element_count, 1U);
}

TEST_F(AdapterGraphics, PutsDivisorsInTheInputElements) {
  const VkVertexInputBindingDivisorDescriptionEXT divisor{1, 3};
  const VkPipelineVertexInputDivisorStateCreateInfoEXT divisors{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT, nullptr, 1, &divisor};
  vertex_input.pNext = &divisors;
  const VkObject pipeline = create(info);
  EXPECT_EQ(variant_of(pipeline).input_elements[0].instance_step_rate, 0U);
  EXPECT_EQ(variant_of(pipeline).input_elements[1].instance_step_rate, 3U);
}

TEST_F(AdapterGraphics, SpecializesAndTakesCodeFromTheChain) {
  const Spirv& spirv = adapter_vertex_shader();
  const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, spirv.size() * 4,
                                      spirv.data()};
  const float size = 1;
  const VkSpecializationMapEntry entry{0, 0, sizeof size};
  const VkSpecializationInfo specialization{1, &entry, sizeof size, &size};
  stages[0] = {
      .pNext = &code, .stage = VK_SHADER_STAGE_VERTEX_BIT, .pName = "main", .pSpecializationInfo = &specialization};
  assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  EXPECT_EQ(translated().points_expanded, 0U);
}

TEST_F(AdapterGraphics, IgnoresAllAfterTheRasteriserIfItDiscards) {
  raster.rasterizerDiscardEnable = VK_TRUE;
  dangle(info.pTessellationState);
  dangle(info.pViewportState);
  dangle(info.pMultisampleState);
  dangle(info.pDepthStencilState);
  dangle(info.pColorBlendState);
  dangle(rendering.pColorAttachmentFormats);
  EXPECT_EQ(translated().rasterization_off, 1U);
}

TEST_F(AdapterGraphics, KeepsTheRasteriserIfItsDiscardIsDynamic) {
  raster.rasterizerDiscardEnable = VK_TRUE;
  make_dynamic({VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE});
  expect_no_change();
}

TEST_F(AdapterGraphics, IgnoresBlendingWithoutAttachments) {
  rendering.colorAttachmentCount = 0;
  dangle(info.pColorBlendState);
  EXPECT_EQ(translated().resource_count, 0U);
}

TEST_F(AdapterGraphics, IgnoresThePointersOfDynamicState) {
  make_dynamic({VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT,
                VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT});
  dangle(info.pVertexInputState);
  dangle(viewports.pViewports);
  dangle(blend.pAttachments);
  expect_state([](State& state) { state.flip_y = DOVETAIL_FLIP_DYNAMIC; });
}

TEST_F(AdapterGraphics, RefusesAnExtensionOnlyIfItIsUsed) {
  VkPipelineDiscardRectangleStateCreateInfoEXT rectangles{
      VK_STRUCTURE_TYPE_PIPELINE_DISCARD_RECTANGLE_STATE_CREATE_INFO_EXT};
  rendering.pNext = &rectangles;
  expect_no_change();
  rectangles.discardRectangleCount = 1;
  EXPECT_THAT([&] { create(info); }, fails_with("VK_EXT_discard_rectangles"));
}

TEST_F(AdapterGraphics, RefusesAdvancedBlending) {
  blends[1] = {.blendEnable = VK_TRUE, .colorBlendOp = VK_BLEND_OP_MULTIPLY_EXT};
  EXPECT_THAT([&] { create(info); }, fails_with("VK_EXT_blend_operation_advanced"));
}

TEST_F(AdapterGraphics, TakesWideFlagsInPlaceOfNarrowOnes) {
  adapter::CreateFlags2 flags{adapter::kCreateFlags2Type};
  rendering.pNext = &flags;
  info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
  expect_no_change();
  flags.flags = adapter::kPipelineDescriptorHeap;
  EXPECT_THAT([&] { create(info); }, fails_with("VK_EXT_descriptor_heap"));
}

}  // namespace
}  // namespace dovetail::test
