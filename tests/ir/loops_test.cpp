// Where a loop is unrolled, and where not.
#include <gmock/gmock.h>

#include "tests/support/copied_code.h"

namespace dovetail::test {
namespace {

TEST(Unrolling, RemovesAnArray) {
  const std::string before = R"(
      store_array @a, 0, %y
      store_array @a, 1, 3.0
  )" + counted("2", "%t = load_array @a, %k");
  const std::string after = R"(
      %u = fadd %x, %y
      %v = fadd %u, 3.0
      store_output @f, %v)";
  expect_copy(before, kOptimised, after);
}

TEST(Unrolling, FollowsTheHint) {
  const std::string before = counted("2", "%t = fmul %s, %s", "!unroll");
  const std::string after = R"(
      %t = fmul %x, %x
      %u = fadd %x, %t
      %v = fmul %u, %u
      %w = fadd %u, %v
      store_output @f, %w)";
  expect_copy(before, kOptimised, after);
}

TEST(Unrolling, DropsALoopThatNeverRuns) {
  const std::string before = counted("0", "%t = fmul %s, %s");
  const std::string after = "store_output @f, %x";
  expect_copy(before, kOptimised, after);
}

TEST(Unrolling, OpensALoopThatRunsOnce) {
  const std::string before = counted("1", "%t = fneg %y");
  const std::string after = R"(
      %u = fsub %x, %y
      store_output @f, %u)";
  expect_copy(before, kOptimised, after);
}

TEST(Unrolling, LeavesALoopWithNothingToGain) {
  const std::string code = counted("2", "%t = fmul %s, %s");
  expect_unchanged(code, kOptimised);
}

TEST(Unrolling, LeavesAnUnknownBound) {
  const std::string code = R"(
      store_array @a, 0, %y
      store_array @a, 1, 3.0
  )" + counted("%i", "%t = load_array @a, %k");
  expect_unchanged(code, kOptimised);
}

TEST(Unrolling, FollowsTheHintAgainst) {
  const std::string code = R"(
      store_array @a, 0, %y
      store_array @a, 1, 3.0
  )" + counted("2", "%t = load_array @a, %k", "!dont_unroll");
  expect_unchanged(code, kOptimised);
}

TEST(Unrolling, LeavesAnArrayThatIsIndexedElsewhere) {
  const std::string code = R"(
      store_array @a, 0, %y
      store_array @a, 1, 3.0
      store_array @a, %i, %x
  )" + counted("2", "%t = load_array @a, %k");
  expect_unchanged(code, kOptimised);
}

TEST(Unrolling, LeavesAHugeLoopDespiteTheHint) {
  const std::string code = counted("100000", "%t = fmul %s, %s", "!unroll");
  expect_unchanged(code, kOptimised);
}

TEST(Unrolling, LeavesALoopWithASecondExit) {
  const std::string code = counted("2", R"(
      if %c
        exit %b
      end
      %t = fmul %s, %s)",
                                   "!unroll");
  expect_unchanged(code, kOptimised);
}

TEST(Unrolling, LeavesAnArrayThatABranchFills) {
  const std::string code = R"(
      %d = block
        if %c
          store_array @a, 0, %y
          store_array @a, 1, 3.0
          exit %d
        end
        exit %d
      end
  )" + counted("2", "%t = load_array @a, %k");
  expect_unchanged(code, kOptimised);
}

TEST(Unrolling, LeavesALoopWhoseTestAnIterationMaySkip) {
  const std::string code = R"(
      %b = block
        %l = loop !unroll
          %k = param 0, %k1
          %next = block
            if %c
              exit %next
            end
            %done = sle 2, %k
            if %done
              exit %b
            end
            exit %next
          end
          %k1 = iadd %k, 1
          repeat %l
        end
      end
      store_output @n, %k)";
  expect_unchanged(code, kOptimised);
}

}  // namespace
}  // namespace dovetail::test
