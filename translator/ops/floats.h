// Float functions for every width. DXIL lacks most of them for doubles, and rounds to half precision only toward zero.
#pragma once

#include <span>

#include "translator/values/expressions.h"

namespace dovetail::translator {

// `op` is RoundEven, Floor, Ceil or RoundZero.
Value round(Expressions& b, Op op, Value x);
Value fract(Expressions& b, Value x);
Value sqrt(Expressions& b, Value x);
Value inverse_sqrt(Expressions& b, Value x);
// `op` is IsNan or IsInf.
Value classify(Expressions& b, Op op, Value x);
Value dot(Expressions& b, std::span<const Value> x, std::span<const Value> y);
// For a quotient that is about to be rounded, which must not become a product with a rounded reciprocal.
Value exact_quotient(Expressions& b, Value x, Value y);

// x * 2^exponent, and its inverse: a significand of a size in [0.5, 1) and an i32 exponent.
Value scale_by_power(Expressions& b, Value x, Value exponent);
struct Significand {
  Value fraction;
  Value exponent;
};
Significand split_exponent(Expressions& b, Value x);

// The f32 that equals `x` rounded to the nearest half-precision number.
Value round_to_half(Expressions& b, Value x, bool keeps_denormals);

}  // namespace dovetail::translator
