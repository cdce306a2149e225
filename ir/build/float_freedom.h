// How far a rewrite of float arithmetic may stray from the source. docs/floats.md has the promise behind each step.
#pragma once

#include <cstdint>

#include "ir/build/builder.h"

namespace dovetail::ir {

// Each allows all that those before it do.
enum class FloatFreedom : uint8_t {
  None,      // No bit may change, but those of a NaN.
  ZeroSign,  // A zero may change its sign, and an approximate function may take a closer form.
  Finite,    // The default: values may be taken to be finite. They are still rounded where the source rounds them.
  Reals,     // Any identity of real numbers.
};

constexpr FloatFreedom freedom_of(const Modes& modes) {
  if (modes.exact_floats) return FloatFreedom::None;
  if (modes.keeps_non_finite) return FloatFreedom::ZeroSign;
  return modes.fast_math ? FloatFreedom::Reals : FloatFreedom::Finite;
}

// For the arithmetic that the builder is making now.
inline bool allows(const Builder& b, FloatFreedom needed) {
  return b.may_be_inexact() && freedom_of(b.shader().modes) >= needed;
}

}  // namespace dovetail::ir
