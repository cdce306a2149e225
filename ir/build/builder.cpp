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

// What an operand may be: a bit for each type that a value may have, and the same again for constants.
struct OperandRule {
  uint32_t allowed = 0;
  uint32_t overload = 0;  // More, once shifted by the overload's type.
};

constexpr uint32_t kConstantShift = 16;

constexpr uint32_t kind_of(Value value) {
  return 1U << (static_cast<uint32_t>(value.type()) + (value.is_constant() ? kConstantShift : 0));
}

// Indexed by the letters of a signature.
constexpr auto kOperandRules = [] {
  using namespace op_table;  // NOLINT(google-build-using-namespace)
  constexpr uint32_t kEither = 1U << kConstantShift | 1U;
  std::array<OperandRule, 128> rules{};
  rules['T'] = {0, kEither};
  rules['U'] = {kNone, kEither};
  rules['b'] = {kBool * kEither};
  rules['i'] = {kI32 * kEither};
  rules['I'] = {kI32 * kEither | kNone};
  rules['f'] = {kF32 * kEither};
  rules['F'] = {kF32 * kEither | kNone};
  rules['k'] = rules['c'] = {uint32_t{kI32} << kConstantShift};
  rules['x'] = rules['*'] = {kScalar * kEither};
  rules['h'] = {type_mask(Type::Handle)};
  rules['t'] = {type_mask(Type::Tuple)};
  return rules;
}();

constexpr bool is_denormal_f32(uint64_t bits) { return (bits & 0x7f800000) == 0 && (bits & 0x7fffff) != 0; }

}  // namespace

Builder::Builder(Shader& shader, Function& function, Algebra algebra, uint32_t expected_size)
    : shader_(shader),
      function_(function),
      dominance_(shader.arena(), expected_size),
      values_(shader.arena(), function, expected_size),
      regions_(shader.arena()),
      closed_loops_(shader.arena()),
      array_writes_(shader.arena()),
      stage_(mask_of(shader.stage)),
      optimise_(algebra != Algebra::Off),
      rewrites_floats_(algebra == Algebra::On) {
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

void Builder::fail_check(const Inst& head, std::span<const Value> operands, bool types_fit) const {
  const OpInfo& row = info(head.op);
  for (const Value operand : operands) check_visible(operand);
  if (!types_fit) fail(ErrorKind::Invalid, word_, "the operation '%s' cannot take operands of these types", row.name);
  if ((row.stages & stage_) == 0) {
    fail(ErrorKind::Unsupported, word_, "D3D12 has no '%s' in a %s shader", row.name, name_of(shader_.stage));
  }
  fail(ErrorKind::Internal, word_, "'%s' follows a terminator", row.name);
}

void Builder::fail_too_long() const {
  fail(ErrorKind::OverLimit, word_, "a function grows past the limit of %u instructions", limits::kInstructions);
}

template <size_t kCount>
inline Value Builder::push(const Inst& head, std::span<const Value, kCount> operands) {
  const uint32_t index = function_.size();
  if (index >= limits::kInstructions) fail_too_long();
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
    if (function_.pool.size() >= size_t{4} * limits::kInstructions) fail_too_long();
    inst.count = Inst::kPooled;
    inst.operands = {Value::from_raw(size32(function_.pool)), Value::from_raw(size32(operands))};
    function_.pool.insert(function_.pool.end(), operands.begin(), operands.end());
  }
  const Type result = result_type(head.op, head.type);
  return result == Type::Void ? Value() : Value::instruction(index, result);
}

template <size_t kCount>
inline Value Builder::find_or_append(const Inst& head, std::span<const Value, kCount> operands) {
  uint32_t& known = values_.find(head, operands);
  if (known != ValueTable::kEmpty && still_holds(known)) {
    return Value::instruction(known, result_type(head.op, head.type));
  }
  known = function_.size();
  return push(head, operands);
}

template <size_t kCount>
Value Builder::optimise(const Inst& head, std::span<const Value, kCount> operands) {
  const Op op = head.op;
  if (has_any(op, kReadsMemory | kSideEffect | kConvergent | kUnique)) {
    if (has_any(op, kReadsMemory | kWritesMemory)) return emit_memory_op(head, operands);
    return op == Op::Discard && known_bits(operands[0]) == 0U ? Value() : append(head, operands);
  }
  // Constants come last, which halves the patterns that `simplify` must know.
  std::array<Value, 2> swapped;
  if constexpr (kCount == 2) {
    if (has_any(op, kCommutative) && operands[0].raw() > operands[1].raw())
      operands = swapped = {operands[1], operands[0]};
  }
  const bool may_simplify = has_any(op, kArithmetic) ? !is_settled(*this, head, operands)
                            : op == Op::Extract      ? function_[operands[0]].op == Op::SplitDouble
                                                     : op == Op::Select;
  if (const Value simpler = may_simplify ? simplified(head, operands) : Value()) return simpler;
  return find_or_append(head, operands);
}

