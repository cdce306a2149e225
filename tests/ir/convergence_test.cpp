// What must stay inside a loop that lanes leave at different times.
#include <gmock/gmock.h>

#include "ir/transform/plain_control_flow.h"
#include "tests/support/copied_code.h"

namespace dovetail::test {
namespace {

using ir::Op;

ir::Shader held(ir::Shader shader) {
  ir::hold_in_loops(shader, ir::find_liveness(shader), {.verify = true});
  return shader;
}

size_t holds(ir::Shader shader) { return count_live(held(std::move(shader)), Op::Opaque); }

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
  const std::string expected =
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
  EXPECT_EQ(live_text(held(shader_around(loop_breaking_with("%t = wave_read_first %x")))),
            live_text(shader_around(expected)));
  EXPECT_EQ(holds(shader_around(expected)), 1U);
}

TEST(Convergence, LeavesArithmeticOnABreakingPath) {
  EXPECT_EQ(holds(shader_around(loop_breaking_with("%t = fneg %x"))), 0U);
}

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
  return holds(shader_around(filled(loop, {{"$head", head}, {"$code", code}})));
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

TEST(Convergence, HoldsAStoreThatLanesWaitForWithAFence) {
  EXPECT_EQ(holds_in("barrier 2", "store_buffer %buffer, 0, 0"), 1U);
}

TEST(Convergence, LeavesAStoreIfTheWholeGroupGoesRoundTogether) {
  EXPECT_EQ(holds_in("barrier 3", "store_buffer %buffer, 0, 0"), 0U);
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
  EXPECT_EQ(holds(shader_around(loop_breaking_with(inner))), 1U);
}

TEST(Convergence, HoldsWhatAnUnrolledLoopLeavesOnTheBreakingPath) {
  const std::string inner = R"(
      %d = block
        %m = loop !unroll
          %k = param 0, %next
          %t = param %x, %sum
          %last = ieq %k, 2
          if %last
            exit %d
          end
          %sum = wave_reduce %t, 0, 0
          %next = iadd %k, 1
          repeat %m
        end
      end)";
  EXPECT_THAT(live_text(held(copied(loop_breaking_with(inner), kOptimised))),
              ::testing::ContainsRegex("wave_reduce.*wave_reduce.*opaque"));
}

}  // namespace
}  // namespace dovetail::test
