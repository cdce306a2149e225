// Checks random pipelines, or writes them out as cases.
#include <filesystem>
#include <iostream>

#include "tests/random/random_pipeline.h"
#include "tests/support/system.h"

namespace dovetail::test {
namespace {

constexpr std::string_view kUsage = R"(usage:
  dovetail_random check FIRST_SEED COUNT         as glslang writes each pipeline, and after spirv-opt -O
  dovetail_random write FIRST_SEED COUNT FOLDER  as cases for tests/d3dcheck/run-cases
  dovetail_random recheck SEED CASE              a case that was written, and perhaps cut down by hand
)";

bool check(std::vector<Spirv> modules, uint64_t seed) {
  std::string fault = find_fault(modules, seed);
  if (fault.empty()) {
    for (Spirv& module : modules) module = optimise_spirv(module);
    fault = find_fault(modules, seed);
    if (!fault.empty()) fault.insert(0, "after spirv-opt, ");
  }
  if (!fault.empty()) std::cout << "seed " << seed << ": " << fault << '\n' << std::flush;
  return fault.empty();
}

void write_case(const std::filesystem::path& root, uint64_t seed) {
  const std::filesystem::path folder = root / ("random-" + std::to_string(seed));
  std::filesystem::create_directories(folder);
  for (const auto& [stage, source] : random_pipeline(seed)) {
    write_file(folder / std::string("shader.").append(glsl_suffix(stage)), source);
    const auto has = [&text = source](std::string_view words) { return text.find(words) != std::string::npos; };
    if (stage == ir::Stage::Fragment && has("noperspective centroid")) {
      write_file(folder / "not-run", "vkd3d ignores noperspective centroid\n");
    } else if (stage == ir::Stage::TessControl && has("switch")) {
      write_file(folder / "not-run", "vkd3d fails on a switch in both functions of a hull shader\n");
    }
  }
  write_file(folder / "checker-flags", "--tolerance " + std::to_string(kRandomTolerance) + "\n");
}

int run(const std::vector<std::string>& arguments) {
  const std::string command = arguments.empty() ? "" : arguments[0];
  if (command == "recheck" && arguments.size() == 3) {
    return check(compile_folder(arguments[2]), std::stoull(arguments[1])) ? 0 : 1;
  }
  if (!(command == "check" && arguments.size() == 3) && !(command == "write" && arguments.size() == 4)) {
    std::cerr << kUsage;
    return 2;
  }
  const uint64_t first = std::stoull(arguments[1]);
  const uint64_t count = std::stoull(arguments[2]);
  uint64_t faults = 0;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    if (command == "write") {
      write_case(arguments[3], seed);
    } else if (!check(compile_pipeline(random_pipeline(seed)), seed)) {
      ++faults;
    }
  }
  if (command == "check") std::cout << count << " pipelines, " << faults << " with a fault\n";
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
