// The reference side, and the second way to run DXIL: turned back into SPIR-V by the program that DXIL_SPIRV names.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "tests/d3dcheck/vulkan_device.h"

namespace d3dcheck {
namespace {

void add_stream_outputs(const Options& options, std::vector<std::string>& command) {
  std::map<uint32_t, uint32_t> offsets;
  for (const StreamOutput& output : options.stream_outputs) {
    if (!output.semantic.empty())
      command.insert(
          command.end(),
          {"--stream-output", output.semantic, std::to_string(output.index), std::to_string(offsets[output.buffer]),
           std::to_string(options.stream_strides.at(output.buffer)), std::to_string(output.buffer)});
    offsets[output.buffer] += 4 * output.count;
  }
}

std::string turn_into_spirv(const Options& options, const std::string& dxil_path, const std::string& entry = "") {
  const char* program = std::getenv("DXIL_SPIRV");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  if (program == nullptr) throw std::runtime_error("a round trip needs DXIL_SPIRV to name dxil-spirv");
  const std::string output = dxil_path + entry + ".spv";
  std::vector<std::string> command{program,
                                   dxil_path,
                                   "--output",
                                   output,
                                   "--ssbo-uav",
                                   "--ssbo-srv",
                                   "--enable-shader-demote",
                                   "--typed-uav-read-without-format"};
  // A piece's semantic index is beyond Vulkan's locations. Without this, the converter takes an input's register.
  if (options.input_elements.empty()) command.insert(command.end(), {"--vertex-input", "TEXCOORD", "0"});
  // With this, the converter drops the outputs past the second row of any stage.
  if (options.dual_source && dxil_path == options.dxil_paths[Fragment])
    command.emplace_back("--enable-dual-source-blending");
  if (!entry.empty()) command.insert(command.end(), {"--entry", entry, "--local-root-signature"});
  add_stream_outputs(options, command);
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, program, nullptr, nullptr, arguments.data(), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0)
    throw std::runtime_error("dxil-spirv cannot convert " + dxil_path);
  return read_file(output);
}

}  // namespace

Specialization::Specialization(const VulkanRun& run) {
  const Options& options = run.scene.options;
  // dxil-spirv leaves the rasteriser's number of samples open, as constant 0.
  const std::map<uint32_t, uint32_t> of_converter{{0, options.samples}};
  for (const auto& [id, value] : run.from_dxil ? of_converter : options.specialization) {
    entries.push_back({id, static_cast<uint32_t>(4 * values.size()), 4});
    values.push_back(value);
  }
  info = {static_cast<uint32_t>(entries.size()), entries.data(), 4 * values.size(), values.data()};
}

VkPipelineShaderStageCreateInfo VulkanRun::stage(Stage index, const VkSpecializationInfo* constants) const {
  return stage(spirv[index], 1U << index, constants);
}

VkPipelineShaderStageCreateInfo VulkanRun::stage(const std::string& code, uint32_t bit,
                                                 const VkSpecializationInfo* constants) const {
  const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size(),
                                      reinterpret_cast<const uint32_t*>(code.data())};
  VkShaderModule module = VK_NULL_HANDLE;
  VK_CHECK(vkCreateShaderModule(vulkan.device, &info, nullptr, &module));
  return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          nullptr,
          0,
          static_cast<VkShaderStageFlagBits>(bit),
          module,
          "main",
          constants};
}

void VulkanRun::dispatch() {
  const Specialization constants(*this);
  const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr,
                                         VK_PIPELINE_CREATE_DISPATCH_BASE_BIT, stage(Compute, &constants.info), layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  VK_CHECK(vkCreateComputePipelines(vulkan.device, {}, 1, &info, nullptr, &pipeline));
  vkCmdBindPipeline(vulkan.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(vulkan.commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, sets.data(), 0, nullptr);
  if (scene.options.dispatch_base && !from_dxil)
    vkCmdDispatchBase(vulkan.commands, kBaseGroup[0], kBaseGroup[1], kBaseGroup[2], kGroups, 1, 1);
  else
    vkCmdDispatch(vulkan.commands, kGroups, 1, 1);
}

Outputs VulkanRun::run() {
  for (const Resource& resource : scene.resources) resources.push_back(vulkan.create(resource, !from_dxil));
  for (size_t index = 0; index < resources.size() && !from_dxil; ++index) {
    const Resource& first = scene.resources[index];
    if (!first.sampling.ycbcr || first.element != 0) continue;
    vulkan.join_planes(std::span(scene.resources).subspan(index, first.count), std::span(resources).subspan(index));
  }
  vulkan.barrier();
  bind();
  if (scene.options.has(Compute))
    dispatch();
  else if (!ray_spirv.empty())
    trace();
  else
    draw();
  vulkan.barrier();
  for (size_t index = 0; index < resources.size(); ++index)
    if (scene.resources[index].comparison != Comparison::None)
      vulkan.read_back(scene.resources[index], resources[index]);
  vulkan.finish();
  Outputs outputs(resources.size());
  for (size_t index = 0; index < resources.size(); ++index)
    if (scene.resources[index].comparison != Comparison::None)
      outputs[index].assign(resources[index].buffer.words,
                            resources[index].buffer.words + scene.resources[index].words.size());
  return outputs;
}

Outputs run_vulkan(const Scene& scene) {
  std::vector<std::string> rays;
  for (const RayShader& shader : scene.options.rays.shaders) rays.push_back(shader.spirv);
  return VulkanRun{scene, scene.options.spirv, false, rays}.run();
}

Outputs run_round_trip(const Scene& scene) {
  Shaders spirv;
  for (size_t stage = 0; stage < StageCount; ++stage)
    if (!scene.options.dxil[stage].empty())
      spirv[stage] = turn_into_spirv(scene.options, scene.options.dxil_paths[stage]);
  std::vector<std::string> rays;
  for (const RayExport& one : scene.options.rays.exports)
    rays.push_back(turn_into_spirv(scene.options, scene.options.rays.shaders.at(one.shader).dxil_path, one.name));
  return VulkanRun{scene, spirv, true, rays}.run();
}

}  // namespace d3dcheck
