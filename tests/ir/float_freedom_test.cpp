// How much freedom each inexact identity needs. With any less, the code must stay as it is.
#include "ir/build/float_freedom.h"

#include <gmock/gmock.h>

#include <optional>

#include "ir/transform/pass.h"
#include "tests/support/copied_code.h"

namespace dovetail::test {
namespace {

using ir::FloatFreedom;

// Both pieces of code make %r.
void expect_rewrite_from(std::optional<FloatFreedom> least, const std::string& before, const std::string& after) {
  const auto stored = [](const std::string& code) { return shader_around(code + "\nstore_output @f, %r"); };
  for (const auto freedom : {FloatFreedom::None, FloatFreedom::ZeroSign, FloatFreedom::Finite, FloatFreedom::Reals}) {
    ir::Shader shader = stored(before);
    shader.modes.exact_floats = freedom == FloatFreedom::None;
    shader.modes.keeps_non_finite = freedom == FloatFreedom::ZeroSign;
    shader.modes.fast_math = freedom != FloatFreedom::Finite;
    ir::run_pass(shader, "a copy", {},
                 [&](ir::Pass& pass) { pass.recopy(ir::kEntryPoint, ir::find_liveness(shader).entry(), kPlainCopy); });
    shader.modes = {};
    EXPECT_EQ(live_text(shader), live_text(stored(least && freedom >= *least ? after : before)))
        << "with freedom " << static_cast<int>(freedom);
  }
}

void expect_never_rewritten(const std::string& code) { expect_rewrite_from(std::nullopt, code, code); }

TEST(FloatFreedom, SubtractingFromZeroChangesASign) {
  expect_rewrite_from(FloatFreedom::ZeroSign, "%r = fsub 0.0, %x", "%r = fneg %x");
}

TEST(FloatFreedom, SaturatingFromMinusZeroChangesASign) {
  const std::string before = R"(
      %u = fmax %x, -0.0
      %r = fmin %u, 1.0)";
  expect_rewrite_from(FloatFreedom::ZeroSign, before, "%r = saturate %x");
}

TEST(FloatFreedom, SaturatingFromAboveChangesNan) {
  const std::string before = R"(
      %u = fmin %x, 1.0
      %r = fmax %u, 0.0)";
  expect_rewrite_from(FloatFreedom::Finite, before, "%r = saturate %x");
}

TEST(FloatFreedom, ADifferenceWithItselfFindsNan) {
  const std::string before = R"(
      %u = fsub %x, %x
      %r = fmax %y, %u)";
  expect_rewrite_from(FloatFreedom::Finite, before, "%r = fmax %y, 0.0");
}

TEST(FloatFreedom, APowerOfTwoJoinsAnyFactor) {
  const std::string before = R"(
      %u = fmul %x, 3.0
      %r = fmul %u, 4.0)";
  expect_rewrite_from(FloatFreedom::Finite, before, "%r = fmul %x, 12.0");
}

TEST(FloatFreedom, ADotProductKeepsItsOrder) {
  const std::string after = R"(
      %u = fmul %x, 3.0
      %v = fadd %y, %u
      %w = fmul %x, %y
      %r = fadd %v, %w)";
  expect_rewrite_from(FloatFreedom::Finite, "%r = dot4 %x, %y, %y, %x, 3.0, 0.0, 1.0, %y", after);
}

TEST(FloatFreedom, OtherFactorsRoundTwice) {
  const std::string before = R"(
      %u = fmul %x, 3.0
      %r = fmul %u, 5.0)";
  expect_rewrite_from(FloatFreedom::Reals, before, "%r = fmul %x, 15.0");
}

TEST(FloatFreedom, AFarScaleRoundsAmongTheDenormals) {
  const std::string before = R"(
      %u = fmul %x, 0x03800000:f32
      %r = fmul %u, 0x7c000000:f32)";
  expect_rewrite_from(FloatFreedom::Reals, before, "%r = fmul %x, 2.0");
}

TEST(FloatFreedom, AReciprocalIsRounded) {
  expect_rewrite_from(FloatFreedom::Reals, "%r = fdiv %x, 10.0", "%r = fmul %x, 0.1");
}

TEST(FloatFreedom, AnOffsetRoundsToItsOwnStep) {
  const std::string before = R"(
      %u = fadd %x, 4.0
      %r = fadd %u, -3.0)";
  expect_rewrite_from(FloatFreedom::Reals, before, "%r = fadd %x, 1.0");
}

TEST(FloatFreedom, AFusedProductOfConstantsIsNotRounded) {
  expect_rewrite_from(FloatFreedom::Reals, "%r = fmad 3.0, 5.0, %x", "%r = fadd %x, 15.0");
}

TEST(FloatFreedom, AnInverseFunctionDoesNotUndoRounding) {
  const std::string before = R"(
      %u = exp2 %x
      %v = log2 %u
      %r = fmax %y, %v)";
  expect_rewrite_from(FloatFreedom::Reals, before, "%r = fmax %x, %y");
}

TEST(FloatFreedom, APreciseFactorStays) {
  expect_never_rewritten(R"(
      %u = fmul %x, 3.0 !precise
      %r = fmul %u, 4.0)");
}

TEST(FloatFreedom, APreciseDivisionStays) { expect_never_rewritten("%r = fdiv %x, 3.0 !precise"); }

TEST(FloatFreedom, FactorsThatWouldOverflowStay) {
  expect_never_rewritten(R"(
      %u = fmul %x, 1e30
      %r = fmul %u, 1e30)");
}

TEST(FloatFreedom, RoundingByAMagicSumStays) {
  expect_never_rewritten(R"(
      %u = fadd %x, 12582912.0
      %r = fadd %u, -12582912.0)");
}

TEST(FloatFreedom, RoundingByAMagicDifferenceStays) {
  expect_never_rewritten(R"(
      %u = fsub 12582912.0, %x
      %r = fsub 12582912.0, %u)");
}

TEST(FloatFreedom, ATinyTermAfterADifferenceStays) {
  expect_never_rewritten(R"(
      %u = fsub 1.0, %x
      %r = fadd %u, 1e-8)");
}

TEST(FloatFreedom, ATinyTermAfterASumStays) {
  expect_never_rewritten(R"(
      %u = fadd %x, -1.0
      %r = fadd %u, 1e-6)");
}

TEST(FloatFreedom, ATinyMinuendStays) {
  expect_never_rewritten(R"(
      %u = fadd %x, 1.0
      %r = fsub 1e-8, %u)");
}

}  // namespace
}  // namespace dovetail::test