template <size_t kCount>
Value Builder::check_and_emit(Op op, Type overload, std::span<const Value, kCount> operands, uint32_t imm,
                              uint8_t flags) {
  if (precise_ && has_any(op, kArithmetic) && is_float(overload)) flags |= kPrecise;
  const Inst head{op, overload, flags, 0, imm};
  const OpInfo& row = info(op);
  const std::string_view letters = row.operands();
  const bool is_list = kCount == std::dynamic_extent && op == Op::Call;
  if (operands.size() != letters.size() && !is_list) fail_check(head, operands, false);
  uint32_t misfits = type_mask(overload) & ~row.overloads;
  bool is_allowed = (row.stages & stage_) != 0 && reachable_;
  for (size_t i = 0; i < operands.size(); ++i) {
    const OperandRule rule = kOperandRules[static_cast<uint8_t>(letters[is_list ? 0 : i])];
    misfits |= kind_of(operands[i]) & ~(rule.allowed | rule.overload << static_cast<uint32_t>(overload));
    is_allowed = is_allowed && is_visible(operands[i]);
  }
  const bool fits = misfits == 0 && (row.form != Form::Cast || is_legal_conversion(op, operands[0].type(), overload));
  if (!fits || !is_allowed) fail_check(head, operands, fits);
  return optimise(head, operands);
}

Value Builder::emit(Op op, Type overload, std::span<const Value> operands, Imm imm, uint8_t flags) {
  const size_t expected = info(op).operands().size();
  std::array<Value, 2> pair;
  if (op == Op::Call) return check_and_emit(op, overload, operands, imm.bits, flags);
  if (operands.size() <= expected && expected - 1 < pair.size()) {
    for (size_t i = 0; i < pair.size(); ++i) pair[i] = i < operands.size() ? operands[i] : Value();
    const std::span<const Value, 2> both(pair);
    return expected == 1 ? check_and_emit(op, overload, both.first<1>(), imm.bits, flags)
                         : check_and_emit(op, overload, both, imm.bits, flags);
  }
  if (operands.size() >= expected) return check_and_emit(op, overload, operands, imm.bits, flags);
  std::array<Value, kMaxFixedOperands> padded;
  std::ranges::copy(operands, padded.begin());
  return check_and_emit(op, overload, std::span<const Value>(padded).first(expected), imm.bits, flags);
}

Value Builder::unary(Op op, Value a) { return check_and_emit(op, a.type(), std::span<const Value, 1>(&a, 1), 0, 0); }

Value Builder::binary(Op op, Value a, Value b) {
  const std::array operands{a, b};
  return check_and_emit(op, a.type(), std::span(operands), 0, 0);
}

Value Builder::emit_unchecked(const Inst& head, std::span<const Value> operands) {
  if (operands.size() == 1) return optimise(head, operands.first<1>());
  return operands.size() == 2 ? optimise(head, operands.first<2>()) : optimise(head, operands);
}

Value Builder::extract(Value tuple, uint32_t element) {
  const Type type =
      tuple.type() == Type::Tuple ? element_type(function_[tuple].op, function_[tuple].type, element) : Type::Void;
  return check_and_emit(Op::Extract, type, std::span<const Value, 1>(&tuple, 1), element, 0);
}

Value Builder::simplified(const Inst& head, std::span<const Value> operands) {
  if (const Value folded = fold(head, operands)) return folded;
  if (!optimise_ || simplify_depth_ >= kDeepestSimplification) return {};
  if (!rewrites_floats_ && head.op != Op::Select && (is_float(head.type) || is_float(operands[0].type()))) return {};
  const bool was_precise = std::exchange(precise_, precise_ || (head.flags & kPrecise) != 0);
  ++simplify_depth_;
  const Value simpler = simplify(*this, head, operands);
  --simplify_depth_;
  precise_ = was_precise;
  return simpler;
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
  if (result == Type::Tuple || !std::ranges::all_of(operands, [](Value v) { return v.is_constant(); })) return {};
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

Value Builder::number(const Inst& head, std::span<const Value> operands) { return find_or_append(head, operands); }

Value Builder::append(const Inst& head, std::span<const Value> operands) { return push(head, operands); }

}  // namespace dovetail::ir
