// The builder, with short names for the arithmetic that expansions are written in.
//
// C++ leaves the order of a call's arguments open, so no call here may have two arguments that both emit code:
// the output would differ from compiler to compiler.
#pragma once

#include <cstdint>
#include <span>

#include "ir/build/builder.h"
#include "translator/scan/spirv.h"

namespace dovetail::translator {

using ir::Op;

class Expressions : public ir::Builder {
 public:
  using Builder::Builder;

  // A constant of the same type as `other`.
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
  Value plus(Value x, uint32_t y) { return y == 0 ? x : with(Op::IAdd, x, y); }
  Value times(Value x, uint32_t y) { return y == 1 ? x : with(Op::IMul, x, y); }
  Value shifted(Op op, Value x, uint32_t count) { return count == 0 ? x : with(op, x, count); }
  // Widens or truncates an integer.
  Value resize(ir::Type to, Value x, bool is_signed) {
    return convert(ir::bit_width(to) < ir::bit_width(x.type()) ? Op::Trunc : is_signed ? Op::SExt : Op::ZExt, to, x);
  }
  Value resize_float(ir::Type to, Value x) {
    return convert(ir::bit_width(to) < ir::bit_width(x.type()) ? Op::FTrunc : Op::FExt, to, x);
  }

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
};

// Keeps the rewrites that assume real numbers away from code that depends on rounding or on NaN.
class PreciseScope {
 public:
  explicit PreciseScope(ir::Builder& builder) : builder_(builder), outer_(builder.is_precise()) {
    builder.set_precise(true);
  }
  PreciseScope(const PreciseScope&) = delete;
  PreciseScope& operator=(const PreciseScope&) = delete;
  ~PreciseScope() { builder_.set_precise(outer_); }

 private:
  ir::Builder& builder_;
  bool outer_;
};

}  // namespace dovetail::translator
