// From Dovetail's DXIL back to SPIR-V that uses the application's own descriptors, through vkd3d.
#pragma once

#include <dovetail_vulkan.h>

#include <map>
#include <vector>

namespace judge {

struct ReturnedStage {
  VkShaderStageFlagBits stage;
  std::vector<uint32_t> spirv;
};

struct ReturnedPipeline {
  std::vector<ReturnedStage> stages;
  std::map<uint32_t, uint32_t> locations;  // Of vertex inputs, by their semantic index.
};

// The state that vkd3d must be told.
struct OutputState {
  bool dual_source_blend = false;
  uint32_t samples = 1;
};

// Throws std::runtime_error with vkd3d's reason.
ReturnedPipeline return_to_spirv(const dovetail_pipeline& pipeline, const OutputState& state);

}  // namespace judge
