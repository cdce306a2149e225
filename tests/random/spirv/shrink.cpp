#include "tests/random/spirv/shrink.h"

#include <array>

namespace dovetail::test {
namespace {

size_t words_in_all(const SpirvPipeline& pipeline) {
  size_t words = 0;
  for (const auto& [stage, module] : pipeline.modules) words += module.size();
  return words;
}

}  // namespace

SpirvPipeline shrink(uint64_t seed, Runner runner, const std::function<bool(const SpirvPipeline&)>& fails) {
  Choices best(seed);
  SpirvPipeline smallest = random_spirv_pipeline(best, runner);
  const auto try_replacing = [&](Choices::Range range, std::span<const uint32_t> replacement) {
    std::vector<uint32_t> script = best.made();
    const auto first = script.begin() + static_cast<ptrdiff_t>(range.first);
    script.insert(script.erase(first, first + static_cast<ptrdiff_t>(range.end - range.first)), replacement.begin(),
                  replacement.end());
    Choices choices(std::move(script));
    SpirvPipeline pipeline = random_spirv_pipeline(choices, runner);
    if (words_in_all(pipeline) >= words_in_all(smallest) || !fails(pipeline)) return false;
    best = std::move(choices);
    smallest = std::move(pipeline);
    return true;
  };
  const std::array<uint32_t, 3> zeros{};
  for (size_t before = 0; std::exchange(before, words_in_all(smallest)) != words_in_all(smallest);) {
    for (size_t i = best.ranges().size(); i-- > 0;) {
      for (size_t count = 0; i < best.ranges().size() && count <= zeros.size(); ++count) {
        if (try_replacing(best.ranges()[i], std::span(zeros).first(count))) break;
      }
    }
    for (size_t i = 0; i < best.made().size(); ++i) {
      if (best.made()[i] != 0) try_replacing({i, i + 1}, std::span(zeros).first(1));
    }
  }
  return smallest;
}

}  // namespace dovetail::test
