// What every copy does, with no optimisation asked for.
#include <gmock/gmock.h>

#include "tests/support/copied_code.h"

namespace dovetail::test {
namespace {

TEST(Copier, FollowsATrueCondition) {
  const std::string before = R"(
      %b = block
        if true
          exit %b
        end
        exit %b
      end
      %r = phi %x, %y
      store_output @f, %r)";
  const std::string after = "store_output @f, %x";
  expect_copy(before, kPlainCopy, after);
}

TEST(Copier, FollowsAFalseCondition) {
  const std::string before = R"(
      %b = block
        if false
          exit %b
        end
        exit %b
      end
      %r = phi %x, %y
      store_output @f, %r)";
  const std::string after = "store_output @f, %y";
  expect_copy(before, kPlainCopy, after);
}

TEST(Copier, FollowsAConstantSwitch) {
  const std::string before = R"(
      %b = block
        %p = block
          %q = block
            switch 7, %b, 1, %q, 7, %p
          end
          exit %b
        end
        exit %b
      end
      %r = phi 0.0, %x, %y
      store_output @f, %r)";
  const std::string after = "store_output @f, %y";
  expect_copy(before, kPlainCopy, after);
}

TEST(Copier, DropsALoopThatNeverRepeats) {
  const std::string before = R"(
      %b = block
        %l = loop
          %p = param %x
          exit %b
        end
      end
      store_output @f, %p)";
  const std::string after = "store_output @f, %x";
  expect_copy(before, kPlainCopy, after);
}

TEST(Copier, DropsAParamThatNeverChanges) {
  const std::string before = R"(
      %b = block
        %l = loop
          %p = param %x, %p
          if %c
            exit %b
          end
          repeat %l
        end
      end
      store_output @f, %p)";
  const std::string after = "store_output @f, %x";
  expect_copy(before, kPlainCopy, after);
}

TEST(Copier, AVolatileLoadOfALocalArraySeesTheLastStore) {
  expect_copy(R"(
      store_array @a, %i, %x
      %before = load_array @a, 0 !volatile
      store_array @a, 0, %y
      %after = load_array @a, 0 !volatile
      %sum = fsub %before, %after
      store_output @f, %sum)",
              kPlainCopy, R"(
      store_array @a, %i, %x
      %before = load_array @a, 0
      store_array @a, 0, %y
      %sum = fsub %before, %y
      store_output @f, %sum)");
}

}  // namespace
}  // namespace dovetail::test
