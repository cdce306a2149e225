#include "tests/piglit/way_back.h"

#include <vkd3d_shader.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <span>

#include "tests/d3dcheck/container.h"
#include "tests/piglit/judge.h"
#include "tests/piglit/mending.h"

namespace judge {
namespace {

struct Interface {
  explicit Interface(const dovetail_pipeline& pipeline) {
    constexpr std::array kTypes = {VKD3D_SHADER_DESCRIPTOR_TYPE_SRV, VKD3D_SHADER_DESCRIPTOR_TYPE_UAV,
                                   VKD3D_SHADER_DESCRIPTOR_TYPE_CBV, VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER};
    for (const dovetail_resource& each : std::span(pipeline.resources, pipeline.resource_count)) {
      if (each.origin == DOVETAIL_ORIGIN_DESCRIPTOR) {
        bindings.push_back({kTypes.at(each.resource_class),
                            each.space,
                            each.base_register,
                            VKD3D_SHADER_VISIBILITY_ALL,
                            VKD3D_SHADER_BINDING_FLAG_BUFFER | VKD3D_SHADER_BINDING_FLAG_IMAGE,
                            {each.set, each.binding, each.count}});
      } else {
        const uint32_t offset = each.origin == DOVETAIL_ORIGIN_RUNTIME_DATA ? kRuntimeDataOffset : 0;
        constants.push_back({each.space, each.base_register, VKD3D_SHADER_VISIBILITY_ALL, offset, kRuntimeDataOffset});
      }
    }
  }

