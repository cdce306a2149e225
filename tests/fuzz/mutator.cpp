#include "tests/fuzz/mutator.h"

#include <algorithm>
#include <array>
#include <map>

#include <spirv/unified1/spirv.hpp>

namespace dovetail::test {
namespace {

constexpr size_t kHeaderWords = 5;

// Edges of ranges, as integers and as floats.
constexpr std::array<uint32_t, 24> kEdges = {
    0,   1,    2,      3,       4,       7,          8,          16,         31,         32,         33,         64,
    255, 1025, 0xffff, 0x10000, 1 << 22, 0x3f800000, 0x7f800000, 0xff800000, 0x7fc00000, 0x7fffffff, 0x80000000, ~0U};

struct Instruction {
  uint32_t op;
  std::vector<uint32_t> operands;
};

uint32_t damaged(uint32_t word, Dice& dice) {
  switch (dice.below(5)) {
    case 0: return word ^ 1U << dice.below(32);
    case 1: return word + dice.between(1, 8);
    case 2: return word - dice.between(1, 4);
    case 3: return dice.below(48);
    default: return dice.pick(kEdges);
  }
}

void mutate_words(Spirv& words, Dice& dice) {
  if (words.empty()) return words.push_back(dice.word());
  const uint32_t at = dice.below(dice.one_in(4) ? std::min<size_t>(words.size(), 16) : words.size());
  switch (dice.below(8)) {
    case 0: words.resize(at); break;
    case 1: words.erase(words.begin() + at); break;
    case 2: words[at] = dice.pick(words); break;
    default: words[at] = damaged(words[at], dice); break;
  }
}

// Empty if the word counts do not add up.
std::vector<Instruction> split(const Spirv& module) {
  std::vector<Instruction> instructions;
  for (size_t at = kHeaderWords, count = 0; at < module.size(); at += count) {
    count = module[at] >> spv::WordCountShift;
    if (count == 0 || at + count > module.size()) return {};
    const uint32_t* first = &module[at];
    instructions.push_back({*first & spv::OpCodeMask, {first + 1, first + count}});
  }
  return instructions;
}

bool is_type(uint32_t op) { return op >= spv::OpTypeVoid && op <= spv::OpTypeFunction; }
bool is_control_flow(const Instruction& each) { return each.op >= spv::OpPhi && each.op <= spv::OpSwitch; }

bool is_in_focus(uint32_t op, Focus focus) {
  if (focus == Focus::Anywhere) return op > spv::OpLine;
  return op == spv::OpDecorate || op == spv::OpMemberDecorate || op == spv::OpExecutionMode || is_type(op);
}

class Mutator {
 public:
  Mutator(std::vector<Instruction>& code, Focus focus, Dice& dice) : code_(code), focus_(focus), dice_(dice) {
    for (const Instruction& each : code) {
      bool has_result = false;
      bool has_type = false;
      spv::HasResultAndType(static_cast<spv::Op>(each.op), &has_result, &has_type);
      const size_t result_at = has_type ? 1 : 0;
      if (has_result && result_at < each.operands.size()) {
        definitions_[each.operands[result_at]] = {each.op, has_type ? each.operands[0] : 0,
                                                  static_cast<uint32_t>(&each - code.data())};
      }
    }
  }

  void mutate() {
    const uint32_t at = choose_victim();
    const auto place = code_.begin() + at;
    const uint32_t roll = dice_.below(28);
    if (roll < 9) return replace_id(*place);
    if (roll < 12) return damage_operand(*place);
    if (roll < 15) return replace_opcode(*place);
    if (roll < 17) return add_decoration();
    if (roll > 23) return make_constant(at);
    switch (roll) {
      case 17: code_.erase(place); break;
      case 18:
        code_.insert(dice_.one_in(2) ? place : code_.begin() + dice_.below(code_.size()), Instruction(*place));
        break;
      case 19: std::swap(*place, dice_.one_in(2) ? code_[(at + 1) % code_.size()] : dice_.pick(code_)); break;
      case 20: resize_operands(*place); break;
      case 21: replace_id(code_[choose(is_control_flow)]); break;
      default: damage_operand(code_[choose([](auto& each) { return each.op == spv::OpConstant; })], true); break;
    }
  }

 private:
  struct Definition {
    uint32_t op;
    uint32_t type;
    uint32_t position;
  };

  // Any instruction, if none is suitable.
  template <class IsSuitable>
  uint32_t choose(IsSuitable&& is_suitable) {
    std::vector<uint32_t> suitable;
    for (uint32_t i = 0; i < code_.size(); ++i) {
      if (is_suitable(code_[i])) suitable.push_back(i);
    }
    return suitable.empty() ? dice_.below(code_.size()) : dice_.pick(suitable);
  }

  // Half the time every opcode is as likely as any other, so that the rare ones do not drown in loads and stores.
  uint32_t choose_victim() {
    std::vector<uint32_t> ops;
    for (const Instruction& each : code_) {
      if (is_in_focus(each.op, focus_) && std::ranges::find(ops, each.op) == ops.end()) ops.push_back(each.op);
    }
    if (ops.empty() || dice_.one_in(2)) return choose([&](auto& each) { return is_in_focus(each.op, focus_); });
    return choose([op = dice_.pick(ops)](auto& each) { return each.op == op; });
  }

