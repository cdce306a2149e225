#include "tests/support/pipeline.h"

#include <fstream>

#include "dxil_emit/emit.h"
#include "ir/base/error.h"
#include "ir/text/text.h"
#include "ir/verify.h"
#include "tests/support/system.h"

namespace dovetail::test {

std::vector<Spirv> compile_pipeline(const GlslPipeline& sources) {
  std::vector<Spirv> modules;
  for (const auto& [stage, source] : sources) modules.push_back(compile_glsl(stage, source));
  return modules;
}

std::vector<Spirv> compile_folder(const std::filesystem::path& folder) {
  std::vector<std::string> flags = {"-I" DOVETAIL_SOURCE_DIR "/tests/cases/include"};
  if (std::string environment; std::ifstream(folder / "target-env") >> environment) {
    flags.insert(flags.end(), {"--target-env", environment});
  }
  std::vector<Spirv> modules;
  for (uint32_t i = 0; i < ir::kStageCount; ++i) {
    const auto stage = static_cast<ir::Stage>(i);
    const std::string path = (folder / "shader.").string().append(glsl_suffix(stage));
    if (std::filesystem::exists(path + ".spvasm")) {
      modules.push_back(assemble(read_file(path + ".spvasm"), flags.size() > 1 ? 5 : 3));
    } else if (std::filesystem::exists(path)) {
      modules.push_back(compile_glsl(stage, read_file(path), flags));
    }
  }
  // Those of a ray-tracing pipeline are numbered.
  for (uint32_t number = 0; number == modules.size(); ++number) {
    for (const ir::Stage stage : ir::kStagesInOrder) {
      const std::string path = (folder / std::to_string(number)).string().append(".").append(glsl_suffix(stage));
      if (std::filesystem::exists(path)) modules.push_back(compile_glsl(stage, read_file(path), flags));
    }
  }
  return modules;
}

Layers::Layers(const std::vector<Spirv>& modules, const translator::Options& options) {
  for (const Spirv& words : modules) {
    const translator::Module& module = translator::scan_module(arena_, bytes_of(words));
    if (translator::entry_points(module).empty()) ir::fail(ir::ErrorKind::Invalid, 0, "a module has no entry point");
    const ir::Shader& shader = shaders_.emplace_back(translator::translate(arena_, module, 0, options));
    ir::within_stage(shader.stage, [&] { ir::verify_shader(shader); });
  }
}

const linker::Result& Layers::link(const linker::Options& options) {
  std::vector<ir::Shader*> stages;
  for (ir::Shader& shader : shaders_) stages.push_back(&shader);
  linker::Options verified = options;
  verified.watch.verify = true;
  const linker::Result& result = linked_.emplace(linker::link(arena_, stages, verified));
  for (const linker::LinkedStage& stage : result.stages) {
    ir::within_stage(stage.shader->stage, [&] { ir::verify_shader(*stage.shader); });
  }
  return result;
}

std::vector<Program> Layers::programs() const {
  if (!linked_) return {shaders_.begin(), shaders_.end()};
  std::vector<Program> programs;
  for (const linker::LinkedStage& stage : linked_->stages)
    programs.emplace_back(*stage.shader, &stage.liveness).has_dxil_loops = true;
  return programs;
}

std::string Layers::text() const {
  std::string text;
  for (const Program& program : programs()) text += ir::print_shader(*program.shader, program.liveness);
  return text;
}

std::vector<std::vector<uint8_t>> Layers::emit() const {
  std::vector<std::vector<uint8_t>> containers;
  for (const Program& program : programs()) {
    const dxil::Container made = dxil::emit(*program.shader, *program.liveness, {});
    containers.emplace_back(made.bytes.begin(), made.bytes.end());
  }
  dxil::sign(std::vector<std::span<uint8_t>>(containers.begin(), containers.end()));
  return containers;
}

}  // namespace dovetail::test
