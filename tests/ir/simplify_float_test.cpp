// The builder's identities on floats, and where they must not apply.
#include <gmock/gmock.h>

#include "tests/support/copied_code.h"

namespace dovetail::test {
namespace {

TEST(SimplifyFloat, SubtractsInPlaceOfNegating) {
  const std::string before = R"(
      %u = fneg %y
      %r = fadd %x, %u
      store_output @f, %r)";
  const std::string after = R"(
      %r = fsub %x, %y
      store_output @f, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyFloat, JoinsConstantFactors) {
  const std::string before = R"(
      %u = fmul %x, 2.0
      %r = fdiv %u, 8.0
      store_output @f, %r)";
  const std::string after = R"(
      %r = fmul %x, 0.25
      store_output @f, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyFloat, FindsSaturation) {
  const std::string before = R"(
      %u = fmax %x, 0.0
      %r = fmin %u, 1.0
      store_output @f, %r)";
  const std::string after = R"(
      %r = saturate %x
      store_output @f, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyFloat, FindsAReciprocalRoot) {
  const std::string before = R"(
      %u = sqrt %x
      %r = fdiv 1.0, %u
      store_output @f, %r)";
  const std::string after = R"(
      %r = rsqrt %x
      store_output @f, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyFloat, ShortensADotProduct) {
  const std::string before = R"(
      %r = dot3 %x, %y, %y, %x, 0.0, 1.0
      store_output @f, %r)";
  const std::string after = R"(
      %u = fmul %x, %x
      %r = fadd %y, %u
      store_output @f, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyFloat, LeavesATranslationInItsDotProduct) {
  expect_unchanged("%r = dot3 %x, %y, %x, %y, %y, 1.0\nstore_output @f, %r", kPlainCopy);
}

TEST(SimplifyFloat, InvertsAComparison) {
  const std::string before = R"(
      %u = folt %x, %y
      %v = xor %u, true
      %r = select %v, %x, 2.0
      store_output @f, %r)";
  const std::string after = R"(
      %v = fule %y, %x
      %r = select %v, %x, 2.0
      store_output @f, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyFloat, FoldsAProductWithZero) {
  const std::string before = R"(
      %r = fmul %x, 0.0
      store_output @f, %r)";
  const std::string after = "store_output @f, 0.0";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyFloat, DropsARepeatedMaximum) {
  const std::string before = R"(
      %u = fmax %x, %y
      %r = fmax %u, %x
      store_output @f, %r)";
  const std::string after = R"(
      %r = fmax %x, %y
      store_output @f, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyFloat, DividesByAPowerOfTwoEvenIfPrecise) {
  const std::string before = R"(
      %r = fdiv %x, 4.0 !precise
      store_output @f, %r)";
  const std::string after = R"(
      %r = fmul %x, 0.25 !precise
      store_output @f, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyFloat, KeepsAPreciseProductWithZero) {
  const std::string code = R"(
      %r = fmul %x, 0.0 !precise
      store_output @f, %r)";
  expect_unchanged(code, kPlainCopy);
}

TEST(SimplifyFloat, KeepsAPreciseSumWithZero) {
  const std::string code = R"(
      %r = fadd %x, 0.0 !precise
      store_output @f, %r)";
  expect_unchanged(code, kPlainCopy);
}

}  // namespace
}  // namespace dovetail::test
