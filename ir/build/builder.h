// The only way to make code. Whatever goes in is checked, folded, simplified and value-numbered on the way, so no
// pass needs a clean-up after it.
//
// The checks of types, stages and dominance stay on in release builds: they are the boundary between untrusted
// SPIR-V and the rest of the library. The builder also repairs what would fold into invalid DXIL: a constant zero
// divisor, a constant index out of range, a loop with no way out.
//
// C++ leaves the order of a call's arguments open, so no call may have two arguments that both emit code: the output
// would differ from compiler to compiler.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include "ir/base/inlining.h"
#include "ir/build/dominance.h"
#include "ir/build/short_inst.h"
#include "ir/build/value_table.h"
#include "ir/shader.h"

namespace dovetail::ir {

// Whether the builder applies identities and reuses loads. Constants fold and equal values merge either way.
enum class Algebra : uint8_t { Off, NotOfFloats, On };

class Builder {
 public:
  // Appends to `function`, which must be empty and must not move meanwhile.
  Builder(Shader& shader, Function& function, Algebra algebra = Algebra::On, uint32_t expected_size = 64);

  Shader& shader() const { return shader_; }
  const Function& function() const { return function_; }
  bool optimises() const { return optimise_; }
  // Whether arithmetic made now may be rewritten in ways that change rounding, NaNs or the sign of zero.
  bool may_be_inexact() const { return optimise_ && !precise_ && !shader_.modes.exact_floats; }

  // These two apply to what is emitted from now on.
  void set_word(uint32_t word) { word_ = word; }
  void set_precise(bool precise) { precise_ = precise; }
  uint32_t word() const { return word_; }
  bool is_precise() const { return precise_; }

  // Constants.
  Value constant(Type type, uint64_t bits) { return shader_.constants.intern(type, bits); }
  Value zero(Type type) { return type == Type::I32 ? i32(0) : constant(type, 0); }
  Value boolean(bool value) { return constant(Type::Bool, value ? 1 : 0); }
  Value i32(uint32_t value) {
    return value < small_i32_.size() && small_i32_[value] ? small_i32_[value] : find_i32(value);
  }
  Value f32(float value) { return real(Type::F32, value); }
  Value real(Type type, double value);
  uint64_t bits(Value constant) const { return shader_.constants.bits(constant); }
  std::optional<uint64_t> known_bits(Value value) const {
    return value.is_constant() ? std::optional(bits(value)) : std::nullopt;
  }

  // Any op without kStructure or kTerminator. Absent operands at the end may be left out. The result may be a
  // constant or an older value, and is no value for an op without a result.
  Value emit(Op op, Type overload, std::span<const Value> operands, Imm imm = {}, uint8_t flags = 0);
  DOVETAIL_ALWAYS_INLINE Value emit(Op op, Type overload, std::initializer_list<Value> operands, Imm imm = {},
                                    uint8_t flags = 0) {
    const std::span given(operands.begin(), operands.size());
    if (!is_short(op, given)) return emit_long(op, overload, given, imm, flags);
    return emit_short(shorten(op, overload, given, imm, flags));
  }
  // For a copy of an instruction that has been checked, with all its operands replaced by visible ones of their types.
  Value emit_unchecked(const Inst& head, std::span<const Value> operands);
  Value emit_unchecked(ShortInst inst) { return optimise(inst); }
  // The same for code that has been optimised, which only moves: nothing folds or merges.
  Value copy_verbatim(const Inst& head, std::span<const Value> operands) { return append(head, operands); }
  Value unary(Op op, Value a);
  Value binary(Op op, Value a, Value b);
  // A conversion to the operand's own type is the operand.
  Value convert(Op op, Type to, Value a) { return a.type() == to ? a : emit(op, to, {a}); }
  Value bitcast(Type to, Value a) { return convert(Op::Bitcast, to, a); }
  Value select(Value condition, Value a, Value b) { return emit(Op::Select, a.type(), {condition, a, b}); }
  Value invert(Value a) { return binary(Op::Xor, a, constant(a.type(), all_ones(a.type()))); }
  Value extract(Value tuple, uint32_t element);

