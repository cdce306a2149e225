// Times patching one baked pipeline against translating it again with the same values. README.md has the usage.
#include <algorithm>
#include <chrono>
#include <dovetail.hpp>
#include <fstream>
#include <iostream>
#include <iterator>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

template <class Work>
double best_microseconds(Work work) {
  constexpr int kRuns = 200;
  auto best = std::chrono::steady_clock::duration::max();
  for (int run = 0; run < kRuns; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::steady_clock::now() - start);
  }
  return std::chrono::duration<double, std::micro>(best).count();
}

dovetail::Pipeline translate(const std::vector<std::string>& modules, const dovetail_specialization* values,
                             const dovetail_options& options) {
  std::vector<dovetail_stage_desc> stages;
  stages.reserve(modules.size());
  for (const std::string& module : modules)
    stages.push_back({.spirv = module.data(), .spirv_size = module.size(), .specialization = values});
  const dovetail_pipeline_desc desc{
      .stages = stages.data(), .stage_count = static_cast<uint32_t>(stages.size()), .options = options};
  dovetail_error error;
  dovetail::Pipeline pipeline = dovetail::create(desc, &error);
  if (!pipeline) throw std::runtime_error(error.message);
  return pipeline;
}

void measure(const std::vector<std::string>& modules, const dovetail_specialization& values) {
  const dovetail::Pipeline baked = translate(modules, nullptr, {.patchable = 1});
  std::vector<std::string> variants(baked->shader_count);
  std::vector<dovetail_patch_stage> stages;
  size_t bytes = 0;
  for (const dovetail_shader& shader : std::span(baked->shaders, baked->shader_count)) {
    std::string& variant = variants[stages.size()];
    variant.resize(shader.size);
    stages.push_back({shader.code, shader.size, &values, variant.data()});
    bytes += shader.size;
  }
  const double translating = best_microseconds([&] { translate(modules, &values, {}); });
  const double patching = best_microseconds([&] {
    dovetail_error error;
    if (dovetail_patch(stages.data(), baked->shader_count, &error) != DOVETAIL_OK)
      throw std::runtime_error(error.message);
  });
  std::cout << "translating " << translating << " us, patching " << bytes << " bytes " << patching
            << " us: " << translating / patching << " times faster\n";
}

void run(std::span<const std::string> arguments) {
  std::vector<std::string> modules;
  std::vector<dovetail_specialization_entry> entries;
  std::vector<uint64_t> data;
  for (const std::string& argument : arguments) {
    if (const size_t equals = argument.find('='); equals != std::string::npos) {
      entries.push_back({static_cast<uint32_t>(std::stoul(argument)), static_cast<uint32_t>(8 * data.size()), 8});
      data.push_back(std::stoull(argument.substr(equals + 1), nullptr, 0));
    } else {
      std::ifstream file(argument, std::ios::binary);
      modules.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
    }
  }
  measure(modules, {static_cast<uint32_t>(entries.size()), entries.data(), 8 * data.size(), data.data()});
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(std::vector<std::string>(argv + 1, argv + argc));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "dovetail-bench-patch: " << error.what() << '\n';
    return 1;
  }
}
