// The state of a graphics pipeline in Vulkan's terms: which part of a pipeline gives it, and whether it is dynamic.
#pragma once

#include <dovetail_vulkan.h>

#include <array>
#include <span>

#include "adapter/render_pass.h"

namespace dovetail::adapter {

// The parts of VK_EXT_graphics_pipeline_library. A pipeline that is made whole gives all four.
using Parts = VkGraphicsPipelineLibraryFlagsEXT;
constexpr Parts kVertexInput = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
constexpr Parts kPreRasterisation = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
constexpr Parts kFragmentShader = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
constexpr Parts kFragmentOutput = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;
constexpr Parts kAllParts = kVertexInput | kPreRasterisation | kFragmentShader | kFragmentOutput;

constexpr uint32_t kVertexSlots = 32;  // Of attributes, and of bindings.

class GraphicsState {
 public:
  GraphicsState();

  // For shader objects.
  void make_all_dynamic();

  // Ignores the states that are not of these parts, as Vulkan does.
  void make_dynamic(std::span<const VkDynamicState> states, Parts parts);
  bool is_dynamic(VkDynamicState state) const;

  void take_parts(const GraphicsState& library, Parts parts);

  // `values`, with the dynamic ones from `set`.
  dovetail_vk_state at_draw(const dovetail_vk_state& set) const;

  dovetail_vk_state values{};  // Those that are dynamic are guesses.

  // These only let code be removed. So if they are dynamic they stay off, and no draw needs a variant for them.
  bool discards = false;
  std::array<uint8_t, kColorTargets> masked_components{};  // By location.

  bool sample_shading = false;

 private:
  uint32_t dynamic_ = 0;  // A bit for each row of the table in state.cpp.
};

}  // namespace dovetail::adapter