  // Short names for the arithmetic that expansions are written in.
  Value real_like(Value other, double number) { return real(other.type(), number); }
  Value integer_like(Value other, uint64_t number) { return constant(other.type(), number); }
  Value fadd(Value x, Value y) { return binary(Op::FAdd, x, y); }
  Value fsub(Value x, Value y) { return binary(Op::FSub, x, y); }
  Value fmul(Value x, Value y) { return binary(Op::FMul, x, y); }
  Value fdiv(Value x, Value y) { return binary(Op::FDiv, x, y); }
  Value less(Value x, Value y) { return binary(Op::FOLt, x, y); }
  Value fadd(Value x, double y) { return fadd(x, real_like(x, y)); }
  Value fmul(Value x, double y) { return fmul(x, real_like(x, y)); }
  Value less(Value x, double y) { return less(x, real_like(x, y)); }
  Value fsub(double x, Value y) { return fsub(real_like(y, x), y); }
  Value fdiv(double x, Value y) { return fdiv(real_like(y, x), y); }
  Value less(double x, Value y) { return less(real_like(y, x), y); }
  Value fneg(Value x) { return unary(Op::FNeg, x); }
  Value fabs(Value x) { return unary(Op::FAbs, x); }

  Value iadd(Value x, Value y) { return binary(Op::IAdd, x, y); }
  Value isub(Value x, Value y) { return binary(Op::ISub, x, y); }
  Value imul(Value x, Value y) { return binary(Op::IMul, x, y); }
  Value bit_and(Value x, Value y) { return binary(Op::And, x, y); }
  Value bit_or(Value x, Value y) { return binary(Op::Or, x, y); }
  // An integer operation with a constant.
  Value with(Op op, Value x, uint64_t y) { return binary(op, x, integer_like(x, y)); }
  Value plus(Value x, uint32_t y) {
    if (y == 0) return x;
    return x.is_constant() && x.type() == Type::I32 ? i32(static_cast<uint32_t>(bits(x)) + y) : with(Op::IAdd, x, y);
  }
  Value times(Value x, uint32_t y) { return y == 1 ? x : with(Op::IMul, x, y); }
  Value shifted(Op op, Value x, uint32_t count) { return count == 0 ? x : with(op, x, count); }
  // Widens or truncates an integer.
  Value resize(Type to, Value x, bool is_signed) {
    return convert(bit_width(to) < bit_width(x.type()) ? Op::Trunc : is_signed ? Op::SExt : Op::ZExt, to, x);
  }
  Value resize_float(Type to, Value x) {
    return convert(bit_width(to) < bit_width(x.type()) ? Op::FTrunc : Op::FExt, to, x);
  }

  // Regions. After a terminator only `end` may be called, until `is_reachable` again.
  Value open_block(uint8_t hints = 0);
  // The caller decides a constant condition itself: the builder would keep the branch.
  Value open_if(Value condition);
  Value open_loop(uint8_t hints = 0);
  // Directly after `open_loop` or another `param`.
  Value param(Value first);
  void exit(Value block);
  // Closes the loop's last path, with the next value of each param. The loop must be the innermost open region.
  void repeat(std::span<const Value> next);
  // `cases` alternates constants and blocks. None of the blocks may have an exit yet.
  void switch_on(Value selector, Value default_block, std::span<const Value> cases);
  void ret(Value result = {});
  // Closes the innermost region, whose last path must have ended in a terminator. A block with no exit, or whose only
  // exit comes last, leaves no trace but a `nop`.
  void end();
  // Directly after a block's `end` or another `phi`: merges one value for each exit, in their order. Each value must
  // have been visible at its exit.
  Value phi(std::span<const Value> incoming);

  // Emits `body` so that it runs only if `condition` holds, which it does if it is no value.
  template <class Body>
  void when(Value condition, Body&& body) {
    if (!condition.is_instruction()) {
      if (!condition || bits(condition) != 0) body();
      return;
    }
    const Value block = open_block();
    open_if(condition);
    body();
    exit(block);
    end();
    exit(block);
    end();
  }

  // Leaves `block` if `condition` holds.
  void exit_if(Value condition, Value block) {
    open_if(condition);
    exit(block);
    end();
  }

  bool is_reachable() const { return reachable_; }
  bool is_visible(Value value) const { return dominance_.dominates(value.position()); }
  void check_visible(Value value) const {
    if (!is_visible(value)) fail_invisible();
  }
  // Whether no region marker lies between the instruction and here.
  bool is_in_current_run(uint32_t index) const { return index >= dominance_.current_start(); }

  // The instruction that makes `value`, if it is an `op`. The pointer lasts until the next one is emitted.
  const Inst* match(Value value, Op op) const {
    return value.is_instruction() && function_[value].op == op ? &function_[value] : nullptr;
  }

  // For the buffer combiner: one past the last instruction that may have written storage, or read or written it.
  uint32_t storage_written_at() const { return storage_written_; }
  uint32_t storage_accessed_at() const { return storage_accessed_; }
  // Turns a store into a `nop`.
  void erase_store(uint32_t index) { function_.code[index] = Inst{}; }

