// At a draw: the variant for dynamic state, the viewports and the runtime data.
#include <future>

#include "tests/adapter/fixture.h"

namespace dovetail::test {
namespace {

using AdapterDraw = Adapter;

TEST_F(AdapterDraw, IgnoresStateThatIsNotDynamic) {
  const VkObject pipeline = create(info);
  set.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  set.depth_negative_one_to_one = VK_TRUE;
  EXPECT_EQ(variant_of(pipeline, &set).index, 0U);
}

TEST_F(AdapterDraw, MakesEachVariantOnce) {
  make_dynamic({VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT});
  const VkObject pipeline = create(info);
  for (const VkBool32 range : {VK_TRUE, VK_FALSE, VK_TRUE}) {
    set.depth_negative_one_to_one = range;
    const dovetail_vk_variant& variant = variant_of(pipeline, &set);
    EXPECT_EQ(variant.index, range);
    EXPECT_TRUE(code_of(*variant.pipeline) == code_with([&](auto& state) { state.depth_minus_one_to_one = range; }));
  }
}

TEST_F(AdapterDraw, MakesNoVariantForStateThatTheShadersDoNotSee) {
  make_dynamic({VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_POLYGON_MODE_EXT});
  const VkObject pipeline = create(info);
  set.cull_mode = VK_CULL_MODE_BACK_BIT;
  EXPECT_EQ(variant_of(pipeline, &set).index, 0U);
  set.polygon_mode = VK_POLYGON_MODE_POINT;
  EXPECT_EQ(variant_of(pipeline, &set).index, 1U);
  set.cull_mode = VK_CULL_MODE_FRONT_BIT;
  EXPECT_EQ(variant_of(pipeline, &set).index, 2U);
}

TEST_F(AdapterDraw, FetchesInPiecesFromAnUnalignedBuffer) {
  attributes[1].format = VK_FORMAT_R8G8B8A8_UNORM;
  const VkObject pipeline = create(info);
  set.unaligned_bindings = 4;
  EXPECT_EQ(variant_of(pipeline, &set).index, 0U);
  set.unaligned_bindings = 2;
  EXPECT_GT(variant_of(pipeline, &set).pipeline->input_element_count, 2U);
}

TEST_F(AdapterDraw, CapturesExpandedPointsInADrawOfTheirOwn) {
  stages.clear();
  add_stage(VK_SHADER_STAGE_VERTEX_BIT, compile_glsl(ir::Stage::Vertex, R"(
    layout(location = 0) in vec4 position;
    layout(location = 0, xfb_offset = 0) out vec4 captured;
    void main() { gl_Position = captured = position; gl_PointSize = 4; })"));
  assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  device_desc.can_capture_apart = 1;
  device = adapt(dovetail_vk_create_device, &device_desc);
  const VkObject pipeline = create(info);
  const dovetail_vk_variant& variant = variant_of(pipeline);
  EXPECT_EQ(variant.pipeline->points_expanded, 1U);
  EXPECT_EQ(variant.capture != nullptr, variant.pipeline->captures_apart != 0);
  EXPECT_EQ((variant.capture != nullptr ? *variant.capture : variant).pipeline->stream_output_count, 1U);
}

TEST_F(AdapterDraw, OutlivesAllThatThePipelineWasMadeFrom) {
  make_dynamic({VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY});
  const VkObject pipeline = create(info);
  modules.clear();
  sets.clear();
  layout = device = nullptr;
  set.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  EXPECT_EQ(variant_of(pipeline, &set).pipeline->points_expanded, 1U);
}

TEST_F(AdapterDraw, FollowsDynamicVertexInput) {
  make_dynamic({VK_DYNAMIC_STATE_VERTEX_INPUT_EXT});
  const VkObject pipeline = create(info);
  const VkVertexInputBindingDescription2EXT binding{
      .binding = 2, .inputRate = VK_VERTEX_INPUT_RATE_INSTANCE, .divisor = 5};
  const VkVertexInputAttributeDescription2EXT attribute{.binding = 2, .format = VK_FORMAT_R8G8_USCALED, .offset = 8};
  set.vertex_bindings = &binding;
  set.vertex_attributes = &attribute;
  set.vertex_binding_count = set.vertex_attribute_count = 1;
  const dovetail_input_element& element = variant_of(pipeline, &set).input_elements[0];
  EXPECT_EQ(element.format, dovetail_vertex_fetch_format(VK_FORMAT_R8G8_UINT));
  EXPECT_EQ(element.input_slot, 2U);
  EXPECT_EQ(element.byte_offset, 8U);
  EXPECT_EQ(element.instance_step_rate, 5U);
}

TEST_F(AdapterDraw, FlipsADynamicViewportByRuntimeData) {
  make_dynamic({VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT});
  const VkObject pipeline = create(info);
  const VkViewport two[] = {{1, 40, 64, -32, 0, 1}, {0, 0, 8, 8, 0, 1}};
  set.viewports = two;
  set.viewport_count = 2;
  EXPECT_EQ(variant_of(pipeline, &set).index, 0U);
  dovetail_graphics_runtime_data data{.first_vertex = 7};
  dovetail_vk_fill_runtime_data(pipeline.get(), &set, &data);
  EXPECT_EQ(data.flip_mask, 2U);
  EXPECT_EQ(data.first_vertex, 7U);
  EXPECT_THAT((std::array{data.viewport_x, data.viewport_y, data.viewport_width, data.viewport_height}),
              ::testing::ElementsAre(1, 8, 64, 32));
}

TEST_F(AdapterDraw, KeepsThePipelinesCountOfDynamicViewports) {
  make_dynamic({VK_DYNAMIC_STATE_VIEWPORT});
  viewports.viewportCount = 2;
  const VkObject pipeline = create(info);
  const VkViewport three[] = {{0, 8, 8, -8, 0, 1}, {0, 0, 8, 8, 0, 1}, {0, 0, 8, 8, 1, 0}};
  set.viewports = three;
  for (const uint32_t left_over : {0U, 1U, 3U}) {
    set.viewport_count = left_over;
    VkViewport for_d3d12[DOVETAIL_VK_MAX_VIEWPORTS];
    EXPECT_EQ(dovetail_vk_get_viewports(pipeline.get(), &set, for_d3d12), 2U);
    dovetail_graphics_runtime_data data{};
    dovetail_vk_fill_runtime_data(pipeline.get(), &set, &data);
    EXPECT_EQ(data.flip_mask, 2U);
  }
  set.viewports = nullptr;
  EXPECT_EQ(variant_of(pipeline, &set).index, 0U);
}

TEST_F(AdapterDraw, ReversesDynamicDepthsInAVariant) {
  make_dynamic({VK_DYNAMIC_STATE_VIEWPORT});
  const VkObject pipeline = create(info);
  viewport = {0, 0, 8, 8, 0.75F, 0.25F};
  EXPECT_EQ(variant_of(pipeline, &set).index, 1U);
  VkViewport for_d3d12[DOVETAIL_VK_MAX_VIEWPORTS];
  ASSERT_EQ(dovetail_vk_get_viewports(pipeline.get(), &set, for_d3d12), 1U);
  EXPECT_EQ(for_d3d12[0].minDepth, 0.25F);
  EXPECT_EQ(for_d3d12[0].maxDepth, 0.75F);
}

TEST_F(AdapterDraw, GivesThreadsTheSameVariant) {
  make_dynamic({VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY});
  const VkObject pipeline = create(info);
  set.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  std::array<std::future<const dovetail_vk_variant*>, 4> threads;
  for (auto& thread : threads) thread = std::async(std::launch::async, [&] { return &variant_of(pipeline, &set); });
  for (auto& thread : threads) EXPECT_EQ(thread.get()->index, 1U);
}

}  // namespace
}  // namespace dovetail::test
