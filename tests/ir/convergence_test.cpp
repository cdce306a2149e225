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

// A loop without wave operations. `head` runs in every iteration, and `code` on the path that leaves.
size_t holds_in(const std::string& head, const std::string& code) {
  const std::string loop = R"(
      %buffer = handle @buf, 0
      %b = block
        %l = loop
          %k = param 0, %next
          $head
          %found = ieq %k, %i
          if %found
            $code
            exit %b
          end
          %next = iadd %k, 1
          repeat %l
        end
      end
      store_output @n, %k)";
  return count_live(copied(filled(loop, {{"$head", head}, {"$code", code}}), kPlainCopy), Op::Opaque);
}

std::string reading_texture(const std::string& handle) {
  return "%h = handle @tex, " + handle + R"(
      %texel = load_texel.f32 %h, 0, 0, 0
      %red = extract @0, %texel
      store_output @f, %red)";
}

TEST(Convergence, HoldsTheUseOfAnIndexedDescriptor) { EXPECT_EQ(holds_in("", reading_texture("%k")), 1U); }

TEST(Convergence, LeavesADescriptorWhoseIndexNeedNotBeUniform) {
  EXPECT_EQ(holds_in("", reading_texture("%k !non_uniform")), 0U);
  EXPECT_EQ(holds_in("", reading_texture("2")), 0U);
}

TEST(Convergence, HoldsTheReleaseOfALock) {
  EXPECT_EQ(holds_in("%old = compare_swap %buffer, 0, _, _, 0, 1", "store_buffer %buffer, 0, 0"), 1U);
}

TEST(Convergence, LeavesAStoreThatNoLaneCanWaitFor) { EXPECT_EQ(holds_in("", "store_buffer %buffer, 0, 0"), 0U); }

// `before` and `after` stand in and after a loop that lanes leave at different times.
ir::Shader around_loop(const std::string& before, const std::string& after) {
  const std::string loop = R"(
      %b = block
        %l = loop
          %t = param %x, %next
          $before
          %done = folt %y, %inside
          if %done
            exit %b
          end
          %next = fadd %t, 1.0
          repeat %l
        end
      end
      $after
      store_output @f, %outside)";
  return copied(filled(loop, {{"$before", before}, {"$after", after}}), kPlainCopy);
}

TEST(Convergence, TakesADerivativeAgainAfterALoop) {
  EXPECT_EQ(count_live(around_loop("%inside = ddx_fine %t", "%outside = ddx_fine %t"), Op::DdxFine), 2U);
}

TEST(Convergence, ReusesArithmeticFromInsideALoop) {
  EXPECT_EQ(count_live(around_loop("%inside = sqrt %t", "%outside = sqrt %t"), Op::Sqrt), 1U);
}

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
