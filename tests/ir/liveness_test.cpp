// What liveness keeps and what it drops.
#include <gmock/gmock.h>

#include "tests/support/copied_code.h"

namespace dovetail::test {
namespace {

using ir::Op;

void expect_live(const std::string& code, const std::string& live) {
  EXPECT_EQ(live_text(shader_around(code)), live_text(shader_around(live)));
}

TEST(Liveness, DropsAStoreToAnUnneededOutput) {
  const std::string code = "store_output @unused, %x";
  expect_live(code, "");
}

size_t loops_waiting_on(const std::string& flag) {
  const std::string code = R"(
      %h = handle @buf, 0
      %b = block
        %l = loop
          %loaded = load_buffer.i32 %h, 0 $flag
          %word = extract @0, %loaded
          %ready = ieq %word, 1
          if %ready
            exit %b
          end
          repeat %l
        end
      end)";
  return count_live(shader_around(filled(code, {{"$flag", flag}})), Op::Loop);
}

TEST(Liveness, KeepsALoopThatWaitsForAnotherInvocation) {
  EXPECT_EQ(loops_waiting_on("!volatile"), 1U);
  EXPECT_EQ(loops_waiting_on("!coherent"), 1U);
}

TEST(Liveness, DropsALoopThatOnlyReadsWhatCannotChange) { EXPECT_EQ(loops_waiting_on(""), 0U); }

TEST(Liveness, KeepsAnUnusedLoadOnlyIfItIsVolatile) {
  const std::string load = "%h = handle @buf, 0\n%loaded = load_buffer.i32 %h, 0 ";
  EXPECT_EQ(count_live(shader_around(load + "!volatile"), Op::LoadBuffer), 1U);
  EXPECT_EQ(count_live(shader_around(load + "!coherent"), Op::LoadBuffer), 0U);
}

TEST(Liveness, DropsAStoreToAnArrayThatNothingReads) {
  const std::string code = "store_array @a, %i, %x";
  expect_live(code, "");
}

TEST(Liveness, DropsAnArrayThatOnlyFeedsItself) {
  const std::string code = R"(
      %v = load_array @a, %i
      store_array @a, %j, %v)";
  expect_live(code, "");
}

TEST(Liveness, DropsALoopWithoutAnEffect) {
  const std::string code = R"(
      %b = block
        %l = loop
          %p = param 0, %q
          %q = iadd %p, 1
          if %c
            exit %b
          end
          repeat %l
        end
      end)";
  expect_live(code, "");
}

TEST(Liveness, DropsAnUnusedPhiButNotItsBranch) {
  const std::string code = R"(
      %b = block
        if %c
          %t = fmul %x, %x
          exit %b
        end
        discard true
        exit %b
      end
      %r = phi %t, %y)";
  const std::string live = R"(
      %b = block
        if %c
          exit %b
        end
        discard true
        exit %b
      end)";
  expect_live(code, live);
}

TEST(Liveness, KeepsAStoreThatOnlyTheNextIterationReads) {
  const ir::Shader shader = shader_around(counted("%i", R"(
      %t = load_array @a, %j
      store_array @a, %k, %y)"));
  EXPECT_EQ(count_live(shader, Op::StoreArray), 1U);
}

TEST(Liveness, MarksWhatAnInvariantOutputDependsOn) {
  const std::string before = R"(
      vertex
      input @x
      output @p invariant
      output @q location=1
      %x = load_input @x
      %u = fadd %x, 1.0
      %b = block
        %c = folt %u, 2.0
        if %c
          exit %b
        end
        exit %b
      end
      %r = phi 1.0, 2.0
      %v = fmul %x, 3.0
      store_output @q, %v
      store_output @p, %r
      return)";
  const std::string after = R"(
      %x = load_input @x
      %u = fadd %x, 1.0 !precise
      %b = block
        %c = folt %u, 2.0 !precise
        if %c
          exit %b
        end
        exit %b
      end
      %r = phi 1.0, 2.0 !precise
      %v = fmul %x, 3.0
      store_output @q, %v
      store_output @p, %r
      return)";
  expect_pass(before, ir::mark_invariant_arithmetic, after);
}

}  // namespace
}  // namespace dovetail::test
