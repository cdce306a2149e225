#include "ir/analysis/non_finite.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ir/build/evaluate.h"

namespace dovetail::ir {
namespace {

class NonFiniteMarker {
 public:
  NonFiniteMarker(const Constants& constants, Function& function, Arena& arena)
      : constants_(constants), function_(function), seen_(function.size(), 0, arena), pending_(arena) {}

  // A driver inlines, and so sees a test in one function of what another computes.
  void reach_what_leaves() {
    for (uint32_t index = 0; index < function_.size(); ++index) {
      if (function_[index].op == Op::Call || function_[index].op == Op::Return) reach(index);
    }
    reach_array_stores();
  }

  void run() {
    for (uint32_t index = 0; index < function_.size(); ++index) {
      Inst& inst = function_.code[index];
      if (!is_float_arithmetic(inst)) continue;
      if (is_trivial_if_finite(inst)) inst.flags |= kPrecise;
      if (tests_for_non_finite(inst)) reach(index);
    }
    bool reads_an_array = false;
    while (!pending_.empty()) {
      Inst& inst = function_.code[pending_.back()];
      pending_.pop_back();
      if (is_float_arithmetic(inst)) inst.flags |= kPrecise;
      if (inst.op == Op::LoadArray && !std::exchange(reads_an_array, true)) reach_array_stores();
      for (const Value operand : function_.operands(inst)) {
        if (operand.is_instruction() && is_float(operand.type())) reach(operand.index());
      }
    }
  }

 private:
  static bool is_float_arithmetic(const Inst& inst) { return has_any(inst.op, kArithmetic) && is_float(inst.type); }

  template <class Test>
  bool has_constant(const Inst& inst, Test test) const {
    return std::ranges::any_of(function_.operands(inst), [&](Value operand) {
      return operand.is_constant() && test(to_double(operand.type(), constants_.bits(operand)));
    });
  }

  static bool has_equal_operands(const Inst& inst) { return inst.count == 2 && inst.operands[0] == inst.operands[1]; }

  bool is_trivial_if_finite(const Inst& inst) const {
    const bool has_zero = has_constant(inst, [](double number) { return number == 0; });
    switch (inst.op) {
      case Op::FSub: return has_equal_operands(inst);
      case Op::FDiv: return has_equal_operands(inst) || has_zero;
      case Op::FMul:
      case Op::FMad:
      case Op::Fma:
      case Op::Dot2:
      case Op::Dot3:
      case Op::Dot4: return has_zero;
      default: return false;
    }
  }

  bool tests_for_non_finite(const Inst& inst) const {
    if (inst.op == Op::IsNan || inst.op == Op::IsInf) return true;
    const bool has_non_finite = has_constant(inst, [](double number) { return !std::isfinite(number); });
    return has_non_finite || (info(inst.op).form == Form::Compare && has_equal_operands(inst));
  }

  void reach(uint32_t index) {
    if (std::exchange(seen_[index], 1) == 0) pending_.push_back(index);
  }

  // A driver may keep an array in registers, and so see through it.
  void reach_array_stores() {
    for (uint32_t index = 0; index < function_.size(); ++index) {
      if (function_[index].op == Op::StoreArray) reach(index);
    }
  }

  const Constants& constants_;
  Function& function_;
  Vec<uint8_t> seen_;
  Vec<uint32_t> pending_;
};

}  // namespace

void mark_non_finite_arithmetic(Shader& shader) {
  for (Function& function : shader.functions) {
    NonFiniteMarker marker(shader.constants, function, shader.arena());
    if (shader.functions.size() > 1) marker.reach_what_leaves();
    marker.run();
  }
}

}  // namespace dovetail::ir
