// The path that every instruction takes: check, fold, simplify, number, append.
#include "ir/build/builder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ir/build/evaluate.h"
#include "ir/build/simplify.h"
#include "ir/effects.h"
#include "ir/error.h"
#include "ir/limits.h"

namespace dovetail::ir {
namespace {

// A rule's result is simplified in turn, and must not walk a whole chain of instructions.
constexpr uint32_t kDeepestSimplification = 8;

struct OperandRule {
  TypeMask types = 0;
  bool takes_overload = false;
  bool must_be_constant = false;
};

// Indexed by the letters of a signature.
constexpr auto kOperandRules = [] {
  using namespace op_table;  // NOLINT(google-build-using-namespace)
  std::array<OperandRule, 128> rules{};
  rules['T'] = {0, true};
  rules['U'] = {kNone, true};
  rules['b'] = {kBool};
  rules['i'] = {kI32};
  rules['I'] = {kI32 | kNone};
  rules['f'] = {kF32};
  rules['F'] = {kF32 | kNone};
  rules['k'] = rules['c'] = {kI32, false, true};
  rules['x'] = rules['*'] = {kScalar};
  rules['h'] = {type_mask(Type::Handle)};
  rules['t'] = {type_mask(Type::Tuple)};
  return rules;
}();

constexpr bool is_denormal_f32(uint64_t bits) { return (bits & 0x7f800000) == 0 && (bits & 0x7fffff) != 0; }

}  // namespace

Builder::Builder(Shader& shader, Function& function, bool optimise, uint32_t expected_size)
    : shader_(shader),
      function_(function),
      dominance_(shader.arena(), expected_size),
      values_(shader.arena(), function, expected_size),
      regions_(shader.arena()),
      closed_loops_(shader.arena()),
      array_writes_(shader.arena()),
      optimise_(optimise) {
  function.code.reserve(expected_size);
  function.pool.reserve(expected_size / 2);
  regions_.reserve(8);
}

Value Builder::real(Type type, double value) {
  if (!is_float(type)) fail(ErrorKind::Invalid, word_, "a floating-point operation is applied to another type");
  return constant(type, from_double(type, value));
}

void Builder::fail_invisible() const {
  fail(ErrorKind::Invalid, word_, "a value is used where its definition does not dominate");
}

void Builder::check(const Inst& head, std::span<const Value> operands) const {
  const OpInfo& row = info(head.op);
  const TypeMask overload = type_mask(head.type);
  const std::string_view letters = row.operands();
  bool fits = (row.overloads & overload) != 0 && (operands.size() == letters.size() || head.op == Op::Call);
  for (size_t i = 0; fits && i < operands.size(); ++i) {
    const OperandRule rule = kOperandRules[static_cast<uint8_t>(letters[std::min(i, letters.size() - 1)])];
    fits = ((rule.types | (rule.takes_overload ? overload : 0)) & type_mask(operands[i].type())) != 0 &&
           (!rule.must_be_constant || operands[i].is_constant());
    check_visible(operands[i]);
  }
  if (!fits || (row.form == Form::Cast && !is_legal_conversion(head.op, operands[0].type(), head.type))) {
    fail(ErrorKind::Invalid, word_, "the operation '%s' cannot take operands of these types", row.name);
  }
  if ((row.stages & mask_of(shader_.stage)) == 0) {
    fail(ErrorKind::Unsupported, word_, "D3D12 has no '%s' in a %s shader", row.name, name_of(shader_.stage));
  }
  if (!reachable_) fail(ErrorKind::Internal, word_, "'%s' follows a terminator", row.name);
}

Value Builder::emit(Op op, Type overload, std::span<const Value> operands, Imm imm, uint8_t flags) {
  const size_t expected = info(op).operands().size();
  if (operands.size() < expected && op != Op::Call) {
    std::array<Value, kMaxFixedOperands> padded;
    std::ranges::copy(operands, padded.begin());
    return emit(op, overload, std::span(padded).first(expected), imm, flags);
  }
  if (precise_ && has_any(op, kArithmetic) && is_float(overload)) flags |= kPrecise;
  const Inst head{op, overload, flags, 0, imm.bits};
  check(head, operands);
  return emit_unchecked(head, operands);
}

Value Builder::emit_unchecked(const Inst& head, std::span<const Value> operands) {
  const Op op = head.op;
  if (has_any(op, kReadsMemory | kWritesMemory)) return emit_memory_op(head, operands);
  if (has_any(op, kSideEffect | kConvergent | kUnique)) {
    return op == Op::Discard && known_bits(operands[0]) == 0U ? Value() : append(head, operands);
  }
  const bool may_fold =
      op == Op::Extract ? function_[operands[0]].op == Op::SplitDouble : op == Op::Select || has_any(op, kArithmetic);
  if (!may_fold) return number(head, operands);

  // Constants come last, which halves the patterns that `simplify` must know.
  std::array<Value, 2> swapped;
  if (has_any(op, kCommutative) && operands[0].raw() > operands[1].raw()) {
    operands = swapped = {operands[1], operands[0]};
  }
  if (const Value folded = fold(head, operands)) return folded;
  if (optimise_ && simplify_depth_ < kDeepestSimplification) {
    const bool was_precise = std::exchange(precise_, precise_ || (head.flags & kPrecise) != 0);
    ++simplify_depth_;
    const Value simpler = simplify(*this, head, operands);
    --simplify_depth_;
    precise_ = was_precise;
    if (simpler) return simpler;
  }
  return number(head, operands);
}

Value Builder::extract(Value tuple, uint32_t element) {
  const Type type =
      tuple.type() == Type::Tuple ? element_type(function_[tuple].op, function_[tuple].type, element) : Type::Void;
  return emit(Op::Extract, type, {tuple}, element);
}

Value Builder::fold(const Inst& head, std::span<const Value> operands) {
  if (head.op == Op::Extract) {
    const Value whole = function_[operands[0]].operands[0];
    return whole.is_constant() ? constant(Type::I32, bits(whole) >> (32 * (head.imm & 1))) : Value();
  }
  if (head.op == Op::Select) return operands[0].is_constant() ? operands[bits(operands[0]) != 0 ? 1 : 2] : Value();
  if (!operands.back().is_constant()) return {};
  // Instr.NoUDivByZero and Instr.NoIDivByZero. SPIR-V leaves the result open.
  if (has_any(head.op, kDivision) && bits(operands[1]) == 0) return constant(head.type, all_ones(head.type));

  const Type result = result_type(head.op, head.type);
  if (result == Type::Tuple || !std::ranges::all_of(operands, &Value::is_constant)) return {};
  const bool flushes = shader_.modes.denorms == DenormMode::Flush && head.op != Op::Bitcast;
  const auto flushed = [&](Type type, uint64_t raw) {
    return flushes && type == Type::F32 && is_denormal_f32(raw) ? raw & 0x80000000 : raw;
  };
  std::array<uint64_t, 8> inputs{};
  for (size_t i = 0; i < operands.size(); ++i) {
    inputs[i] = flushed(operands[i].type(), bits(operands[i]));
  }
  if (has_any(head.op, kDerivative)) return zero(result);
  const auto value = evaluate(head.op, head.type, operands[0].type(), std::span(inputs).first(operands.size()));
  return value ? constant(result, flushed(result, *value)) : Value();
}

// Whether an earlier instruction with the same operands gives here what it gave there. The lanes that run here are
// some of those that ran it together, unless it is in a loop, which they may have left at different times.
bool Builder::still_holds(uint32_t known) const {
  if (!dominance_.dominates(known)) return false;
  if (!has_any(function_[known].op, kDependsOnLanes | kReadsLane)) return true;
  const Effects effects = effects_of(shader_, function_, function_[known]);
  return (effects & kReadsLane) == 0 && ((effects & kDependsOnLanes) == 0 || !is_in_closed_loop(known));
}

Value Builder::number(const Inst& head, std::span<const Value> operands) {
  uint32_t& known = values_.find(head, operands);
  if (known != ValueTable::kEmpty && still_holds(known)) {
    return Value::instruction(known, result_type(head.op, head.type));
  }
  const Value made = append(head, operands);
  known = made.index();
  return made;
}

Value Builder::append(const Inst& head, std::span<const Value> operands) {
  const uint32_t index = function_.size();
  if (index >= limits::kInstructions || function_.pool.size() >= size_t{4} * limits::kInstructions) {
    fail(ErrorKind::OverLimit, word_, "a function grows past the limit of %u instructions", limits::kInstructions);
  }
  // Filled in where it lies: a copy of fields that were just written one by one would stall on them.
  Inst& inst = function_.code.emplace_back();
  inst.op = head.op;
  inst.type = head.type;
  inst.flags = head.flags;
  inst.imm = head.imm;
  inst.word = word_;
  if (operands.size() <= Inst::kInlineOperands) {
    inst.count = static_cast<uint8_t>(operands.size());
    for (size_t i = 0; i < Inst::kInlineOperands; ++i) inst.operands[i] = i < operands.size() ? operands[i] : Value();
  } else {
    inst.count = Inst::kPooled;
    inst.operands = {Value::from_raw(size32(function_.pool)), Value::from_raw(size32(operands))};
    function_.pool.insert(function_.pool.end(), operands.begin(), operands.end());
  }
  const Type result = result_type(head.op, head.type);
  return result == Type::Void ? Value() : Value::instruction(index, result);
}

}  // namespace dovetail::ir
