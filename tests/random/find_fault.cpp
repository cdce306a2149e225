#include <array>
#include <stdexcept>

#include "ir/error.h"
#include "tests/random/random_pipeline.h"
#include "tests/support/dice.h"
#include "tests/support/dxil.h"

namespace dovetail::test {
namespace {

struct Variant {
  const char* name;
  bool optimise = true;
  bool strict_float = false;
  bool keep_functions = false;
  std::optional<uint32_t> flatten_limit;
  bool stages_apart = false;
  bool bindless = false;
};

constexpr std::array<Variant, 8> kVariants = {{
    {.name = "-O0", .optimise = false},
    {.name = "defaults"},
    {.name = "--flatten 0", .flatten_limit = 0},
    {.name = "--flatten all", .flatten_limit = linker::kFlattenAll},
    {.name = "--keep-functions", .keep_functions = true},
    {.name = "--strict-float", .strict_float = true},
    {.name = "--strict-float --keep-functions --flatten all",
     .strict_float = true,
     .keep_functions = true,
     .flatten_limit = linker::kFlattenAll},
    {.name = "stages apart, bindless", .stages_apart = true, .bindless = true},
}};

// The sizes and ranges of tests/d3dcheck.
Device fill_buffers(uint64_t seed) {
  Dice dice(seed);
  Device device;
  const auto fill = [&](const Descriptor& descriptor, size_t words, bool with_floats) {
    for (device.buffers[descriptor].reserve(words); words != 0; --words) {
      const uint32_t number = dice.between(1, 4095);
      device.buffers[descriptor].push_back(with_floats ? bits_of(static_cast<float>(number) / 4097) : number);
    }
  };
  fill({.binding = 0}, 1024, true);
  fill({.binding = 1}, 4096, false);
  fill({.binding = 3}, 4096, true);
  fill({.origin = ir::ResourceOrigin::PushConstants}, 32, true);
  return device;
}

void require_nothing(const std::string& problem) {
  if (!problem.empty()) throw std::runtime_error(problem);
}

}  // namespace

std::string find_fault(const std::vector<Spirv>& modules, uint64_t data_seed) {
  const Device device = fill_buffers(data_seed);
  std::string step = "the reference";
  try {
    const Frame reference = run_pipeline(Layers(modules, {.optimise = false, .strict_float = true}).programs(), device);
    for (const Variant& variant : kVariants) {
      const auto compare = [&](const Layers& layers) {
        const float tolerance = variant.strict_float ? 0 : kRandomTolerance;
        require_nothing(first_difference(reference, run_pipeline(layers.programs(), device), tolerance));
      };
      step = variant.name + std::string(", translated");
      Layers layers(modules, {.optimise = variant.optimise,
                              .strict_float = variant.strict_float,
                              .keep_functions = variant.keep_functions});
      if (!variant.flatten_limit && !variant.bindless) compare(layers);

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
        require_nothing(has_validator() ? validator_problems(container) : container_problems(container));
      }
    }
  } catch (const ir::Error& error) {
    return step + ": " + (error.stage ? ir::name_of(*error.stage) : "no stage") + ", word " +
           std::to_string(error.word) + ": " + error.what();
  } catch (const std::exception& error) {
    return step + ": " + error.what();
  }
  return "";
}

}  // namespace dovetail::test
