#include "linker/cross_stage/transplant.h"

#include <algorithm>
#include <array>
#include <optional>

#include "ir/build/float_freedom.h"
#include "linker/layout/bindings.h"

namespace dovetail::linker {

bool is_portable_arithmetic(const Inst& inst) {
  constexpr ir::TypeMask kPlain = ir::type_mask(Type::Bool, Type::I32, Type::F32);
  return (inst.op == Op::Select || ir::has_any(inst.op, ir::kArithmetic)) && ir::info(inst.op).effects == ir::kPure &&
         (inst.type == Type::Void || (ir::type_mask(inst.type) & kPlain) != 0);
}

Transplant::Transplant(const Shader& from, Builder& to)
    : from_(from), source_(from.entry()), to_(to), map_(from.arena()), stack_(from.arena()) {}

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
  const ir::Imm imm = inst.op == Op::Handle ? ir::Imm(bring_resource(inst.resource())) : inst.imm;
  return to_.emit(inst.op, inst.type, std::span<const Value>(operands.data(), count), imm, inst.flags);
}

ResourceId Transplant::bring_resource(ResourceId resource) {
  ir::Resource wanted = from_.resources[resource];
  Shader& shader = to_.shader();
  ResourceId found = find_constant_buffer(shader, wanted);
  if (!found) {
    wanted.name = shader.add_name(from_.name(wanted.name));
    wanted.word = 0;
    found = shader.resources.add(wanted);
  }
  shader.resources[found].bytes = std::max(shader.resources[found].bytes, wanted.bytes);
  return found;
}

}  // namespace dovetail::linker
