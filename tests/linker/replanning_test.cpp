// Branches and loops are planned again when linking has changed what is known.
#include <gmock/gmock.h>

#include "tests/support/linked.h"

namespace dovetail::test {
namespace {

using ir::Op;

// The fragment shader goes round a loop as often as the vertex shader's `count` says.
Linked loop_with_bound(const std::string& count) {
  const std::string vertex = R"(
      %whole = ftos.i32 %x
      store_output @n, $count
      store_output @v, %y)";
  const std::string fragment = R"(
      %n = load_input @n
      %v = load_input @v
      %done = block
        %l = loop
          %i = param 0, %next
          %out = param %v, %sine
          %finished = sle %n, %i
          if %finished
            exit %done
          end
          %sine = sin %out
          %next = iadd %i, 1
          repeat %l
        end
      end)";
  return Linked({vertex_with("output @n type=i32\noutput @v location=1", filled(vertex, {{"$count", count}})),
                 fragment_with("input @n type=i32 interpolation=constant\ninput @v location=1", fragment)});
}

TEST(Replanning, DropsALoopWhoseBoundArrivesAsOne) {
  const Linked linked = loop_with_bound("1");
  EXPECT_EQ(count_live(linked[1], Op::Loop), 0U);
  EXPECT_EQ(linked.difference(), "");
}

TEST(Replanning, KeepsALoopWhoseBoundVaries) { EXPECT_EQ(count_live(loop_with_bound("%whole")[1], Op::Loop), 1U); }

// One arm makes @cheap in one operation and @dear in ten. The fragment shader reads `location`.
Linked branch_read_at(const std::string& location) {
  std::string vertex = R"(
      %b = block
        %less = folt %x, %y
        if %less
          %w = cos %x
  )";
  for (std::string name = "%w"; name.size() < 11; name += 'w') vertex.append(name + "w = sin ").append(name + "\n");
  vertex += R"(
          exit %b
        end
        exit %b
      end
      %factor = phi 2.0, 4.0
      %dear = phi %wwwwwwwwww, %x
      %cheap = fmul %factor, 3.0
      store_output @cheap, %cheap
      store_output @dear, %dear)";
  return Linked({vertex_with("output @cheap\noutput @dear location=1", vertex),
                 fragment_with("input @v location=" + location, "%out = load_input @v")});
}

TEST(Replanning, FlattensABranchWhoseDearCodeWasPruned) {
  const Linked linked = branch_read_at("0");
  EXPECT_EQ(count_live(linked[0], Op::If), 0U);
  EXPECT_EQ(linked.difference(), "");
}

TEST(Replanning, KeepsABranchWhoseDearCodeIsRead) { EXPECT_EQ(count_live(branch_read_at("1")[0], Op::If), 1U); }

// The product of a choice between constants would otherwise fold, in this pipeline and not in others.
TEST(Replanning, LeavesFloatArithmeticAsItIs) { EXPECT_EQ(count_live(branch_read_at("0")[0], Op::FMul), 1U); }

}  // namespace
}  // namespace dovetail::test
