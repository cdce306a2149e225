// Checks random pipelines, or writes them out as cases.
#include <filesystem>
#include <iostream>
#include <spirv-tools/libspirv.hpp>

#include "tests/random/find_fault.h"
#include "tests/random/glsl/pipeline.h"
#include "tests/random/spirv/shrink.h"
#include "tests/support/system.h"

namespace dovetail::test {
namespace {

constexpr std::string_view kUsage = R"(usage: dovetail_random COMMAND ARGUMENTS
  check FIRST_SEED COUNT                    SPIR-V pipelines, on the interpreter against the reference
  validate FIRST_SEED COUNT                 that their SPIR-V is valid
  shrink SEED FOLDER                        writes a smaller pipeline with the same kind of fault
  write FIRST_SEED COUNT FOLDER             as cases for vkd3d
  write-round-trip FIRST_SEED COUNT FOLDER  as cases for run-cases --round-trip, with more features
  check-glsl FIRST_SEED COUNT               GLSL pipelines, as glslang writes them and after spirv-opt -O
  write-glsl FIRST_SEED COUNT FOLDER        as cases for vkd3d
  recheck-glsl SEED CASE                    a case that was written, and perhaps cut down by hand
)";

SpirvPipeline pipeline_of(uint64_t seed, Runner runner) {
  Choices choices(seed);
  return random_spirv_pipeline(choices, runner);
}

std::string check_glsl(std::vector<Spirv> modules, uint64_t seed) {
  if (std::string fault = find_fault_in_glsl(modules, seed); !fault.empty()) return fault;
  for (Spirv& module : modules) module = optimise_spirv(module);
  const std::string fault = find_fault_in_glsl(modules, seed);
  return fault.empty() ? fault : "after spirv-opt, " + fault;
}

std::string validate(const SpirvPipeline& pipeline) {
  std::string problem;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { problem += message; });
  for (const auto& [stage, module] : pipeline.modules) tools.Validate(module);
  return problem;
}

std::filesystem::path new_case(const std::filesystem::path& root, uint64_t seed) {
  std::filesystem::path folder = root / ("random-" + std::to_string(seed));
  std::filesystem::create_directories(folder);
  return folder;
}

void write_spirv_case(const std::filesystem::path& folder, const SpirvPipeline& pipeline) {
  for (const auto& [stage, module] : pipeline.modules)
    write_file(folder / std::string("shader.").append(glsl_suffix(stage)).append(".spvasm"), disassemble(module));
  write_file(folder / "target-env", "vulkan1.2\n");
}

void write_glsl_case(const std::filesystem::path& folder, const GlslPipeline& pipeline) {
  for (const auto& [stage, source] : pipeline) {
    write_file(folder / std::string("shader.").append(glsl_suffix(stage)), source);
    const auto has = [&text = source](std::string_view words) { return text.find(words) != std::string::npos; };
    if (stage == ir::Stage::Fragment && has("noperspective centroid")) {
      write_file(folder / "not-run", "vkd3d ignores noperspective centroid\n");
    } else if (stage == ir::Stage::TessControl && has("switch")) {
      write_file(folder / "not-run", "vkd3d fails on a switch in both functions of a hull shader\n");
    }
  }
  write_file(folder / "checker-flags", "--tolerance " + std::to_string(kGlslTolerance) + "\n");
}

// The kind of a fault is the step that finds it.
std::string write_shrunk(uint64_t seed, const std::filesystem::path& root) {
  const auto kind_of = [&](const SpirvPipeline& pipeline) {
    const std::string fault = find_fault_in_spirv(pipeline, seed);
    return fault.substr(0, fault.find(':'));
  };
  const std::string kind = kind_of(pipeline_of(seed, Runner::Interpreter));
  if (kind.empty()) return "";
  const SpirvPipeline smallest =
      shrink(seed, Runner::Interpreter, [&](const SpirvPipeline& pipeline) { return kind_of(pipeline) == kind; });
  write_spirv_case(new_case(root, seed), smallest);
  return find_fault_in_spirv(smallest, seed);
}

// Returns a fault, or nothing. `path` is the last argument.
std::string run_seed(std::string_view command, uint64_t seed, const std::string& path) {
  if (command == "check") return find_fault_in_spirv(pipeline_of(seed, Runner::Interpreter), seed);
  if (command == "validate") return validate(pipeline_of(seed, Runner::Interpreter));
  if (command == "shrink") return write_shrunk(seed, path);
  if (command == "check-glsl") return check_glsl(compile_pipeline(random_glsl_pipeline(seed)), seed);
  if (command == "recheck-glsl") return check_glsl(compile_folder(path), seed);
  if (command == "write-glsl") {
    write_glsl_case(new_case(path, seed), random_glsl_pipeline(seed));
  } else {
    write_spirv_case(new_case(path, seed), pipeline_of(seed, command == "write" ? Runner::Vkd3d : Runner::RoundTrip));
  }
  return "";
}

int run(const std::vector<std::string>& arguments) {
  const std::string command = arguments.empty() ? "" : arguments[0];
  const bool writes = command == "write" || command == "write-round-trip" || command == "write-glsl";
  const bool checks = command == "check" || command == "validate" || command == "check-glsl";
  const bool has_one_seed = command == "shrink" || command == "recheck-glsl";
  if (!(writes || checks || has_one_seed) || arguments.size() != (writes ? 4 : 3)) {
    std::cerr << kUsage;
    return 2;
  }
  const uint64_t first = std::stoull(arguments[1]);
  const uint64_t count = has_one_seed ? 1 : std::stoull(arguments[2]);
  uint64_t faults = 0;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const std::string fault = run_seed(command, seed, arguments.back());
    if (fault.empty()) continue;
    std::cout << "seed " << seed << ": " << fault << '\n' << std::flush;
    ++faults;
  }
  if (checks) std::cout << count << " pipelines, " << faults << " with a fault\n";
  return faults == 0 ? 0 : 1;
}

}  // namespace
}  // namespace dovetail::test

int main(int argc, char** argv) {
  try {
    return dovetail::test::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "dovetail_random: " << error.what() << '\n';
    return 2;
  }
}
