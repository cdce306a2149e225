#include "translator/ops/floats.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "ir/build/evaluate.h"
#include "ir/build/float_freedom.h"
#include "translator/values/numbers.h"

namespace dovetail::translator {
namespace {

using enum ir::Type;

constexpr uint32_t kSignBit = 0x80000000;

// Where the exponent lies in a float's only word, or a double's high word.
struct Format {
  uint32_t shift;
  uint32_t bias;
};
constexpr Format format_of(ir::Type type) { return type == F64 ? Format{20, 1023} : Format{23, 127}; }

Value high_word(Builder& b, Value x) { return x.type() == F64 ? split_words(b, x)[1] : b.bitcast(I32, x); }

Value with_high_word(Builder& b, Value x, Value high) {
  return x.type() == F64 ? join_words(b, F64, split_words(b, x)[0], high) : b.bitcast(F32, high);
}

// `size` must not be negative.
Value with_sign_of(Builder& b, Value size, Value x) {
  const Value sign = b.with(Op::And, high_word(b, x), kSignBit);
  return with_high_word(b, size, b.bit_or(high_word(b, size), sign));
}

Value power_of_two(Builder& b, ir::Type type, Value exponent) {
  const Format format = format_of(type);
  return with_high_word(b, b.zero(type), b.with(Op::Shl, b.plus(exponent, format.bias), format.shift));
}

// Clears the bits below the binary point. Adding and subtracting 2^52 is shorter, but some drivers fold that away.
Value truncate_double(Builder& b, Value x) {
  constexpr uint32_t kFractionBits = 52;
  const auto [low, high] = split_words(b, x);
  const Format format = format_of(F64);
  const Value exponent = b.with(Op::ISub, b.with(Op::And, b.with(Op::LShr, high, format.shift), 0x7ff), format.bias);
  const Value cleared = b.isub(b.i32(kFractionBits), exponent);
  const Value low_kept = b.invert(low_bits(b, cleared));
  const Value high_kept = b.invert(low_bits(b, b.with(Op::ISub, cleared, 32)));
  const Value whole_high = b.bit_and(high, b.select(b.with(Op::SLt, exponent, 0), b.i32(kSignBit), high_kept));
  return join_words(b, F64, b.bit_and(low, low_kept), whole_high);
}

Value round_double(Builder& b, Op op, Value x) {
  const PreciseScope precise(b);
  const Value whole = truncate_double(b, x);
  if (op == Op::RoundZero) return whole;
  Value goes_outward = op == Op::Floor ? b.less(x, whole) : b.less(whole, x);
  if (op == Op::RoundEven) {
    const Value fraction = b.fabs(b.fsub(x, whole));
    const Value half = b.fmul(whole, 0.5);
    const Value is_odd = b.binary(Op::FONe, half, truncate_double(b, half));
    const Value is_odd_tie = b.bit_and(is_odd, b.binary(Op::FOEq, fraction, b.real(F64, 0.5)));
    goes_outward = b.bit_or(is_odd_tie, b.less(0.5, fraction));
  }
  return b.select(goes_outward, b.fadd(whole, with_sign_of(b, b.real(F64, 1), x)), whole);
}

// Scales into a float's range by an even power of two, and refines the float's estimate by Newton's method.
Value double_root(Builder& b, Value x, bool is_inverse) {
  const PreciseScope precise(b);
  const Value half_exponent = b.with(Op::AShr, split_exponent(b, x).exponent, 1);
  const Value near_one = scale_by_power(b, x, b.with(Op::IMul, half_exponent, 0xfffffffe));
  const Value rough = b.convert(Op::FTrunc, F32, near_one);
  const Value estimate = b.convert(Op::FExt, F64, b.unary(Op::Rsqrt, rough));
  Value inverse = estimate;
  for (int step = 0; step < 2; ++step) {
    const Value error = b.fsub(1.0, b.fmul(b.fmul(near_one, inverse), inverse));
    inverse = b.fadd(inverse, b.fmul(b.fmul(inverse, 0.5), error));
  }
  Value root = inverse;
  if (!is_inverse) {
    root = b.fmul(near_one, inverse);
    const Value error = b.fsub(near_one, b.fmul(root, root));
    root = b.fadd(root, b.fmul(b.fmul(inverse, 0.5), error));
  }
  root = b.fmul(root, power_of_two(b, F64, is_inverse ? b.isub(b.i32(0), half_exponent) : half_exponent));
  const Value is_zero = b.binary(Op::FOEq, x, b.zero(F64));
  const Value is_special = b.bit_or(is_zero, b.unary(Op::IsInf, rough));
  return b.select(is_special, is_inverse ? estimate : x, root);
}

}  // namespace

Value round(Builder& b, Op op, Value x) { return x.type() == F64 ? round_double(b, op, x) : b.unary(op, x); }

Value fract(Builder& b, Value x) {
  return x.type() == F64 ? b.fsub(x, round_double(b, Op::Floor, x)) : b.unary(Op::Fract, x);
}

Value sqrt(Builder& b, Value x) { return x.type() == F64 ? double_root(b, x, false) : b.unary(Op::Sqrt, x); }

Value inverse_sqrt(Builder& b, Value x) { return x.type() == F64 ? double_root(b, x, true) : b.unary(Op::Rsqrt, x); }

Value classify(Builder& b, Op op, Value x) {
  const PreciseScope precise(b);
  if (x.type() != F64) return b.unary(op, b.convert(Op::FExt, F32, x));
  return op == Op::IsNan ? b.binary(Op::FUNe, x, x) : b.binary(Op::FOEq, b.fabs(x), b.real(F64, INFINITY));
}

bool strip_negations(const Builder& b, std::span<Value> vector) {
  const auto is_negation = [&](Value x) { return b.match(x, Op::FNeg) != nullptr; };
  if (!std::ranges::all_of(vector, is_negation) || !allows(b, ir::FloatFreedom::ZeroSign)) return false;
  for (Value& x : vector) x = b.function()[x].operands[0];
  return true;
}

Value dot(Builder& b, std::span<const Value> x, std::span<const Value> y) {
  if (x.empty() || x.size() > 4) fail(Invalid, b.word(), "a dot product needs vectors");
  if (x.size() > 1 && x[0].type() != F64 && !b.is_precise()) {
    std::array<Value, 8> operands;
    const std::span left = std::span(operands).first(x.size());
    const std::span right = std::span(operands).subspan(x.size(), x.size());
    for (size_t i = 0; i < x.size(); ++i) {
      left[i] = x[i];
      right[i] = y[i];
    }
    const bool is_negated = strip_negations(b, left) != strip_negations(b, right);
    // Each product commutes, and with one order dot(x, y) is found to equal dot(y, x).
    if (left[0].raw() > right[0].raw()) std::ranges::swap_ranges(left, right);
    const Op op = x.size() == 2 ? Op::Dot2 : x.size() == 3 ? Op::Dot3 : Op::Dot4;
    const Value product = b.emit(op, x[0].type(), std::span(operands).first(2 * x.size()));
    return is_negated ? b.fneg(product) : product;
  }
  Value sum = b.fmul(x[0], y[0]);
  for (size_t i = 1; i < x.size(); ++i) sum = b.fadd(sum, b.fmul(x[i], y[i]));
  return sum;
}

Value exact_quotient(Builder& b, Value x, Value y) {
  int exponent = 0;
  if (!y.is_constant() || std::frexp(ir::to_double(y.type(), b.bits(y)), &exponent) == 0.5) return b.fdiv(x, y);
  const PreciseScope precise(b);
  return b.fdiv(x, y);
}

Value scale_by_power(Builder& b, Value x, Value exponent) {
  if (x.type() == F16) return b.convert(Op::FTrunc, F16, scale_by_power(b, b.convert(Op::FExt, F32, x), exponent));
  // Two factors reach further than one normal number does.
  const PreciseScope precise(b);
  const uint32_t bias = format_of(x.type()).bias;
  exponent = b.with(Op::SMin, b.with(Op::SMax, exponent, 2 - 2 * bias), uint64_t{2} * bias);
  const Value half = b.with(Op::AShr, exponent, 1);
  const Value partly = b.fmul(x, power_of_two(b, x.type(), half));
  return b.fmul(partly, power_of_two(b, x.type(), b.isub(exponent, half)));
}

Significand split_exponent(Builder& b, Value x) {
  if (x.type() == F16) {
    const Significand wide = split_exponent(b, b.convert(Op::FExt, F32, x));
    return {b.convert(Op::FTrunc, F16, wide.fraction), wide.exponent};
  }
  constexpr uint32_t kLift = 64;  // Takes a denormal into the normal range.
  const PreciseScope precise(b);
  const Format format = format_of(x.type());
  const uint32_t field = (2 * format.bias + 1) << format.shift;
  const Value is_denormal = b.with(Op::IEq, b.with(Op::And, high_word(b, x), field), 0);
  const Value normal = b.select(is_denormal, b.fmul(x, std::ldexp(1.0, kLift)), x);
  const Value high = high_word(b, normal);
  const Value biased = b.with(Op::LShr, b.with(Op::And, high, field), format.shift);
  const Value exponent = b.isub(biased, b.select(is_denormal, b.i32(format.bias - 1 + kLift), b.i32(format.bias - 1)));
  const Value fraction =
      with_high_word(b, normal, b.with(Op::Or, b.with(Op::And, high, ~field), (format.bias - 1) << format.shift));
  const Value is_zero = b.with(Op::IEq, biased, 0);
  return {b.select(is_zero, normal, fraction), b.select(is_zero, b.i32(0), exponent)};
}

Value round_to_half(Builder& b, Value x, bool keeps_denormals) {
  constexpr double kSmallestNormal = 0x1p-14;
  constexpr double kRoundsToInfinity = 65520;
  const PreciseScope precise(b);
  const Value size = b.fabs(x);
  const Value bits = b.bitcast(I32, size);
  // Half precision drops 13 bits. Adding just under half of what they span, and the bit above them, rounds to even.
  const Value odd = b.with(Op::And, b.with(Op::LShr, bits, 13), 1);
  Value rounded = b.bitcast(F32, b.with(Op::And, b.iadd(b.plus(bits, 0xfff), odd), ~0x1fffU));
  // The last place of 0.5 is worth the same as that of a denormal half.
  const Value tiny = keeps_denormals ? b.fsub(b.fadd(size, 0.5), b.f32(0.5F)) : b.f32(0);
  rounded = b.select(b.less(keeps_denormals ? size : rounded, kSmallestNormal), tiny, rounded);
  rounded = b.select(b.less(size, kRoundsToInfinity), rounded, b.f32(INFINITY));
  const Value is_nan = b.unary(Op::IsNan, x);
  return b.select(is_nan, x, with_sign_of(b, rounded, x));
}

}  // namespace dovetail::translator
