#include "translator/scan/module.h"

namespace dovetail::translator {

void Module::fail_out_of_bound(Id id, uint32_t word) const {
  fail(Invalid, word, "the id %u is not below the module's bound of %u", id, size32(ids));
}

uint32_t Module::block_of(Id label, const FunctionInfo& function, uint32_t word) const {
  const IdInfo& id = info(label, word);
  if (id.kind != IdKind::Label || id.index - function.first_block >= function.blocks) {
    fail(Invalid, word, "%%%u is not a block of this function", label);
  }
  return id.index;
}

uint32_t Module::function_of(Id id, uint32_t word) const {
  if (info(id, word).kind != IdKind::Function) fail(Invalid, word, "%%%u is not a function", id);
  return ids[id].index;
}

uint32_t Module::callee_of(const FunctionInfo& caller, uint32_t call) const {
  const uint32_t word = calls[caller.first_call + call];
  return function_of(at(word)[op_call::kFunction], word);
}

const Decoration* Module::find_decoration(Id id, spv::Decoration kind) const {
  for (uint32_t i = ids[id].decorations; i != 0; i = decorations[i].next) {
    if (decorations[i].kind == kind && decorations[i].member == kAbsent) return &decorations[i];
  }
  return nullptr;
}

std::span<const uint32_t> words(const Module& module) { return module.words; }

std::span<const EntryPoint> entry_points(const Module& module) { return module.entry_points; }

// Any word that equals the constant's id counts, so a literal can only err on the safe side.
uint64_t find_used_specializations(const Module& module) {
  using enum spv::Op;
  constexpr uint32_t kHeaderWords = 5;
  const auto is_settable = [](spv::Op op) { return op >= OpSpecConstantTrue && op <= OpSpecConstant; };
  uint64_t used = 0;
  for (uint32_t word = kHeaderWords; word < module.words.size(); word = module.at(word).next_word()) {
    const Instruction inst = module.at(word);
    const spv::Op op = inst.opcode();
    if (op == OpName || op == OpDecorate || op == OpMemberDecorate || op == OpLine || op == OpConstant ||
        is_settable(op))
      continue;
    for (const Id id : inst.from(1)) {
      if (id >= module.ids.size() || module.ids[id].kind != IdKind::Constant || module.ids[id].decorations == 0)
        continue;
      const Decoration* number = module.find_decoration(id, spv::Decoration::SpecId);
      if (number != nullptr) used |= uint64_t{1} << module.operand(*number) % 64;
    }
  }
  return used;
}

SpecializationInfo find_specialization(const Module& module, uint32_t id) {
  for (const uint32_t word : module.declarations) {
    const Instruction constant = module.at(word);
    if (constant.opcode() < spv::Op::OpSpecConstantTrue || constant.opcode() > spv::Op::OpSpecConstant) continue;
    if (module.decoration_value(constant.result(), spv::Decoration::SpecId) != id) continue;
    if (constant.opcode() != spv::Op::OpSpecConstant) return {SpecializationType::Bool, 32};
    for (const uint32_t type_word : module.declarations) {
      const Instruction type = module.at(type_word);
      if (type[op_type::kResult] != constant.result_type()) continue;
      if (type.opcode() == spv::Op::OpTypeFloat) return {SpecializationType::Float, type[op_type_number::kWidth]};
      if (type.opcode() == spv::Op::OpTypeInt) {
        return {type[op_type_number::kSignedness] != 0 ? SpecializationType::Signed : SpecializationType::Unsigned,
                type[op_type_number::kWidth]};
      }
    }
    break;
  }
  return {};
}

}  // namespace dovetail::translator
