#include "tests/fuzz/patch_target.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <dovetail.hpp>
#include <vector>

#include "dxil_emit/container/hash.h"
#include "tests/support/dxil.h"
#include "tests/support/system.h"

namespace dovetail::test {
namespace {

using Container = std::vector<uint8_t>;

// Exactly as large as it says, so that a sanitizer sees any access past its end.
Container container_in(const Spirv& words) {
  if (words.empty()) return {};
  const std::string_view bytes = as_text(words).substr(sizeof(uint32_t), words[0]);
  return {bytes.begin(), bytes.end()};
}

dovetail_error patch(const Container& baked, Container& variant, uint32_t seed) {
  Dice dice(seed);
  std::array<dovetail_specialization_entry, 4> entries{};
  std::array<uint32_t, 8> data{};
  for (auto& entry : entries) entry = {dice.below(8), 4 * dice.below(7), dice.pick({size_t{1}, size_t{4}, size_t{8}})};
  for (uint32_t& word : data) word = dice.pick({0U, 1U, 0x7f800000U, 0x80000000U, ~0U, dice.word()});
  const dovetail_specialization values{dice.below(5), entries.data(), sizeof data, data.data()};
  variant.resize(std::max<size_t>(baked.size(), 1));
  const dovetail_patch_stage stage{baked.data(), baked.size(), &values, variant.data()};
  dovetail_error error{};
  dovetail_patch(&stage, 1, &error);
  return error;
}

}  // namespace

Outcome run_patch_target(const FuzzInput& input) {
  constexpr size_t kHeaderBytes = 32;
  Container baked = container_in(input.stored);
  Container variant;
  const bool is_whole = patch(baked, variant, input.options).kind == DOVETAIL_OK;
  if (is_whole)
    return {.accepted = true, .fault = has_validator() ? validator_problems(variant) : container_problems(variant)};

  if (baked.size() >= kHeaderBytes) dxil::sign(std::array{std::span<uint8_t>(baked)});
  const dovetail_error error = patch(baked, variant, input.options);
  if (error.kind != DOVETAIL_OK) return {.message = error.message, .fault = error.message[0] == 0 ? "no message" : ""};
  uint32_t count = 0;
  const bool opens =
      dovetail_list_baked_constants(variant.data(), variant.size(), nullptr, &count, nullptr) == DOVETAIL_OK;
  return {.accepted = true, .fault = opens ? "" : "a variant does not open"};
}

Spirv bake_container(const FuzzInput& input) {
  std::vector<dovetail_stage_desc> stages;
  for (const Spirv& module : input.modules) stages.push_back({.spirv = module.data(), .spirv_size = module.size() * 4});
  const Pipeline pipeline = create(dovetail_pipeline_desc{.stages = stages.data(),
                                                          .stage_count = static_cast<uint32_t>(stages.size()),
                                                          .state = {.patch_size = DOVETAIL_PATCH_SIZE_FROM_SHADER},
                                                          .options = {.patchable = 1}});
  if (!pipeline) return {};
  const dovetail_shader& shader = pipeline->shaders[pipeline->shader_count - 1];
  Spirv words(1 + (shader.size + 3) / 4);
  words[0] = static_cast<uint32_t>(shader.size);
  std::memcpy(&words[1], shader.code, shader.size);
  return words;
}

}  // namespace dovetail::test
