#include "tests/fuzz/input.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "tests/fuzz/mutator.h"
#include "tests/support/system.h"

namespace dovetail::test {
namespace {

constexpr uint32_t kTargets = 4;
constexpr size_t kMostModules = 6;

uint32_t execution_model_of(const Spirv& module) {
  for (size_t at = 5; at + 1 < module.size(); at += std::max(module[at] >> spv::WordCountShift, 1U)) {
    if ((module[at] & spv::OpCodeMask) == spv::OpEntryPoint) return module[at + 1];
  }
  return spv::ExecutionModelMax;
}

// The table of constants is the last few words of many, and most of what the patcher reads.
void damage_container(Spirv& words, Dice& dice) {
  constexpr size_t kTableWords = 24;
  if (dice.one_in(4)) return;
  const size_t kept = dice.one_in(2) ? 0 : words.size() - std::min(words.size(), kTableWords);
  Spirv tail(words.begin() + static_cast<ptrdiff_t>(kept), words.end());
  mutate(tail, Focus::Words, dice);
  words.resize(kept);
  words.insert(words.end(), tail.begin(), tail.end());
}

}  // namespace

bool is_library(const FuzzInput& input, const Spirv& module) {
  return &module != input.modules.data() && execution_model_of(module) == spv::ExecutionModelMax;
}

// The target, the options, and then the cache and each module after its length in words.
std::string encode(const FuzzInput& input) {
  Spirv words = {static_cast<uint32_t>(input.target), input.options};
  const auto add = [&](const Spirv& part) {
    words.push_back(static_cast<uint32_t>(part.size()));
    words.insert(words.end(), part.begin(), part.end());
  };
  add(input.stored);
  std::ranges::for_each(input.modules, add);
  return std::string(as_text(words));
}

FuzzInput decode(std::string_view bytes) {
  const auto take = [&](size_t count) {
    const std::string_view part = bytes.substr(0, count * sizeof(uint32_t));
    bytes.remove_prefix(part.size());
    return words_of(part);
  };
  const auto take_word = [&] {
    const Spirv word = take(1);
    return word.empty() ? 0 : word[0];
  };
  FuzzInput input{static_cast<FuzzTarget>(take_word() % kTargets), take_word(), take(take_word())};
  while (input.modules.empty() || (!bytes.empty() && input.modules.size() < kMostModules)) {
    input.modules.push_back(take(take_word()));
  }
  return input;
}

void mutate(FuzzInput& input, Dice& dice) {
  if (input.target == FuzzTarget::Cache) return mutate(input.stored, Focus::Words, dice);
  if (dice.one_in(3)) input.options = dice.word();
  if (input.target == FuzzTarget::Patch) return damage_container(input.stored, dice);
  if (input.modules.size() > 1 && dice.one_in(20))
    input.modules.erase(input.modules.begin() + dice.below(input.modules.size()));
  mutate(dice.pick(input.modules), input.target == FuzzTarget::Linker ? Focus::Interface : Focus::Anywhere, dice);
}

void mix_stages(FuzzInput& input, const FuzzInput& other, Dice& dice) {
  const Spirv& stranger = dice.pick(other.modules);
  const auto rival = std::ranges::find(input.modules, execution_model_of(stranger), execution_model_of);
  if (rival != input.modules.end() && !dice.one_in(20)) {
    *rival = stranger;
  } else if (input.modules.size() < kMostModules) {
    input.modules.push_back(stranger);
  }
}

}  // namespace dovetail::test
