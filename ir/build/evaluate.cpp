// Floats are computed as doubles and rounded once more. A double has over twice a float's precision, so for the four
// basic operations and the square root that gives the correctly rounded result.
#include "ir/build/evaluate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace dovetail::ir {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr uint64_t kHalfInfinity = 0x7c00;
constexpr uint64_t kNoBit = 0xffffffff;

double round_to_even(double value) {
  return std::fabs(value - std::trunc(value)) == 0.5 ? 2 * std::round(value / 2) : std::round(value);
}

uint64_t double_to_half(double value, bool toward_zero) {
  if (std::isnan(value)) return 0x7e00;
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  const double size = std::fabs(value);
  if (size >= 65536) return sign | (toward_zero && size != kInfinity ? kHalfInfinity - 1 : kHalfInfinity);
  const int exponent = size == 0 ? -14 : std::max(std::ilogb(size), -14);
  const double scaled = std::ldexp(size, 10 - exponent);
  // The leading one, and any carry out of the fraction, add to the exponent field.
  return sign | ((static_cast<uint64_t>(exponent + 14) << 10) +
                 static_cast<uint64_t>(toward_zero ? scaled : round_to_even(scaled)));
}

uint64_t float_to_integer(double value, Type type, bool is_signed) {
  if (std::isnan(value)) return 0;
  const uint64_t largest = all_ones(type) >> (is_signed ? 1 : 0);
  const double limit = std::ldexp(1.0, static_cast<int>(bit_width(type)) - (is_signed ? 1 : 0));
  if (value >= limit) return largest;
  if (!is_signed) return value <= 0 ? 0 : static_cast<uint64_t>(value);
  return value <= -limit ? ~largest : static_cast<uint64_t>(static_cast<int64_t>(value));
}

