// A Vulkan driver that passes everything on to lavapipe, except that each pipeline's SPIR-V first makes a round trip:
// to DXIL through Dovetail's adapter, and back through vkd3d. README.md says how it is used.
#pragma once

#include <dovetail_vulkan.h>

#include <bit>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace judge {

// The commands that we intercept. Each has a function of the same name here.
#define JUDGE_COMMANDS(X)               \
  X(GetDeviceProcAddr)                  \
  X(EnumerateDeviceExtensionProperties) \
  X(CreateShaderModule)                 \
  X(CreateDescriptorSetLayout)          \
  X(CreatePipelineLayout)               \
  X(CreateGraphicsPipelines)            \
  X(CreateComputePipelines)             \
  X(CmdBindPipeline)                    \
  X(CmdPushConstants)                   \
  X(CmdSetViewport)                     \
  X(CmdSetViewportWithCount)            \
  X(CmdDraw)                            \
  X(CmdDrawIndexed)                     \
  X(CmdDrawIndirect)                    \
  X(CmdDrawIndexedIndirect)             \
  X(CmdDispatch)                        \
  X(CmdDispatchIndirect)

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
#define JUDGE_DECLARE(name) std::remove_pointer_t<PFN_vk##name> name;
JUDGE_COMMANDS(JUDGE_DECLARE)
#undef JUDGE_DECLARE

struct Commands {
#define JUDGE_MEMBER(name) PFN_vk##name name = nullptr;
  JUDGE_COMMANDS(JUDGE_MEMBER)
#undef JUDGE_MEMBER
};
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

inline Commands lavapipe;

// Runtime data follows the application's push constants, in a range that every stage sees.
constexpr uint32_t kRuntimeDataOffset = 128;
constexpr VkPushConstantRange kAllPushConstants{VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_COMPUTE_BIT, 0, 256};

// What we know of a handle. A process runs few tests, so an entry stays until lavapipe uses its handle again.
struct Known {
  std::shared_ptr<dovetail_vk_object> object;
  std::string problem;  // Why there is no object, or why a pipeline kept its own SPIR-V.
  VkPipelineLayout layout = VK_NULL_HANDLE;
  uint32_t runtime_words = 0;
};

Known known(const void* handle);
void remember(const void* handle, Known facts);

const dovetail_vk_object* adapter_device();

// If the adapter asked for an object that could not be made, that says more than its own error.
inline thread_local std::string problem_of_missing_object;

template <class Create, class... Arguments>
Known adapt(Create create, Arguments... arguments) {
  dovetail_vk_object* object = nullptr;
  dovetail_error error;
  if (create(adapter_device(), arguments..., &object, &error) == DOVETAIL_OK) return {{object, dovetail_vk_destroy}};
  if (!problem_of_missing_object.empty()) return {nullptr, std::exchange(problem_of_missing_object, "")};
  return {nullptr,
          (error.kind == DOVETAIL_ERROR_INTERNAL ? "internal error: " : "Dovetail: ") + std::string(error.message)};
}

}  // namespace judge
