// Float functions for every width. DXIL lacks most of them for doubles, and rounds to half precision only toward zero.
#pragma once

#include <span>

#include "translator/scan/spirv.h"

namespace dovetail::translator {

// `op` is RoundEven, Floor, Ceil or RoundZero.
Value round(Builder& b, Op op, Value x);
Value fract(Builder& b, Value x);
Value sqrt(Builder& b, Value x);
Value inverse_sqrt(Builder& b, Value x);
// `op` is IsNan or IsInf.
Value classify(Builder& b, Op op, Value x);
// If the vector is a negation, replaces it by what it negates. Rounding treats both signs alike, so the caller may
// negate its result instead: only the sign of a zero can differ.
bool strip_negations(const Builder& b, std::span<Value> vector);
Value dot(Builder& b, std::span<const Value> x, std::span<const Value> y);
// For a quotient that is about to be rounded, which must not become a product with a rounded reciprocal.
Value exact_quotient(Builder& b, Value x, Value y);

// x * 2^exponent, and its inverse: a significand of a size in [0.5, 1) and an i32 exponent.
Value scale_by_power(Builder& b, Value x, Value exponent);
struct Significand {
  Value fraction;
  Value exponent;
};
Significand split_exponent(Builder& b, Value x);

// The f32 that equals `x` rounded to the nearest half-precision number.
Value round_to_half(Builder& b, Value x, bool keeps_denormals);

}  // namespace dovetail::translator
