// Jumps across constructs become flags, and no other jump does.
#include "ir/transform/untangle.h"

#include <gmock/gmock.h>

#include "tests/support/copied_code.h"

namespace dovetail::test {
namespace {

using ir::Op;

bool untangles(ir::Shader& shader) { return ir::untangle(shader, ir::find_liveness(shader), {.verify = true}); }

void expect_untangled(const std::string& code, const std::string& expected) {
  ir::Shader shader = shader_around(code);
  EXPECT_TRUE(untangles(shader));
  EXPECT_EQ(live_text(shader), live_text(shader_around(expected)));
}

void expect_plain(const std::string& code) {
  ir::Shader shader = shader_around(code);
  EXPECT_FALSE(untangles(shader));
}

// `if (c) { if (x < y) return x; s = -y } else s = y;`, then `rest`, which makes the function's result %t.
std::string early_return_before(const std::string& rest) {
  const std::string code = R"(
      %call = block
        %join = block
          if %c
            %less = folt %x, %y
            if %less
              exit %call
            end
            %negated = fneg %y
            exit %join
          end
          exit %join
        end
        %s = phi %negated, %y
        $rest
        exit %call
      end
      %r = phi %x, $result
      store_output @f, %r)";
  return filled(code, {{"$rest", rest}, {"$result", rest.empty() ? "%s" : "%t"}});
}

TEST(Untangle, StopsAJumpAtTheJoinThatItWouldCross) {
  expect_untangled(early_return_before("%t = sqrt %s"), R"(
      %call = block
        %join = block
          if %c
            %less = folt %x, %y
            if %less
              exit %join
            end
            %negated = fneg %y
            exit %join
          end
          exit %join
        end
        %s = phi 0.0, %negated, %y
        %returned = phi true, false, false
        if %returned
          exit %call
        end
        %t = sqrt %s
        exit %call
      end
      %r = phi %x, %t
      store_output @f, %r)");
}

TEST(Untangle, NeedsNoFlagWhereOnlyAJumpFollowsTheJoin) {
  expect_untangled(early_return_before(""), R"(
      %call = block
        if %c
          %less = folt %x, %y
          if %less
            exit %call
          end
          %negated = fneg %y
          exit %call
        end
        exit %call
      end
      %r = phi %x, %negated, %y
      store_output @f, %r)");
}

TEST(Untangle, LeavesAJumpThatComesBeforeTheFork) {
  expect_plain(R"(
      %outer = block
        %join = block
          if %c
            exit %outer
          end
          %less = folt %x, %y
          if %less
            exit %join
          end
          exit %join
        end
        %s = phi %x, %y
        store_output @f, %s
        exit %outer
      end)");
}

// A loop whose body has a branch, in which `leave` jumps out if %c holds.
std::string loop_left_by(const std::string& leave) {
  const std::string code = R"(
      %call = block
        %done = block
          %l = loop
            %k = param 0, %next
            %finished = sle %j, %k
            if %finished
              exit %done
            end
            %join = block
              %matches = ieq %k, %i
              if %matches
                if %c
                  $leave
                end
                exit %join
              end
              exit %join
            end
            %step = phi 2, 1
            %next = iadd %k, %step
            repeat %l
          end
        end
        store_output @n, %k
        exit %call
      end)";
  return filled(code, {{"$leave", leave}});
}

TEST(Untangle, LeavesABreakAlone) { expect_plain(loop_left_by("exit %done")); }

TEST(Untangle, GathersTheJumpsOutOfALoopInOnePlace) {
  ir::Shader shader = shader_around(loop_left_by("exit %call"));
  const size_t branches = count_live(shader, Op::If);
  EXPECT_TRUE(untangles(shader));
  EXPECT_EQ(count_live(shader, Op::If), branches + 1);
  EXPECT_FALSE(untangles(shader));
}

// A loop around a switch with three ways: the first ends in `first`, the second breaks, and the third goes on.
ir::Shader switch_in_loop(const std::string& first) {
  const std::string code = R"(
      %done = block
        %l = loop
          %k = param 0, %next
          %merge = block
            %second = block
              %first = block
                switch %k, %merge, 1, %first, 2, %second, 3, %second
              end
              store_output @f, %x
              $first
            end
            exit %done
          end
          %next = iadd %k, %i
          repeat %l
        end
      end)";
  return shader_around(filled(code, {{"$first", first}}));
}

TEST(Untangle, StopsABreakAtTheEndOfASwitch) {
  ir::Shader shader = switch_in_loop("exit %merge");
  EXPECT_TRUE(untangles(shader));
  EXPECT_EQ(count_live(shader, Op::Switch), 1U);
  EXPECT_EQ(count_live(shader, Op::If), 1U);
}

TEST(Untangle, TestsTheCasesOfASwitchThatNeverMeetAgain) {
  ir::Shader shader = switch_in_loop("exit %done");
  EXPECT_TRUE(untangles(shader));
  EXPECT_EQ(count_live(shader, Op::Switch), 0U);
  EXPECT_EQ(count_live(shader, Op::If), 2U);
}

TEST(Untangle, LeavesOneReturnWithoutAFlag) {
  ir::Shader shader = shader_around(R"(
      if %c
        discard true
        return
      end
      store_output @f, %x)");
  EXPECT_TRUE(untangles(shader));
  EXPECT_EQ(count_live(shader, Op::Return), 1U);
  EXPECT_EQ(count_live(shader, Op::If), 1U);
}

TEST(Untangle, MakesAHandleAgainAndTakesATupleApartEarly) {
  ir::Shader shader = shader_around(R"(
      %done = block
        %l = loop
          if %c
            return
          end
          %h = handle @tex, %i !non_uniform
          %first = load_texel.f32 %h, 0, 0, 0
          %less = folt %x, %y
          if %less
            exit %done
          end
          repeat %l
        end
      end
      %second = load_texel.f32 %h, 0, 1, 1
      %a = extract @0, %first
      %b = extract @0, %second
      %sum = fadd %a, %b
      store_output @f, %sum)");
  EXPECT_TRUE(untangles(shader));
  EXPECT_EQ(count_live(shader, Op::Handle), 2U);
  EXPECT_EQ(count_live(shader, Op::LoadTexel), 2U);
}

// Each case stores its number and falls into the next.
ir::Shader falling_through(uint32_t cases) {
  std::string code = "%buffer = handle @buf, 0\n";
  for (uint32_t each = cases + 1; each-- > 0;) code += "%case" + std::to_string(each) + " = block\n";
  code += "switch %i, %case" + std::to_string(cases);
  for (uint32_t each = 0; each < cases; ++each) code += filled(", $n, %case$n", {{"$n", std::to_string(each)}});
  for (uint32_t each = 0; each < cases; ++each) {
    code += filled("\nend\nstore_buffer %buffer, 0, $n\nexit %case$next",
                   {{"$next", std::to_string(each + 1)}, {"$n", std::to_string(each)}});
  }
  return shader_around(code + "\nend");
}

TEST(Untangle, StopsASwitchAtEachCaseThatAnotherFallsInto) {
  ir::Shader shader = falling_through(100);
  EXPECT_TRUE(untangles(shader));
  EXPECT_GE(count_live(shader, Op::If), 99U);
}

TEST(Untangle, TakesThousandsOfCasesThatFallThrough) {
  ir::Shader shader = falling_through(4000);
  EXPECT_TRUE(untangles(shader));
  EXPECT_EQ(count_live(shader, Op::StoreBuffer), 4000U);
}

}  // namespace
}  // namespace dovetail::test
