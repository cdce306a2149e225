// Where a branch becomes selects, and where it must not.
#include <gmock/gmock.h>

#include "tests/support/copied_code.h"

namespace dovetail::test {
namespace {

using ir::CopyOptions;
using ir::Op;

TEST(Flattening, TakesAnArmThatCostsNothing) {
  const std::string before = diamond("%t = bitcast.f32 %i");
  const std::string after = R"(
      %t = bitcast.f32 %i
      %r = select %c, %t, %y
      store_output @f, %r)";
  expect_copy(before, CopyOptions::optimised(0), after);
}

TEST(Flattening, TakesAnArmAtTheLimit) {
  const std::string before = diamond(R"(
      %u = fmul %x, %y
      %t = fadd %y, %u)");
  const std::string after = R"(
      %u = fmul %x, %y
      %t = fadd %y, %u
      %r = select %c, %t, %y
      store_output @f, %r)";
  expect_copy(before, CopyOptions::optimised(2), after);
}

TEST(Flattening, LeavesAnArmOverTheLimit) {
  const std::string code = diamond(R"(
      %u = fmul %x, %y
      %t = fadd %y, %u)");
  expect_unchanged(code, CopyOptions::optimised(1));
}

TEST(Flattening, FollowsTheHintOverTheLimit) {
  const std::string before = diamond(R"(
      %u = fmul %x, %y
      %t = fadd %y, %u)",
                                     "!flatten");
  const std::string after = R"(
      %u = fmul %x, %y
      %t = fadd %y, %u
      %r = select %c, %t, %y
      store_output @f, %r)";
  expect_copy(before, CopyOptions::optimised(0), after);
}

TEST(Flattening, FollowsTheHintAgainst) {
  const std::string code = diamond(R"(
      %u = fmul %x, %y
      %t = fadd %y, %u)",
                                   "!dont_flatten");
  expect_unchanged(code, kFlattenAll);
}

TEST(Flattening, IgnoresTheHintInAPlainCopy) {
  const std::string code = diamond(R"(
      %u = fmul %x, %y
      %t = fadd %y, %u)",
                                   "!flatten");
  expect_unchanged(code, kPlainCopy);
}

TEST(Flattening, SpeculatesTexturesOnlyOnRequest) {
  const std::string query = R"(
      %h = handle @tex, 1
      %d = dimensions %h, 0
      %w = extract @0, %d
      %t = utof.f32 %w)";
  expect_unchanged(diamond(query), kOptimised);
  EXPECT_EQ(count_live(copied(diamond(query), kFlattenAll), Op::If), 0U);
}

TEST(Flattening, SpeculatesPushConstants) {
  const std::string arm = R"(
      %h = handle @push, 0
      %d = load_constants.f32 %h, 1
      %t = extract @0, %d)";
  EXPECT_EQ(count_live(copied(diamond(arm), kOptimised), Op::If), 0U);
}

// The branch may be what makes the arm safe.
void expect_never_speculated(const std::string& arm) { expect_unchanged(diamond(arm, "!flatten"), kFlattenAll); }

TEST(Flattening, NeverSpeculatesAStore) {
  expect_never_speculated(R"(
      %t = fneg %x
      store_output @n, %i)");
}

TEST(Flattening, NeverSpeculatesAWaveOp) { expect_never_speculated("%t = wave_read_first %x"); }

TEST(Flattening, NeverSpeculatesAnIntegerDivision) {
  expect_never_speculated(R"(
      %q = udiv %i, %j
      %t = utof.f32 %q)");
}

TEST(Flattening, NeverSpeculatesAnIndexedArray) { expect_never_speculated("%t = load_array @a, %i"); }

TEST(Flattening, NeverSpeculatesAStorageLoad) {
  expect_never_speculated(R"(
      %h = handle @buf, 0
      %d = load_buffer.i32 %h, 0
      %w = extract @0, %d
      %t = utof.f32 %w)");
}

TEST(Flattening, NeverSpeculatesAnIndexedDescriptor) {
  expect_never_speculated(R"(
      %h = handle @tex, %i
      %d = dimensions %h, 0
      %w = extract @0, %d
      %t = utof.f32 %w)");
}

TEST(Flattening, NeverSpeculatesIndexedPushConstants) {
  expect_never_speculated(R"(
      %h = handle @push, 0
      %d = load_constants.f32 %h, %i
      %t = extract @0, %d)");
}

// The buffer that is bound may end before the row.
TEST(Flattening, NeverSpeculatesARowOfARootDescriptor) {
  expect_never_speculated(R"(
      %h = handle @root, 0
      %d = load_constants.f32 %h, 3
      %t = extract @0, %d)");
}

TEST(Flattening, TurnsAChainIntoSelects) {
  const std::string before = R"(
      %b = block
        if %c
          exit %b
        end
        %d = slt %i, %j
        if %d
          exit %b
        end
        exit %b
      end
      %r = phi %x, %y, 0.0
      store_output @f, %r)";
  const std::string after = R"(
      %d = slt %i, %j
      %e = select %d, %y, 0.0
      %r = select %c, %x, %e
      store_output @f, %r)";
  expect_copy(before, kOptimised, after);
}

TEST(Flattening, TurnsASwitchIntoSelects) {
  const std::string code = R"(
      %b = block
        %p = block
          switch %i, %b, 1, %p, 2, %p
        end
        exit %b
      end
      %r = phi %x, %y
      store_output @f, %r)";
  EXPECT_EQ(count_live(copied(code, kFlattenAll), Op::Switch), 0U);
}

TEST(Flattening, MakesADiscardConditional) {
  const std::string before = R"(
      if %c
        discard true
        return
      end
      store_output @f, %x)";
  const std::string after = R"(
      discard %c
      store_output @f, %x)";
  expect_copy(before, CopyOptions::optimised(0), after);
}

TEST(Flattening, JoinsTheConditionsOfANestedDiscard) {
  const std::string before = R"(
      %b = block
        %d = slt %i, %j
        if %d
          exit %b
        end
        if %c
          discard true
          return
        end
        exit %b
      end)";
  const std::string after = R"(
      %d = slt %i, %j
      %e = sle %j, %i
      %k = and %c, %e
      discard %k)";
  expect_copy(before, kOptimised, after);
}

// A helper that ran on might hang.
TEST(Flattening, KeepsTheReturnOfADiscardBeforeALoop) {
  const std::string code = R"(
      if %c
        discard true
        return
      end
  )" + counted("%i", "%t = fmul %s, %s");
  expect_unchanged(code, kFlattenAll);
}

// A helper that ran on might fault.
TEST(Flattening, KeepsTheReturnOfADiscardBeforeAnIndexedLoad) {
  const std::string code = R"(
      if %c
        discard true
        return
      end
      %v = load_array @a, %i
      store_output @f, %v)";
  expect_unchanged(code, kFlattenAll);
}

// A helper that ran on might be counted by its wave.
TEST(Flattening, KeepsTheReturnOfADiscardBeforeAWaveOp) {
  const std::string code = R"(
      if %c
        discard true
        return
      end
      %v = wave_read_first %x
      store_output @f, %v)";
  expect_unchanged(code, kFlattenAll);
}

TEST(Flattening, KeepsTheReturnOfADiscardInALoop) {
  const std::string code = counted("%i", R"(
      if %c
        discard true
        return
      end
      %t = fmul %s, %s)");
  expect_unchanged(code, kFlattenAll);
}

}  // namespace
}  // namespace dovetail::test