// Through a double, a 64-bit integer would be rounded twice.
template <class Integer>
uint64_t integer_to_float(Integer value, Type type) {
  if (type == Type::F32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return from_double(type, static_cast<double>(value));
}

uint64_t convert(Op op, Type to, Type from, uint64_t a) {
  switch (op) {
    case Op::SExt: return static_cast<uint64_t>(to_signed(from, a));
    case Op::FToU:
    case Op::FToS: return float_to_integer(to_double(from, a), to, op == Op::FToS);
    case Op::UToF: return integer_to_float(a, to);
    case Op::SToF: return integer_to_float(to_signed(from, a), to);
    case Op::FTrunc:
    case Op::FExt: return from_double(to, to_double(from, a));
    default: return a;
  }
}

uint64_t extract_bits(uint64_t width, uint64_t offset, uint64_t value, bool is_signed) {
  width &= 31;
  offset &= 31;
  if (width == 0) return 0;
  width = std::min(width, 32 - offset);
  const uint64_t top = value << (64 - width - offset);
  return is_signed ? static_cast<uint64_t>(static_cast<int64_t>(top) >> (64 - width)) : top >> (64 - width);
}

uint64_t reverse_bits(uint64_t value) {
  uint64_t reversed = 0;
  for (int i = 0; i < 32; ++i) reversed = reversed << 1 | (value >> i & 1);
  return reversed;
}

uint64_t leading_zeros(uint64_t value) {
  return value == 0 ? kNoBit : static_cast<uint64_t>(std::countl_zero(static_cast<uint32_t>(value)));
}

std::optional<uint64_t> evaluate_integer(Op op, Type type, std::span<const uint64_t> operands) {
  const uint64_t a = operands[0];
  const uint64_t b = operands.size() > 1 ? operands[1] : 0;
  const int64_t signed_a = to_signed(type, a);
  const int64_t signed_b = to_signed(type, b);
  const uint64_t shift = b & (bit_width(type) - 1);
  if (b == 0 && has_any(op, kDivision)) return all_ones(type);
  switch (op) {
    case Op::IAdd: return a + b;
    case Op::ISub: return a - b;
    case Op::IMul: return a * b;
    case Op::UDiv: return a / b;
    case Op::SDiv: return signed_b == -1 ? 0 - a : static_cast<uint64_t>(signed_a / signed_b);
    case Op::URem: return a % b;
    case Op::SRem: return signed_b == -1 ? 0 : static_cast<uint64_t>(signed_a % signed_b);
    case Op::Shl: return a << shift;
    case Op::LShr: return a >> shift;
    case Op::AShr: return static_cast<uint64_t>(signed_a >> shift);
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::IEq: return a == b;
    case Op::INe: return a != b;
    case Op::ULt: return a < b;
    case Op::ULe: return a <= b;
    case Op::SLt: return signed_a < signed_b;
    case Op::SLe: return signed_a <= signed_b;
    case Op::BitReverse: return reverse_bits(a);
    case Op::BitCount: return std::popcount(a);
    case Op::FirstBitLow: return a == 0 ? kNoBit : static_cast<uint64_t>(std::countr_zero(a));
    case Op::FirstBitHigh: return leading_zeros(a);
    case Op::FirstBitSigned: return leading_zeros(signed_a < 0 ? a ^ all_ones(type) : a);
    case Op::SMax: return signed_a > signed_b ? a : b;
    case Op::SMin: return signed_a < signed_b ? a : b;
    case Op::UMax: return std::max(a, b);
    case Op::UMin: return std::min(a, b);
    case Op::SBitExtract:
    case Op::UBitExtract: return extract_bits(a, b, operands[2], op == Op::SBitExtract);
    default: return std::nullopt;
  }
}

std::optional<bool> test_floats(Op op, double a, double b) {
  switch (op) {
    case Op::FOEq: return a == b;
    case Op::FONe: return a < b || a > b;
    case Op::FOLt: return a < b;
    case Op::FOLe: return a <= b;
    case Op::FUEq: return !(a < b || a > b);
    case Op::FUNe: return a != b;
    case Op::FULt: return !(a >= b);
    case Op::FULe: return !(a > b);
    case Op::IsNan: return std::isnan(a);
    case Op::IsInf: return std::isinf(a);
    default: return std::nullopt;
  }
}

// std::fmin and std::fmax may return either zero when given both, and libraries differ.
double smaller(double a, double b) { return std::isnan(a) || b < a || (b == a && std::signbit(b)) ? b : a; }
double larger(double a, double b) { return -smaller(-a, -b); }

std::optional<double> compute_float(Op op, Type type, std::span<const uint64_t> operands) {
  const auto operand = [&](size_t i) { return to_double(type, operands[i]); };
  const auto rounded = [&](double value) { return to_double(type, from_double(type, value)); };
  const double a = operand(0);
  switch (op) {
    case Op::FAdd: return a + operand(1);
    case Op::FSub: return a - operand(1);
    case Op::FMul: return a * operand(1);
    case Op::FDiv: return a / operand(1);
    case Op::Saturate: return a > 0 ? std::min(a, 1.0) : 0.0;
    case Op::Cos: return std::cos(a);
    case Op::Sin: return std::sin(a);
    case Op::Tan: return std::tan(a);
    case Op::Acos: return std::acos(a);
    case Op::Asin: return std::asin(a);
    case Op::Atan: return std::atan(a);
    case Op::Cosh: return std::cosh(a);
    case Op::Sinh: return std::sinh(a);
    case Op::Tanh: return std::tanh(a);
    case Op::Exp2: return std::exp2(a);
    case Op::Fract: return a - std::floor(a);
    case Op::Log2: return std::log2(a);
    case Op::Sqrt: return std::sqrt(a);
    case Op::Rsqrt: return 1 / std::sqrt(a);
    case Op::RoundEven: return round_to_even(a);
    case Op::Floor: return std::floor(a);
    case Op::Ceil: return std::ceil(a);
    case Op::RoundZero: return std::trunc(a);
    case Op::FMax: return larger(a, operand(1));
    case Op::FMin: return smaller(a, operand(1));
    case Op::FMad: return rounded(a * operand(1)) + operand(2);
    case Op::Fma: return std::fma(a, operand(1), operand(2));
    case Op::Dot2:
    case Op::Dot3:
    case Op::Dot4: {
      const size_t length = operands.size() / 2;
      double sum = a * operand(length);
      for (size_t i = 1; i < length; ++i) sum = rounded(sum) + rounded(operand(i) * operand(length + i));
      return sum;
    }
    default: return std::nullopt;
  }
}

std::optional<uint64_t> evaluate_float(Op op, Type type, std::span<const uint64_t> operands) {
  const uint64_t sign = uint64_t{1} << (bit_width(type) - 1);
  if (op == Op::FNeg) return operands[0] ^ sign;
  if (op == Op::FAbs) return operands[0] & ~sign;
  if (info(op).result() == 'b') return test_floats(op, to_double(type, operands[0]), to_double(type, operands.back()));
  const auto value = compute_float(op, type, operands);
  return value ? std::optional(from_double(type, *value)) : std::nullopt;
}

std::optional<uint64_t> evaluate_unmasked(Op op, Type overload, Type operand_type, std::span<const uint64_t> operands,
                                          uint32_t imm) {
  if (info(op).form == Form::Cast) return convert(op, overload, operand_type, operands[0]);
  switch (op) {
    case Op::Select: return operands[operands[0] != 0 ? 1 : 2];
    case Op::MakeDouble: return operands[0] | operands[1] << 32;
    case Op::SplitDouble: return static_cast<uint32_t>(operands[0] >> (32 * (imm & 1)));
    case Op::PackHalf: return double_to_half(to_double(Type::F32, operands[0]), true);
    case Op::UnpackHalf: return from_double(Type::F32, half_to_double(operands[0] & 0xffff));
    default:
      return is_float(overload) ? evaluate_float(op, overload, operands) : evaluate_integer(op, overload, operands);
  }
}

}  // namespace

double half_to_double(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? kInfinity : std::numeric_limits<double>::quiet_NaN();
  return (bits & 0x8000) != 0 ? -size : size;
}

uint64_t from_double(Type type, double value) {
  // Hosts disagree on the sign and payload of a NaN that they compute.
  if (type == Type::F32) return std::isnan(value) ? 0x7fc00000 : std::bit_cast<uint32_t>(static_cast<float>(value));
  if (type == Type::F64) return std::isnan(value) ? 0x7ff8000000000000 : std::bit_cast<uint64_t>(value);
  return double_to_half(value, false);
}

int64_t to_signed(Type type, uint64_t bits) {
  const uint32_t spare = 64 - bit_width(type);
  return static_cast<int64_t>(bits << spare) >> spare;
}

std::optional<uint64_t> evaluate(Op op, Type overload, Type operand_type, std::span<const uint64_t> operands,
                                 uint32_t imm) {
  if (operands.empty()) return std::nullopt;
  const auto value = evaluate_unmasked(op, overload, operand_type, operands, imm);
  return value ? std::optional(*value & all_ones(result_type(op, overload))) : std::nullopt;
}

}  // namespace dovetail::ir
