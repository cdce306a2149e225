#include "linker/cross_stage/transplant.h"

#include <algorithm>
#include <array>
#include <optional>

#include "ir/build/float_freedom.h"
#include "linker/layout/bindings.h"

namespace dovetail::linker {

bool is_portable_arithmetic(const Inst& inst) {
  constexpr ir::TypeMask kPlain = ir::type_mask(Type::Bool, Type::I32, Type::F32);
  return inst.op >= Op::Select && inst.op <= Op::Dot4 && !ir::has_any(inst.op, ir::kGuarded) &&
         (inst.type == Type::Void || (ir::type_mask(inst.type) & kPlain) != 0);
}

Transplant::Transplant(const Shader& from, Builder& to)
    : from_(from), source_(from.functions[0]), to_(to), map_(from.arena()), stack_(from.arena()) {}

void Transplant::bind(Value value, Value replacement) {
  map_.resize(source_.size());
  map_[value.index()] = replacement;
}

Value Transplant::known(Value value) {
  if (value.is_constant()) return to_.constant(value.type(), from_.constants.bits(value));
  return map_.empty() ? Value() : map_[value.index()];
}

Value Transplant::bring(Value root) {
  if (const Value done = known(root)) return done;
  // Or the driver could cancel a large term here against one of the other stage.
  std::optional<ir::PreciseScope> precise;
  if (std::min(freedom_of(from_.modes), freedom_of(to_.shader().modes)) != ir::FloatFreedom::Reals)
    precise.emplace(to_);
  stack_.push_back(root);
  while (!stack_.empty()) {
    const Value value = stack_.back();
    const auto operands = source_.operands(source_[value]);
    const auto missing = std::ranges::find_if(operands, [&](Value operand) { return !known(operand); });
    if (missing != operands.end()) {
      stack_.push_back(*missing);
    } else {
      bind(value, rebuild(source_[value]));
      stack_.pop_back();
    }
  }
  return known(root);
}

Value Transplant::rebuild(const Inst& inst) {
  std::array<Value, ir::kMaxFixedOperands> operands;
  size_t count = 0;
  for (const Value operand : source_.operands(inst)) operands[count++] = known(operand);
  const uint32_t imm = inst.op == Op::Handle ? bring_resource(inst.imm) : inst.imm;
  return to_.emit(inst.op, inst.type, std::span<const Value>(operands.data(), count), imm, inst.flags);
}

uint32_t Transplant::bring_resource(uint32_t index) {
  ir::Resource wanted = from_.resources[index];
  Shader& shader = to_.shader();
  uint32_t found = find_constant_buffer(shader, wanted);
  if (found == kNoResource) {
    found = size32(shader.resources);
    wanted.name = shader.add_name(from_.name(wanted.name));
    wanted.word = 0;
    shader.resources.push_back(wanted);
  }
  shader.resources[found].bytes = std::max(shader.resources[found].bytes, wanted.bytes);
  return found;
}

}  // namespace dovetail::linker
