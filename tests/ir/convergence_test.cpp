// What must stay inside a loop that lanes leave at different times.
#include <gmock/gmock.h>

#include "tests/support/copied_code.h"

namespace dovetail::test {
namespace {

using ir::Op;

std::string loop_breaking_with(const std::string& code) {
  const std::string loop = R"(
      %b = block
        %l = loop
          %first = wave_read_first %i
          %mine = ieq %i, %first
          if %mine
            $code
            exit %b
          end
          repeat %l
        end
      end
      store_output @f, %t)";
  return filled(loop, {{"$code", code}});
}

TEST(Convergence, HoldsAWaveOpOnABreakingPathInItsLoop) {
  const std::string held =
      R"(
      %b = block
        %l = loop
          %latch = block
            %first = wave_read_first %i
            %mine = ieq %i, %first
            if %mine
              %t = wave_read_first %x
              %o = opaque
              %never = xor %o, true
              if %never
                exit %latch
              end
              exit %b
            end
            exit %latch
          end
          repeat %l
        end
      end
      store_output @f, %t)";
  expect_copy(loop_breaking_with("%t = wave_read_first %x"), kPlainCopy, held);
  expect_unchanged(held, kPlainCopy);
}

TEST(Convergence, LeavesArithmeticOnABreakingPath) { expect_unchanged(loop_breaking_with("%t = fneg %x"), kPlainCopy); }

TEST(Convergence, HoldsAnInnerLoopOnce) {
  const std::string inner = R"(
      %d = block
        %m = loop
          %t = wave_read_first %x
          if %c
            exit %d
          end
          repeat %m
        end
      end)";
  EXPECT_EQ(count_live(copied(loop_breaking_with(inner), kPlainCopy), Op::Opaque), 1U);
}

}  // namespace
}  // namespace dovetail::test
