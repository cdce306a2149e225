#include "tests/d3dcheck/compare.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <sstream>
#include <stdexcept>

namespace d3dcheck {
namespace {

constexpr size_t kDifferencesShown = 6;

// Of words without a type, only those that look like everyday floats get the tolerance.
bool looks_like_float(float value) { return value == 0 || (std::fabs(value) > 1e-12F && std::fabs(value) < 1e12F); }

bool same(uint32_t x, uint32_t y, Comparison comparison, double tolerance) {
  if (x == y || comparison == Comparison::Exact) return x == y;
  const auto a = std::bit_cast<float>(x), b = std::bit_cast<float>(y);
  const bool typed = comparison == Comparison::Floats;
  if (typed && std::isnan(a) && std::isnan(b)) return true;
  if (!std::isfinite(a) || !std::isfinite(b)) return false;
  if (!typed && (tolerance == 0 || !looks_like_float(a) || !looks_like_float(b))) return false;
  return std::fabs(static_cast<double>(a) - b) <= tolerance * std::max({1.0F, std::fabs(a), std::fabs(b)});
}

void print_place(const Resource& resource, size_t word) {
  const auto [set, binding] = resource.place;
  if (resource.kind == Kind::ColourTarget) {
    const size_t pixel = word / 4, row = pixel / kTargetSize;
    std::printf("target %u, layer %zu, pixel (%zu, %zu).%c", binding, row / kTargetSize, pixel % kTargetSize,
                row % kTargetSize, "rgba"[word % 4]);
  } else if (resource.kind == Kind::DepthTarget) {
    std::printf("depth or stencil, row %zu, word %zu", word / (kRowBytes / 4), word % (kRowBytes / 4));
  } else if (resource.kind == Kind::Capture || resource.kind == Kind::Addressed) {
    std::printf("%s buffer %u, word %zu", resource.kind == Kind::Capture ? "capture" : "addressed", binding, word);
  } else if (resource.kind == Kind::Storage && resource.comparison != Comparison::Untyped) {
    std::printf("invocation %zu, %s result %zu", word / kResultsPerInvocation,
                binding == kFloatResultBinding ? "float" : "integer", word % kResultsPerInvocation);
  } else {
    std::printf("set %u, binding %u[%u], word %zu", set, binding, resource.element, word);
  }
}

}  // namespace

size_t count_differences(const Scene& scene, const Outputs& want, const Outputs& got) {
  size_t count = 0;
  for (size_t index = 0; index < want.size(); ++index) {
    const Resource& resource = scene.resources[index];
    for (size_t word = 0; word < want[index].size(); ++word) {
      const uint32_t a = want[index][word], b = got[index].at(word);
      if (same(a, b, resource.comparison, scene.options.tolerance) || ++count > kDifferencesShown) continue;
      print_place(resource, word);
      std::printf(": SPIR-V %.9g (0x%08x), DXIL %.9g (0x%08x)\n", std::bit_cast<float>(a), a, std::bit_cast<float>(b),
                  b);
    }
  }
  return count;
}

size_t count_changes(const Scene& scene, const Outputs& want) {
  size_t count = 0;
  for (size_t index = 0; index < want.size(); ++index) {
    const Resource& resource = scene.resources[index];
    for (size_t word = 0; word < want[index].size(); ++word) {
      count += want[index][word] != resource.words[word] ? 1 : 0;
      if (resource.comparison == Comparison::Floats && !scene.options.allow_nan &&
          std::isnan(std::bit_cast<float>(want[index][word]))) {
        print_place(resource, word);
        std::puts(" is NaN");
        throw std::runtime_error("the SPIR-V gives NaN, which would hide differences (see --allow-nan)");
      }
    }
  }
  if (count == 0) throw std::runtime_error("the SPIR-V draws nothing and stores nothing");
  return count;
}

std::string write_results(const Scene& scene, const Outputs& outputs) {
  std::ostringstream text;
  text << std::hex;
  for (size_t index = 0; index < outputs.size(); ++index) {
    for (size_t word = 0; word < outputs[index].size(); ++word) {
      if (outputs[index][word] != scene.resources[index].words[word])
        text << index << ' ' << word << ' ' << outputs[index][word] << '\n';
    }
  }
  return text.str();
}

Outputs read_results(const Scene& scene, const std::string& results) {
  Outputs outputs;
  for (const Resource& resource : scene.resources)
    outputs.push_back(resource.comparison == Comparison::None ? Words() : resource.words);
  std::istringstream text(results);
  for (uint32_t index = 0, word = 0, value = 0; text >> std::hex >> index >> word >> value;)
    outputs.at(index).at(word) = value;
  if (!text.eof()) throw std::runtime_error("the recorded results are damaged");
  return outputs;
}

}  // namespace d3dcheck