  std::vector<vkd3d_shader_resource_binding> bindings;
  std::vector<vkd3d_shader_push_constant_buffer> constants;
};

std::string compile(const std::string& container, vkd3d_shader_target_type target, const void* chain,
                    bool writes_point_size) {
  const vkd3d_shader_compile_option options[] = {
      {VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_2_0},
      {VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV, VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER},
      {VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV, VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_UNKNOWN},
      {VKD3D_SHADER_COMPILE_OPTION_WRITE_TESS_GEOM_POINT_SIZE, writes_point_size ? 1U : 0U},
      {VKD3D_SHADER_COMPILE_OPTION_FEATURE, VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 |
                                                VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64 |
                                                VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS}};
  const vkd3d_shader_compile_info info{VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
                                       chain,
                                       {container.data(), container.size()},
                                       VKD3D_SHADER_SOURCE_DXBC_DXIL,
                                       target,
                                       options,
                                       std::size(options),
                                       VKD3D_SHADER_LOG_ERROR,
                                       ""};
  vkd3d_shader_code code{};
  char* messages = nullptr;
  const int result = vkd3d_shader_compile(&info, &code, &messages);
  const std::string reason = messages != nullptr ? messages : "it gives no reason";
  vkd3d_shader_free_messages(messages);
  if (result < 0) throw std::runtime_error("vkd3d: " + reason.substr(0, reason.find('\n')));
  std::string bytes(static_cast<const char*>(code.code), code.size);
  vkd3d_shader_free_shader_code(&code);
  return bytes;
}

std::vector<uint32_t> convert(const std::string& container, const void* chain, bool writes_point_size) {
  const std::string bytes = compile(container, VKD3D_SHADER_TARGET_SPIRV_BINARY, chain, writes_point_size);
  std::vector<uint32_t> spirv(bytes.size() / 4);
  std::memcpy(spirv.data(), bytes.data(), bytes.size());
  check_locations(spirv);
  preserve_special_floats(spirv);
  index_storage_buffers(spirv, compile(container, VKD3D_SHADER_TARGET_D3D_ASM, nullptr, false));
  return spirv;
}

void keep_for_study(std::string_view bytes, dovetail_stage stage, const char* suffix) {
  static std::atomic<int> count = 0;
  const char* folder = std::getenv("JUDGE_KEEP");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  if (folder == nullptr) return;
  std::ofstream(std::string(folder) + "/" + std::to_string(count++) + "." + dovetail_stage_name(stage) + suffix)
      << bytes;
}

// vkd3d puts each vertex input at the location of its row.
std::map<uint32_t, uint32_t> input_rows(const std::string& container) {
  const vkd3d_shader_code code{container.data(), container.size()};
  vkd3d_shader_signature signature{};
  if (vkd3d_shader_parse_input_signature(&code, &signature, nullptr) < 0)
    throw std::runtime_error("vkd3d: no signature");
  std::map<uint32_t, uint32_t> rows;
  for (const vkd3d_shader_signature_element& element : std::span(signature.elements, signature.element_count)) {
    if (element.sysval_semantic == VKD3D_SHADER_SV_NONE) rows[element.semantic_index] = element.register_index;
  }
  vkd3d_shader_free_shader_signature(&signature);
  return rows;
}

}  // namespace

ReturnedPipeline return_to_spirv(const dovetail_pipeline& pipeline, const OutputState& state) {
  constexpr std::array kExtensions = {VKD3D_SHADER_SPIRV_EXTENSION_EXT_DEMOTE_TO_HELPER_INVOCATION,
                                      VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING,
                                      VKD3D_SHADER_SPIRV_EXTENSION_EXT_STENCIL_EXPORT,
                                      VKD3D_SHADER_SPIRV_EXTENSION_EXT_VIEWPORT_INDEX_LAYER,
                                      VKD3D_SHADER_SPIRV_EXTENSION_EXT_FRAGMENT_SHADER_INTERLOCK,
                                      VKD3D_SHADER_SPIRV_EXTENSION_KHR_FLOAT_CONTROLS};
  const Interface used(pipeline);
  vkd3d_shader_parameter samples{VKD3D_SHADER_PARAMETER_NAME_RASTERIZER_SAMPLE_COUNT,
                                 VKD3D_SHADER_PARAMETER_TYPE_IMMEDIATE_CONSTANT,
                                 VKD3D_SHADER_PARAMETER_DATA_TYPE_UINT32};
  samples.u.immediate_constant.u.u32 = state.samples;
  const vkd3d_shader_spirv_target_info target{.type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
                                              .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1,
                                              .extensions = kExtensions.data(),
                                              .extension_count = kExtensions.size(),
                                              .parameters = &samples,
                                              .parameter_count = 1,
                                              .dual_source_blending = state.dual_source_blend};
  const vkd3d_shader_interface_info interface {
    VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO, &target, used.bindings.data(),
        static_cast<unsigned>(used.bindings.size()), used.constants.data(), static_cast<unsigned>(used.constants.size())
  };
  std::vector<vkd3d_shader_transform_feedback_element> captured;
  for (const dovetail_stream_output& each : std::span(pipeline.stream_outputs, pipeline.stream_output_count)) {
    // vkd3d crashes on the null name of a gap.
    const char* name = each.semantic_name != nullptr ? each.semantic_name : "";
    captured.push_back(
        {each.stream, name, each.semantic_index, each.first_component, each.component_count, each.buffer});
  }
  const vkd3d_shader_transform_feedback_info capturing{VKD3D_SHADER_STRUCTURE_TYPE_TRANSFORM_FEEDBACK_INFO,
                                                       &interface,
                                                       captured.data(),
                                                       pipeline.stream_output_count,
                                                       pipeline.stream_strides,
                                                       4};

  ReturnedPipeline returned;
  const std::span shaders(pipeline.shaders, pipeline.shader_count);
  const size_t last_before_pixels = shaders.size() - (shaders.back().stage == DOVETAIL_STAGE_FRAGMENT ? 2 : 1);
  for (size_t i = 0; i < shaders.size(); ++i) {
    const dovetail_bytecode code = dovetail_pipeline_bytecode(&pipeline, shaders[i].stage);
    if (code.size == 0) continue;
    const std::string dxil(static_cast<const char*>(code.code), code.size);
    keep_for_study(dxil, shaders[i].stage, ".dxil");
    const std::string container = d3dcheck::prepare_container(dxil, true);
    const bool captures = i == last_before_pixels && pipeline.stream_output_count != 0;
    returned.stages.push_back(
        {static_cast<VkShaderStageFlagBits>(shaders[i].stage),
         convert(container, captures ? static_cast<const void*>(&capturing) : &interface, i == last_before_pixels)});
    const std::vector<uint32_t>& spirv = returned.stages.back().spirv;
    keep_for_study({reinterpret_cast<const char*>(spirv.data()), spirv.size() * 4}, shaders[i].stage, ".spv");
    if (shaders[i].stage == DOVETAIL_STAGE_VERTEX) returned.locations = input_rows(container);
  }
  return returned;
}

}  // namespace judge
