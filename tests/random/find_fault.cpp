#include "tests/random/find_fault.h"

#include <array>
#include <stdexcept>

#include "ir/base/error.h"
#include "tests/random/glsl/pipeline.h"
#include "tests/random/reference/reference.h"
#include "tests/support/dxil.h"

namespace dovetail::test {
namespace {

struct Variant {
  const char* name;
  bool optimise = true;
  bool strict_float = false;
  bool fast_math = false;
  bool keep_functions = false;
  std::optional<uint32_t> flatten_limit;
  bool stages_apart = false;
  bool bindless = false;
};

constexpr std::array<Variant, 8> kVariants = {{
    {.name = "defaults"},
    {.name = "-O0", .optimise = false},
    {.name = "--fast-math", .fast_math = true},
    {.name = "--flatten 0", .flatten_limit = 0},
    {.name = "--flatten all", .flatten_limit = linker::kFlattenAll},
    {.name = "--keep-functions", .keep_functions = true},
    {.name = "--strict-float --keep-functions --flatten all",
     .strict_float = true,
     .keep_functions = true,
     .flatten_limit = linker::kFlattenAll},
    {.name = "stages apart, bindless", .stages_apart = true, .bindless = true},
}};

// The sizes and ranges of tests/d3dcheck, but for the wild rows.
class Filler {
 public:
  explicit Filler(uint64_t seed) : state_(Dice(seed).word()) {}

  void integers(const Descriptor& descriptor, size_t words) {
    for (uint32_t& word : device.buffers[descriptor] = std::vector<uint32_t>(words)) word = next();
  }
  void floats(const Descriptor& descriptor, size_t words) {
    integers(descriptor, words);
    for (uint32_t& word : device.buffers[descriptor]) word = bits_of((static_cast<float>(word) + 0.5F) / 4096);
  }
  float wild() {
    constexpr std::array kScales = {0x1p-20F, 0x1p-9F, 1.0F, 0x1p7F, 0x1p12F, 0x1p20F, 0x1p23F};
    const float size = next() % 3 == 0 ? 1.5F : 1 + static_cast<float>(next()) / 4099;
    const float sign = next() % 2 == 0 ? 1 : -1;
    return sign * size * kScales[next() % kScales.size()];
  }

  Device device;

 private:
  // Dice would take longer than running the pipeline does.
  uint32_t next() { return (state_ = state_ * 1664525U + 1013904223U) >> 20; }

  uint32_t state_;
};

Device device_for_glsl(uint64_t seed) {
  Filler fill(seed);
  fill.floats({.binding = 0}, 1024);
  fill.integers({.binding = 1}, kStorageWords);
  fill.floats({.binding = 3}, kStorageWords);
  fill.floats({.origin = ir::ResourceOrigin::PushConstants}, 32);
  return std::move(fill.device);
}

Device device_for_spirv(uint64_t seed) {
  using namespace bindings;
  const auto at = [](Binding binding, uint32_t element = 0) {
    return Descriptor{.set = binding.first, .binding = binding.second, .element = element};
  };
  Filler fill(seed);
  fill.floats(at(kUniforms), 4 * kUniformRows);
  for (uint32_t& word : std::span(fill.device.buffer(at(kUniforms))).subspan(4 * kFirstWildRow))
    word = bits_of(fill.wild());
  for (const Binding& binding : {kEdges, kResults, kNumbers, kTyped, kSpare}) fill.integers(at(binding), kStorageWords);
  fill.integers(at(kSignals), 16);
  for (uint32_t element = 0; element < kDescriptorsInArray; ++element) {
    fill.floats(at(kUniformArray, element), 8);
    fill.integers(at(kStorageArray, element), 8);
  }
  return std::move(fill.device);
}

void require_nothing(const std::string& problem) {
  if (!problem.empty()) throw std::runtime_error(problem);
}

struct Trial {
  void check(const Variant& variant, float tolerance) {
    const auto compare = [&](const Layers& layers) {
      require_nothing(first_difference(expected, run_pipeline(layers.programs(), device, draw), tolerance));
    };
    step = variant.name + std::string(", translated");
    Layers layers(modules, {.libraries = libraries,
                            .optimise = variant.optimise,
                            .strict_float = variant.strict_float,
                            .fast_math = variant.fast_math,
                            .keep_functions = variant.keep_functions});
    if (is_thorough && !variant.flatten_limit && !variant.bindless) compare(layers);

    step = variant.name + std::string(", linked");
    layers.link({.optimise = variant.optimise,
                 .flatten_limit = variant.flatten_limit,
                 .stages_apart = variant.stages_apart,
                 .bindings = {.bindless = variant.bindless},
                 .state = {.patch_size = 3}});
    compare(layers);

    step = variant.name + std::string(", emitted");
    for (const std::vector<uint8_t>& container : layers.emit()) {
      // The validator parses the bitcode too, and starts no program.
      if (has_validator()) require_nothing(validator_problems(container));
      if (!has_validator() && is_thorough) require_nothing(container_problems(container));
    }
  }

  template <class Body>
  std::string fault_in(Body&& body) {
    try {
      body();
    } catch (const ir::Error& error) {
      return step + ": " + (error.stage ? ir::name_of(*error.stage) : "no stage") + ", word " +
             std::to_string(error.word) + ": " + error.what();
    } catch (const std::exception& error) {
      return step + ": " + error.what();
    }
    return "";
  }

  std::vector<Spirv> modules;
  Device device;
  Draw draw;
  bool is_thorough = false;  // Also runs the IR before linking, and has LLVM parse where there is no validator.
  std::vector<const translator::Module*> libraries;
  Frame expected;
  std::string step = "the reference";
};

}  // namespace

std::string find_fault_in_glsl(const std::vector<Spirv>& modules, uint64_t seed) {
  Trial trial{.modules = modules, .device = device_for_glsl(seed), .is_thorough = true};
  return trial.fault_in([&] {
    trial.expected = run_pipeline(Layers(modules, {.optimise = false, .strict_float = true}).programs(), trial.device);
    for (const Variant& variant : kVariants) trial.check(variant, variant.strict_float ? 0 : kGlslTolerance);
  });
}

std::string find_fault_in_spirv(const SpirvPipeline& pipeline, uint64_t seed) {
  Trial trial{.device = device_for_spirv(seed), .draw = {.instances = 1, .groups = 2}};
  for (const auto& [stage, words] : pipeline.modules) trial.modules.push_back(words);
  return trial.fault_in([&] {
    trial.expected = run_reference(pipeline.modules, trial.device, trial.draw);
    trial.check(kVariants[0], 0);
    const Variant& other = kVariants[1 + seed % (kVariants.size() - 1)];
    if (!other.fast_math || pipeline.survives_fast_math) trial.check(other, 0);
    if (pipeline.library.empty()) return;
    ir::Arena arena;
    trial.libraries = {&translator::scan_module(arena, bytes_of(pipeline.library))};
    trial.modules[0] = pipeline.caller;
    trial.check({.name = "--fast-math --library", .fast_math = true}, 0);
  });
}

}  // namespace dovetail::test
