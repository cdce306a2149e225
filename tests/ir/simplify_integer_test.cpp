// The builder's identities on integers.
#include <gmock/gmock.h>

#include "tests/support/copied_code.h"

namespace dovetail::test {
namespace {

TEST(SimplifyInteger, CancelsConstantTerms) {
  const std::string before = R"(
      %u = iadd %i, 3
      %r = isub %u, 3
      store_output @n, %r)";
  const std::string after = "store_output @n, %i";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyInteger, JoinsAProductAndAShift) {
  const std::string before = R"(
      %u = imul %i, 6
      %r = shl %u, 1
      store_output @n, %r)";
  const std::string after = R"(
      %r = imul %i, 12
      store_output @n, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyInteger, KnowsTheBitsThatAShiftClears) {
  const std::string before = R"(
      %u = shl %i, 4
      %r = and %u, 15
      store_output @n, %r)";
  const std::string after = "store_output @n, 0";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyInteger, JoinsMasks) {
  const std::string before = R"(
      %u = and %i, 7
      %r = and %u, 31
      store_output @n, %r)";
  const std::string after = R"(
      %r = and %i, 7
      store_output @n, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyInteger, TurnsTwoShiftsIntoAMask) {
  const std::string before = R"(
      %u = shl %i, 4
      %r = lshr %u, 4
      store_output @n, %r)";
  const std::string after = R"(
      %r = and %i, 0x0fffffff
      store_output @n, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyInteger, TurnsARemainderIntoAMask) {
  const std::string before = R"(
      %r = urem %i, 8
      store_output @n, %r)";
  const std::string after = R"(
      %r = and %i, 7
      store_output @n, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyInteger, KeepsASignedDivision) {
  const std::string code = R"(
      %r = sdiv %i, 8
      store_output @n, %r)";
  expect_unchanged(code, kPlainCopy);
}

TEST(SimplifyInteger, FindsAMaximum) {
  const std::string before = R"(
      %u = slt %i, %j
      %v = xor %u, true
      %r = select %v, %i, %j
      store_output @n, %r)";
  const std::string after = R"(
      %r = smax %i, %j
      store_output @n, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyInteger, SeesThroughAWidenedCondition) {
  const std::string before = R"(
      %u = zext.i32 %c
      %v = ine %u, 0
      %r = select %v, %i, %j
      store_output @n, %r)";
  const std::string after = R"(
      %r = select %c, %i, %j
      store_output @n, %r)";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyInteger, CancelsWideningAndTruncation) {
  const std::string before = R"(
      %u = zext.i64 %i
      %r = trunc.i32 %u
      store_output @n, %r)";
  const std::string after = "store_output @n, %i";
  expect_copy(before, kPlainCopy, after);
}

TEST(SimplifyInteger, CancelsMakingAndSplittingADouble) {
  const std::string before = R"(
      %d = make_double %i, %j
      %s = split_double %d
      %r = extract @1, %s
      store_output @n, %r)";
  const std::string after = "store_output @n, %j";
  expect_copy(before, kPlainCopy, after);
}

}  // namespace
}  // namespace dovetail::test
