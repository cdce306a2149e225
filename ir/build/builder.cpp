// The path that every instruction takes: check, fold, simplify, number, append.
#include "ir/build/builder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ir/base/error.h"
#include "ir/build/evaluate.h"
#include "ir/build/simplify.h"
#include "ir/effects.h"
#include "ir/limits.h"

namespace dovetail::ir {
namespace {

// A rule's result is simplified in turn, and must not walk a whole chain of instructions.
constexpr uint32_t kDeepestSimplification = 8;

// What an operand may be: two bits for each type, the second for its constants.
struct OperandRule {
  uint32_t allowed = 0;
  uint32_t overload = 0;  // More, once shifted to the overload's bits.
};

constexpr uint32_t kInstruction = 1, kConstant = 2, kEither = kInstruction | kConstant;

constexpr uint32_t kinds_of(TypeMask types, uint32_t kinds) {
  uint32_t bits = 0;
  for (uint32_t type = 0; types >> type != 0; ++type) bits |= (types >> type & 1) * kinds << 2 * type;
  return bits;
}

constexpr bool fits(Value value, OperandRule rule, Type overload) {
  return ((rule.allowed | rule.overload << 2 * static_cast<uint32_t>(overload)) >> value.kind() & 1) != 0;
}

// Indexed by the letters of a signature.
constexpr auto kOperandRules = [] {
  using namespace op_table;  // NOLINT(google-build-using-namespace)
  std::array<OperandRule, 128> rules{};
  rules['T'] = {0, kEither};
  rules['U'] = {kinds_of(kNone, kInstruction), kEither};
  rules['b'] = {kinds_of(kBool, kEither)};
  rules['i'] = {kinds_of(kI32, kEither)};
  rules['I'] = {kinds_of(kNone, kInstruction) | kinds_of(kI32, kEither)};
  rules['f'] = {kinds_of(kF32, kEither)};
  rules['F'] = {kinds_of(kNone, kInstruction) | kinds_of(kF32, kEither)};
  rules['k'] = rules['c'] = {kinds_of(kI32, kConstant)};
  rules['x'] = rules['*'] = {kinds_of(kScalar, kEither)};
  rules['h'] = {kinds_of(type_mask(Type::Handle), kInstruction)};
  rules['t'] = {kinds_of(type_mask(Type::Tuple), kInstruction)};
  return rules;
}();

// What the op table says of an op's first two operands, packed.
struct ShortRule {
  std::array<OperandRule, ShortInst::kMostOperands> operands;
  TypeMask overloads;
  StageMask stages;
  bool is_cast;
  TypeMask pairs;  // The overloads for which two operands of that type are all that it asks.
};

constexpr auto kShortRules = [] {
  std::array<ShortRule, kOpCount> rules{};
  for (size_t op = 0; op < rules.size(); ++op) {
    const OpInfo& row = op_table::kRows[op];
    const auto rule_at = [&](size_t at) {
      return at < row.operands().size() ? kOperandRules[static_cast<uint8_t>(row.operands()[at])]
                                        : OperandRule{kinds_of(op_table::kNone, kInstruction)};
    };
    const bool takes_pairs = row.operands() == "TT" && row.stages == kAllStages;
    rules[op] = {{rule_at(0), rule_at(1)},
                 row.overloads,
                 row.stages,
                 row.form == Form::Cast,
                 takes_pairs ? row.overloads : TypeMask{0}};
  }
  return rules;
}();

constexpr Effects kNeverNumbered = kSideEffect | kConvergent | kUnique;

constexpr Value result_of(uint32_t index, Op op, Type overload) {
  const Type result = result_type(op, overload);
  return result == Type::Void ? Value() : Value::instruction(index, result);
}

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

void Builder::fail_check(ShortInst inst, bool types_fit) const {
  const Inst whole = inst.expand();
  fail_check(whole, function_.operands(whole), types_fit);
}

Value Builder::find_i32(uint32_t value) {
  const Value found = constant(Type::I32, value);
  if (value < small_i32_.size()) small_i32_[value] = found;
  return found;
}

// Checking.

Value Builder::emit(Op op, Type overload, std::span<const Value> operands, Imm imm, uint8_t flags) {
  if (!is_short(op, operands)) return emit_long(op, overload, operands, imm, flags);
  return emit_short(shorten(op, overload, operands, imm, flags));
}

Value Builder::unary(Op op, Value a) { return emit_short({op, a.type(), 0, 1, 0, a, Value()}); }

Value Builder::binary(Op op, Value a, Value b) {
  const ShortInst inst(op, a.type(), 0, 2, 0, a, b);
  const bool is_pair = a.type() == b.type() && (kShortRules[static_cast<size_t>(op)].pairs & type_mask(a.type())) != 0;
  return is_pair && reachable_ && !precise_ && is_visible(a) && is_visible(b) ? optimise(inst) : emit_short(inst);
}

Value Builder::extract(Value tuple, uint32_t element) {
  const Type type =
      tuple.type() == Type::Tuple ? element_type(function_[tuple].op, function_[tuple].type, element) : Type::Void;
  const ShortInst inst(Op::Extract, type, 0, 1, element, tuple, Value());
  return is_scalar(type) && reachable_ && is_visible(tuple) ? optimise(inst) : emit_short(inst);
}

DOVETAIL_NEVER_INLINE Value Builder::emit_short(ShortInst inst) {
  const Op op = inst.op();
  const Type overload = inst.type();
  const ShortRule& rule = kShortRules[static_cast<size_t>(op)];
  if (inst.count() != operand_count(op) || (type_mask(overload) & rule.overloads) == 0 ||
      !fits(inst.first(), rule.operands[0], overload) || !fits(inst.second(), rule.operands[1], overload) ||
      (rule.is_cast && !is_legal_conversion(op, inst.first().type(), overload))) {
    fail_check(inst, false);
  }
  if ((rule.stages & stage_) == 0 || !reachable_ || !is_visible(inst.first()) || !is_visible(inst.second())) {
    fail_check(inst, true);
  }
  if (precise_ && has_any(op, kArithmetic) && is_float(overload)) inst.make_precise();
  return optimise(inst);
}

Value Builder::emit_long(Op op, Type overload, std::span<const Value> given, Imm imm, uint8_t flags) {
  const OpInfo& row = info(op);
  const std::string_view letters = row.operands();
  const bool is_list = op == Op::Call;
  if (!is_list && given.size() < letters.size()) {
    std::array<Value, kMaxFixedOperands> padded;
    std::ranges::copy(given, padded.begin());
    return emit_long(op, overload, std::span(padded).first(letters.size()), imm, flags);
  }
  if (precise_ && has_any(op, kArithmetic) && is_float(overload)) flags |= kPrecise;
  const Inst head{op, overload, flags, 0, imm.bits};
  if ((!is_list && given.size() != letters.size()) || (type_mask(overload) & row.overloads) == 0) {
    fail_check(head, given, false);
  }
  const char* letter = letters.data();
  for (const Value operand : given) {
    if (!fits(operand, kOperandRules[static_cast<uint8_t>(*letter)], overload)) fail_check(head, given, false);
    check_visible(operand);
    letter += is_list ? 0 : 1;
  }
  if ((row.stages & stage_) == 0 || !reachable_) fail_check(head, given, true);
  return optimise(head, given);
}

// Optimising.

Value Builder::emit_unchecked(const Inst& head, std::span<const Value> operands) {
  if (operand_count(head.op) > ShortInst::kMostOperands) return optimise(head, operands);
  return optimise(shorten(head.op, head.type, operands, head.imm, head.flags));
}

DOVETAIL_NEVER_INLINE Value Builder::optimise(ShortInst inst) {
  const Op op = inst.op();
  if (has_any(op, kReadsMemory | kNeverNumbered)) return emit_with_effects(inst);
  if (has_any(op, kArithmetic)) {
    // Constants come last, which halves the patterns that `simplify` must know.
    if (has_any(op, kCommutative) && inst.first().raw() > inst.second().raw()) inst.swap_operands();
    const std::array operands{inst.first(), inst.second()};
    if (!inst.second() || !is_settled(*this, op, std::span(operands))) return simplify_or_number(inst);
  } else if (op == Op::Extract && function_[inst.first()].op == Op::SplitDouble) {
    return simplify_or_number(inst);
  }
  return number(inst);
}

Value Builder::optimise(const Inst& head, std::span<const Value> operands) {
  if (has_any(head.op, kReadsMemory | kWritesMemory)) return emit_memory_op(head, operands);
  if (has_any(head.op, kNeverNumbered)) return append(head, operands);
  const bool may_simplify =
      has_any(head.op, kArithmetic) ? !is_settled(*this, head.op, operands) : head.op == Op::Select;
  if (const Value simpler = may_simplify ? simplified(head, operands) : Value()) return simpler;
  return number(head, operands);
}

DOVETAIL_NEVER_INLINE Value Builder::emit_with_effects(ShortInst inst) {
  if (has_any(inst.op(), kReadsMemory | kWritesMemory)) {
    const Inst whole = inst.expand();
    return emit_memory_op(whole, std::span(whole.operands).first(whole.count));
  }
  return inst.op() == Op::Discard && known_bits(inst.first()) == 0U ? Value() : append(inst);
}

DOVETAIL_NEVER_INLINE Value Builder::simplify_or_number(ShortInst inst) {
  const Inst whole = inst.expand();
  const Value simpler = simplified(whole, std::span(whole.operands).first(whole.count));
  return simpler ? simpler : number(inst);
}

DOVETAIL_ALWAYS_INLINE Value Builder::simplified(const Inst& head, std::span<const Value> operands) {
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

DOVETAIL_ALWAYS_INLINE Value Builder::fold(const Inst& head, std::span<const Value> operands) {
  if (head.op == Op::Extract) {
    const Value whole = function_[operands[0]].operands[0];
    return whole.is_constant() ? constant(Type::I32, bits(whole) >> (32 * (head.imm & 1))) : Value();
  }
  if (head.op == Op::Select) return operands[0].is_constant() ? operands[bits(operands[0]) != 0 ? 1 : 2] : Value();
  if (!operands.back().is_constant()) return {};
  // Instr.NoUDivByZero and Instr.NoIDivByZero. SPIR-V leaves the result open.
  if (has_any(head.op, kDivision) && bits(operands[1]) == 0) return constant(head.type, all_ones(head.type));
  return operands.front().is_constant() ? evaluate_constants(head, operands) : Value();
}

DOVETAIL_NEVER_INLINE Value Builder::evaluate_constants(const Inst& head, std::span<const Value> operands) {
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

// Numbering and appending.

// Whether an earlier instruction with the same operands gives here what it gave there. The lanes that run here are
// some of those that ran it together, unless it is in a loop, which they may have left at different times.
bool Builder::still_holds(uint32_t known) const {
  if (!dominance_.dominates(known)) return false;
  if (!has_any(function_[known].op, kDependsOnLanes | kReadsLane)) return true;
  const Effects effects = effects_of(shader_, function_, function_[known]);
  return (effects & kReadsLane) == 0 && ((effects & kDependsOnLanes) == 0 || !is_in_closed_loop(known));
}

// Nearly every instruction is new and finds room, and that case calls nothing.
DOVETAIL_NEVER_INLINE Value Builder::number(ShortInst inst) {
  const uint32_t index = function_.size();
  if (index >= limits::kInstructions || function_.code.is_full() || !values_.add_if_first(inst, index)) {
    return search_or_append(inst);
  }
  inst.store(function_.code.take_spare(), word_);
  return result_of(index, inst.op(), inst.type());
}

DOVETAIL_NEVER_INLINE Value Builder::search_or_append(ShortInst inst) {
  uint32_t& known = values_.find(inst);
  if (known != ValueTable::kEmpty && still_holds(known)) return result_of(known, inst.op(), inst.type());
  known = function_.size();
  return append(inst);
}

Value Builder::number(const Inst& head, std::span<const Value> operands) {
  uint32_t& known = values_.find(head, operands);
  if (known != ValueTable::kEmpty && still_holds(known)) return result_of(known, head.op, head.type);
  known = function_.size();
  return append(head, operands);
}

DOVETAIL_ALWAYS_INLINE Inst* Builder::next_instruction() {
  if (function_.size() >= limits::kInstructions) fail_too_long();
  return function_.code.extend(1);
}

DOVETAIL_ALWAYS_INLINE Value Builder::append(ShortInst inst) {
  const uint32_t index = function_.size();
  inst.store(next_instruction(), word_);
  return result_of(index, inst.op(), inst.type());
}

Value Builder::append(const Inst& head, std::span<const Value> operands) {
  const uint32_t index = function_.size();
  const auto at = [&](size_t i) { return i < operands.size() ? operands[i] : Value(); };
  if (operands.size() <= Inst::kInlineOperands) {
    new (next_instruction()) Inst{
        head.op, head.type, head.flags, static_cast<uint8_t>(operands.size()), head.imm, {at(0), at(1), at(2)}, word_};
  } else {
    if (function_.pool.size() >= size_t{4} * limits::kInstructions) fail_too_long();
    new (next_instruction())
        Inst{head.op,       head.type, head.flags,
             Inst::kPooled, head.imm,  {Value::from_raw(size32(function_.pool)), Value::from_raw(size32(operands))},
             word_};
    Value* pooled = function_.pool.extend(operands.size());
    for (const Value operand : operands) *pooled++ = operand;
  }
  return result_of(index, head.op, head.type);
}

}  // namespace dovetail::ir