 private:
  struct OpenRegion {
    uint32_t opener;
    Dominance::Segment dominator;  // Of what follows the end: for a block, of all its exits so far.
    uint32_t exits = 0;
    uint32_t
        outermost_target;  // The depth, from 1, of the outermost region that is left from inside. A return leaves 0.
  };
  // One past the last store to an array, and the last whose index was not constant.
  struct ArrayWrites {
    uint32_t any = 0;
    uint32_t dynamic = 0;
  };

  // Of instructions, without the last.
  struct Range {
    uint32_t begin;
    uint32_t end;
  };

  // builder.cpp
  [[noreturn]] void fail_invisible() const;
  [[noreturn]] void fail_check(const Inst& head, std::span<const Value> operands, bool types_fit) const;
  [[noreturn]] void fail_check(ShortInst inst, bool types_fit) const;
  static bool is_short(Op op, std::span<const Value> given) {
    return given.size() <= operand_count(op) && operand_count(op) <= ShortInst::kMostOperands;
  }
  static ShortInst shorten(Op op, Type overload, std::span<const Value> given, Imm imm, uint8_t flags) {
    return {op,
            overload,
            flags,
            operand_count(op),
            imm.bits,
            given.empty() ? Value() : given[0],
            given.size() < 2 ? Value() : given[1]};
  }
  // Each step has two forms: for short instructions, and for any.
  Value emit_short(ShortInst inst);
  Value emit_long(Op op, Type overload, std::span<const Value> given, Imm imm, uint8_t flags);
  Value optimise(ShortInst inst);
  Value optimise(const Inst& head, std::span<const Value> operands);
  Value simplify_or_number(ShortInst inst);
  Value emit_with_effects(ShortInst inst);
  Value number(ShortInst inst);
  Value search_or_append(ShortInst inst);
  Value append(ShortInst inst);
  Inst* next_instruction();
  [[noreturn]] void fail_too_long() const;
  Value find_i32(uint32_t value);
  Value simplified(const Inst& head, std::span<const Value> operands);
  Value fold(const Inst& head, std::span<const Value> operands);
  Value evaluate_constants(const Inst& head, std::span<const Value> operands);
  bool still_holds(uint32_t known) const;
  Value number(const Inst& head, std::span<const Value> operands);
  Value append(const Inst& head, std::span<const Value> operands);

  // builder_memory.cpp
  Value emit_memory_op(const Inst& head, std::span<const Value> operands);
  Value load_array(const Inst& head, Value index);
  Value write_array(const Inst& head, std::span<const Value> operands);
  Value load_resource(const Inst& head, std::span<const Value> operands);
  ArrayWrites& writes_to(ArrayId array);
  void forget_all_memory();

  // builder_regions.cpp
  Value append_marker(Op op, std::span<const Value> operands = {}, uint32_t imm = 0, uint8_t flags = 0);
  Value open(Op op, std::span<const Value> operands, uint8_t hints);
  OpenRegion& open_block_at(Value block);
  void note_closed_loop(uint32_t opener);
  bool is_in_closed_loop(uint32_t index) const;
  uint32_t count_exit(OpenRegion& target);

  Shader& shader_;
  Function& function_;
  Dominance dominance_;
  ValueTable values_;
  Vec<OpenRegion> regions_;
  Vec<Range> closed_loops_;  // The outermost of them, in order.
  Table<ArrayId, ArrayWrites> array_writes_;
  std::array<Value, 32> small_i32_{};  // Those that have been asked for.
  uint32_t arrays_forgotten_ = 0;
  uint32_t shared_forgotten_ = 0;
  uint32_t storage_written_ = 0;
  uint32_t storage_accessed_ = 0;
  uint32_t last_block_ = 0;
  uint32_t last_block_exits_ = 0;
  uint32_t word_ = 0;
  uint32_t simplify_depth_ = 0;
  StageMask stage_;
  bool optimise_;
  bool rewrites_floats_;
  bool precise_ = false;
  bool reachable_ = true;
};

// Keeps the rewrites that assume real numbers away from code that depends on rounding or on NaN.
class PreciseScope {
 public:
  explicit PreciseScope(Builder& builder) : builder_(builder), outer_(builder.is_precise()) {
    builder.set_precise(true);
  }
  PreciseScope(const PreciseScope&) = delete;
  PreciseScope& operator=(const PreciseScope&) = delete;
  ~PreciseScope() { builder_.set_precise(outer_); }

 private:
  Builder& builder_;
  bool outer_;
};

}  // namespace dovetail::ir
