// Draws and dispatches. Each gets its viewports and runtime data, and says on standard output whose shaders it runs: a
// test would pass with its own too.
#include <algorithm>
#include <array>
#include <cstdio>

#include "tests/piglit/judge.h"

namespace judge {
namespace {

struct Recording {
  std::array<VkPipeline, 2> pipelines{};  // By VkPipelineBindPoint.
  std::vector<VkViewport> viewports;
  bool viewports_have_count = false;
};

// Zink records a command buffer on one thread at a time, but not always the same one.
Recording& recording_of(VkCommandBuffer commands) {
  static std::mutex mutex;
  static auto& all = *new std::map<VkCommandBuffer, Recording>;
  const std::lock_guard lock(mutex);
  return all[commands];
}

void announce(const Known& pipeline, bool lacks_arguments) {
  const std::string problem =
      pipeline.problem.empty() && lacks_arguments ? "an indirect command needs runtime data" : pipeline.problem;
  std::printf("\njudge: %s\n", problem.empty() ? "substituted" : problem.c_str());
  std::fflush(stdout);
}

template <class Data>
void push_runtime_data(VkCommandBuffer commands, const Known& pipeline, const Data& data) {
  lavapipe.CmdPushConstants(commands, pipeline.layout, kAllPushConstants.stageFlags, kRuntimeDataOffset, sizeof data,
                            &data);
}

// D3D12's viewport is Vulkan's with a negative height. Reversed depths would need another variant, so those stay.
void use_d3d12_viewports(const Known& pipeline, std::vector<VkViewport>& viewports,
                         dovetail_graphics_runtime_data& data) {
  const dovetail_vk_state state{.struct_size = sizeof state,
                                .viewports = viewports.data(),
                                .viewport_count = static_cast<uint32_t>(viewports.size())};
  dovetail_vk_fill_runtime_data(pipeline.object.get(), &state, &data);
  std::array<VkViewport, DOVETAIL_VK_MAX_VIEWPORTS> d3d12{};
  const uint32_t count = dovetail_vk_get_viewports(pipeline.object.get(), &state, d3d12.data());
  for (uint32_t i = 0; i < count; ++i) {
    viewports[i].y = d3d12[i].y + d3d12[i].height;
    viewports[i].height = -d3d12[i].height;
  }
}

void before_draw(VkCommandBuffer commands, dovetail_graphics_runtime_data data, bool is_indirect) {
  constexpr uint32_t kWordsOfTheDraw = 0b10011;
  const Recording& recording = recording_of(commands);
  const Known pipeline = known(recording.pipelines[VK_PIPELINE_BIND_POINT_GRAPHICS]);
  announce(pipeline, is_indirect && (pipeline.runtime_words & kWordsOfTheDraw) != 0);
  std::vector<VkViewport> viewports = recording.viewports;
  if (pipeline.problem.empty()) {
    use_d3d12_viewports(pipeline, viewports, data);
    push_runtime_data(commands, pipeline, data);
  }
  if (recording.viewports_have_count) {
    lavapipe.CmdSetViewportWithCount(commands, viewports.size(), viewports.data());
  } else if (!viewports.empty()) {
    lavapipe.CmdSetViewport(commands, 0, viewports.size(), viewports.data());
  }
}

void before_dispatch(VkCommandBuffer commands, const dovetail_compute_runtime_data& data, bool is_indirect) {
  const Known pipeline = known(recording_of(commands).pipelines[VK_PIPELINE_BIND_POINT_COMPUTE]);
  announce(pipeline, is_indirect && pipeline.runtime_words != 0);
  push_runtime_data(commands, pipeline, data);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)

void CmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
  recording_of(commands).pipelines.at(point) = pipeline;
  lavapipe.CmdBindPipeline(commands, point, pipeline);
}

void CmdPushConstants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags /*stages*/, uint32_t offset,
                      uint32_t size, const void* values) {
  lavapipe.CmdPushConstants(commands, layout, kAllPushConstants.stageFlags, offset, size, values);
}

void CmdSetViewport(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkViewport* viewports) {
  Recording& recording = recording_of(commands);
  recording.viewports.resize(first + count);
  std::copy_n(viewports, count, &recording.viewports[first]);
  recording.viewports_have_count = false;
}

void CmdSetViewportWithCount(VkCommandBuffer commands, uint32_t count, const VkViewport* viewports) {
  CmdSetViewport(commands, 0, count, viewports);
  recording_of(commands).viewports_have_count = true;
}

void CmdDraw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
             uint32_t first_instance) {
  before_draw(commands, {first_vertex, first_instance}, false);
  lavapipe.CmdDraw(commands, vertices, instances, first_vertex, first_instance);
}

void CmdDrawIndexed(VkCommandBuffer commands, uint32_t indices, uint32_t instances, uint32_t first_index,
                    int32_t vertex_offset, uint32_t first_instance) {
  before_draw(commands, {static_cast<uint32_t>(vertex_offset), first_instance}, false);
  lavapipe.CmdDrawIndexed(commands, indices, instances, first_index, vertex_offset, first_instance);
}

void CmdDrawIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count, uint32_t stride) {
  before_draw(commands, {}, true);
  lavapipe.CmdDrawIndirect(commands, buffer, offset, count, stride);
}

void CmdDrawIndexedIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                            uint32_t stride) {
  before_draw(commands, {}, true);
  lavapipe.CmdDrawIndexedIndirect(commands, buffer, offset, count, stride);
}

void CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  before_dispatch(commands, {{x, y, z}}, false);
  lavapipe.CmdDispatch(commands, x, y, z);
}

void CmdDispatchIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
  before_dispatch(commands, {}, true);
  lavapipe.CmdDispatchIndirect(commands, buffer, offset);
}

// NOLINTEND(readability-identifier-naming)

}  // namespace judge
