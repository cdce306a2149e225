#include "tests/support/spirv.h"

#include <algorithm>
#include <array>
#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

#include "tests/support/system.h"

namespace dovetail::test {
namespace {

// Runs a tool that turns one file into a module.
Spirv run_tool(std::vector<std::string> command, std::string_view input_name, std::string_view input) {
  const TemporaryFolder folder;
  write_file(folder.file(input_name), input);
  command.insert(command.end(), {folder.file(input_name), "-o", folder.file("out.spv")});
  const ProgramResult result = run_program(command);
  if (result.status != 0) throw std::runtime_error(command[0] + ": " + result.out + result.error);
  return words_of(read_file(folder.file("out.spv")));
}

}  // namespace

Spirv words_of(std::string_view bytes) {
  Spirv words(bytes.size() / sizeof(uint32_t));
  std::copy_n(bytes.data(), words.size() * sizeof(uint32_t), reinterpret_cast<char*>(words.data()));
  return words;
}

Spirv assemble(std::string_view text, uint32_t minor) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string problem;
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t& place, const char* message) {
    problem += "line " + std::to_string(place.line + 1) + ": " + message;
  });
  Spirv module;
  if (!tools.Assemble(text.data(), text.size(), &module, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS)) {
    throw std::runtime_error(problem);
  }
  module[1] = 1U << 16 | minor << 8;
  return module;
}

std::string disassemble(const Spirv& module) {
  std::string text;
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(module, &text);
  return text;
}

Spirv compile_glsl(ir::Stage stage, std::string_view source, const std::vector<std::string>& flags) {
  std::vector<std::string> command = {DOVETAIL_GLSLANG, "-V"};
  if (std::ranges::find(flags, "--target-env") == flags.end()) {
    const bool needs_spirv_1_4 = stage == ir::Stage::Task || stage == ir::Stage::Mesh || ir::is_ray_tracing(stage);
    command.insert(command.end(), {"--target-env", needs_spirv_1_4 ? "vulkan1.2" : "vulkan1.1"});
  }
  command.insert(command.end(), flags.begin(), flags.end());
  const std::string version = source.find("#version") == std::string_view::npos ? "#version 460\n" : "";
  return run_tool(command, "shader." + std::string(glsl_suffix(stage)), version + std::string(source));
}

Spirv optimise_spirv(const Spirv& module) { return run_tool({DOVETAIL_SPIRV_OPT, "-O"}, "in.spv", as_text(module)); }

std::string_view glsl_suffix(ir::Stage stage) {
  constexpr std::array<std::string_view, ir::kStageCount> kSuffixes = {"vert",  "tesc",  "tese",  "geom", "task",
                                                                       "mesh",  "frag",  "comp",  "rgen", "rint",
                                                                       "rahit", "rchit", "rmiss", "rcall"};
  return kSuffixes[static_cast<size_t>(stage)];
}

}  // namespace dovetail::test