  // Turns the definition of an operand into a constant. Valid code may then fold into what DXIL forbids.
  void make_constant(uint32_t user) {
    if (code_[user].operands.empty()) return replace_opcode(code_[user]);
    const auto old = definitions_.find(dice_.pick(code_[user].operands));
    if (old == definitions_.end() || old->second.type == 0) return replace_id(code_[user]);
    Instruction constant{dice_.pick({spv::OpConstant, spv::OpConstant, spv::OpConstantNull, spv::OpUndef}),
                         {old->second.type, old->first}};
    if (constant.op == spv::OpConstant) constant.operands.push_back(dice_.pick(kEdges));
    const uint32_t at = old->second.position;
    const auto first_function =
        static_cast<uint32_t>(std::ranges::find(code_, spv::OpFunction, &Instruction::op) - code_.begin());
    code_.erase(code_.begin() + at);
    code_.insert(code_.begin() + std::min(at, first_function), constant);
  }

  // Mostly by an id of the same sort, which often leaves the module valid and so reaches the later layers.
  void replace_id(Instruction& instruction) {
    if (instruction.operands.empty()) return replace_opcode(instruction);
    const uint32_t one = dice_.below(instruction.operands.size());
    uint32_t& operand = instruction.operands[std::max(one, dice_.below(instruction.operands.size()))];
    const auto old = definitions_.find(operand);
    if (old == definitions_.end()) return damage_operand(instruction);
    const uint32_t likeness = dice_.below(8);
    std::vector<uint32_t> candidates;
    for (const auto& [id, other] : definitions_) {
      const bool is_alike = old->second.type != 0 && likeness > 2 ? other.type == old->second.type
                            : likeness == 1                       ? is_type(other.op) == is_type(old->second.op)
                                                                  : other.op == old->second.op;
      if (is_alike || likeness == 0) candidates.push_back(id);
    }
    operand = dice_.pick(candidates);
  }

  void damage_operand(Instruction& instruction, bool last = false) {
    if (instruction.operands.empty()) return replace_opcode(instruction);
    uint32_t& operand = last ? instruction.operands.back() : dice_.pick(instruction.operands);
    operand = damaged(operand, dice_);
  }

  void resize_operands(Instruction& instruction) {
    if (instruction.operands.empty()) return instruction.operands.push_back(dice_.below(8));
    if (dice_.one_in(2)) return instruction.operands.pop_back();
    instruction.operands.push_back(uint32_t{dice_.pick(instruction.operands)});
  }

  // Opcodes that are close in number are close in kind.
  void replace_opcode(Instruction& instruction) {
    constexpr size_t kExtendedOpcode = 3;
    constexpr uint32_t kExtendedOpcodes = 82;
    if (instruction.op == spv::OpExtInst && instruction.operands.size() > kExtendedOpcode) {
      instruction.operands[kExtendedOpcode] = dice_.below(kExtendedOpcodes);
    } else if (dice_.one_in(3)) {
      instruction.op =
          code_[choose([&](auto& each) { return each.operands.size() == instruction.operands.size(); })].op;
    } else {
      const uint32_t number = dice_.one_in(4) ? dice_.below(spv::OpPtrDiff + 1) : instruction.op + dice_.below(13) - 6;
      instruction.op = number & spv::OpCodeMask;
    }
  }

  // A new one for something that has one already; or the same with an execution mode.
  void add_decoration() {
    const uint32_t op = dice_.pick({spv::OpDecorate, spv::OpDecorate, spv::OpMemberDecorate, spv::OpExecutionMode});
    const uint32_t at = choose([&](const Instruction& each) { return each.op == op; });
    Instruction added = code_[at];
    added.operands.resize(op == spv::OpMemberDecorate ? 2 : 1);
    added.operands.push_back(dice_.below(spv::DecorationAlignment));
    if (!dice_.one_in(4)) added.operands.push_back(dice_.one_in(2) ? dice_.below(4) : damaged(0, dice_));
    code_.insert(code_.begin() + at + 1, added);
  }

  std::vector<Instruction>& code_;
  Focus focus_;
  Dice& dice_;
  std::map<uint32_t, Definition> definitions_;
};

}  // namespace

void mutate(Spirv& module, Focus focus, Dice& dice) {
  std::vector<Instruction> code = focus == Focus::Words ? std::vector<Instruction>() : split(module);
  if (code.empty() || (focus == Focus::Anywhere && dice.one_in(16))) return mutate_words(module, dice);
  Mutator(code, focus, dice).mutate();
  module.resize(kHeaderWords);
  for (const Instruction& each : code) {
    module.push_back(static_cast<uint32_t>(each.operands.size() + 1) << spv::WordCountShift | each.op);
    module.insert(module.end(), each.operands.begin(), each.operands.end());
  }
}

}  // namespace dovetail::test
