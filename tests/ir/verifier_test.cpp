// Each rule of docs/ir.md, broken once.
#include <gmock/gmock.h>

#include "ir/text/text.h"
#include "ir/verify.h"
#include "tests/support/ir_text.h"

namespace dovetail::test {
namespace {

using ::testing::HasSubstr;

void expect_broken_rule(const std::string& message, const std::string& code) {
  const ir::Shader shader = ir::parse_shader(arena(), "compute\n" + code);
  EXPECT_THAT(error_of([&] { ir::verify_shader(shader); }), HasSubstr(message));
}

TEST(Verifier, RefusesOperandsOfTwoTypes) {
  expect_broken_rule("wrong type", R"(
      %a = iadd 1, 2.0
      return)");
}

TEST(Verifier, RefusesAMissingOverload) {
  expect_broken_rule("no such overload", R"(
      %a = iadd 1.0, 2.0
      return)");
}

TEST(Verifier, RefusesASpareOperand) {
  expect_broken_rule("number of operands", R"(
      %a = iadd 1, 2, 3
      return)");
}

TEST(Verifier, RefusesATruncationThatWidens) {
  expect_broken_rule("no such conversion", R"(
      %a = trunc.i64 1
      return)");
}

TEST(Verifier, RefusesAnOpOfAnotherStage) {
  expect_broken_rule("not allowed in this stage", R"(
      %a = sample_index
      return)");
}

TEST(Verifier, RefusesAValueWhereAConstantBelongs) {
  expect_broken_rule("wrong type", R"(
      %a = iadd 1, 2
      %b = thread_id %a
      return)");
}

TEST(Verifier, RefusesAValueThatUsesItself) {
  expect_broken_rule("does not dominate its use", R"(
      %a = iadd 1, %a
      return)");
}

TEST(Verifier, RefusesAUseAfterTheArmThatDefinesIt) {
  expect_broken_rule("does not dominate its use", R"(
      %b = block
        if true
          %a = iadd 1, 2
          exit %b
        end
        exit %b
      end
      %c = iadd %a, 1
      return)");
}

TEST(Verifier, RefusesAPhiOperandMadeAfterItsExit) {
  expect_broken_rule("does not dominate this exit", R"(
      %b = block
        if true
          exit %b
        end
        %a = iadd 1, 2
        exit %b
      end
      %c = phi %a, 1
      return)");
}

TEST(Verifier, RefusesAPhiWithTooFewOperands) {
  expect_broken_rule("no operand for this exit", R"(
      %b = block
        if true
          exit %b
        end
        exit %b
      end
      %c = phi 1
      return)");
}

TEST(Verifier, RefusesAPhiWithTooManyOperands) {
  expect_broken_rule("one operand for each exit", R"(
      %b = block
        exit %b
      end
      %c = phi 1, 2
      return)");
}

TEST(Verifier, RefusesAPhiAwayFromTheEnd) {
  expect_broken_rule("does not follow the end", R"(
      %b = block
        exit %b
      end
      %a = opaque
      %c = phi 1
      return)");
}

TEST(Verifier, RefusesAnExitFromAClosedBlock) {
  expect_broken_rule("not an enclosing block", R"(
      %b = block
        exit %b
      end
      exit %b)");
}

TEST(Verifier, RefusesASwitchThatIsNotTheFirstExit) {
  expect_broken_rule("already has an exit", R"(
      %b = block
        if true
          exit %b
        end
        switch 1, %b
      end
      return)");
}

TEST(Verifier, RefusesTwoEqualCases) {
  expect_broken_rule("same constant", R"(
      %b = block
        switch 1, %b, 2, %b, 2, %b
      end
      return)");
}

TEST(Verifier, RefusesAnIfThatRunsIntoItsEnd) {
  expect_broken_rule("does not end in a terminator", R"(
      if true
      end
      return)");
}

TEST(Verifier, RefusesUnreachableCode) {
  expect_broken_rule("cannot be reached", R"(
      block
        return
      end
      return)");
}

TEST(Verifier, RefusesAFunctionWithoutAReturn) { expect_broken_rule("runs off its end", "%a = opaque"); }

TEST(Verifier, RefusesAnEndlessLoop) {
  expect_broken_rule("no way out", R"(
      %l = loop
        repeat %l
      end)");
}

TEST(Verifier, RefusesARepeatInsideAnIf) {
  expect_broken_rule("not the innermost", R"(
      %l = loop
        if true
          repeat %l
        end
        return
      end)");
}

TEST(Verifier, RefusesAParamWithoutANextValue) {
  expect_broken_rule("next value only if", R"(
      %l = loop
        %p = param 0
        if true
          return
        end
        repeat %l
      end)");
}

TEST(Verifier, RefusesANextValueFromAnotherPath) {
  expect_broken_rule("dominate the repeat", R"(
      %l = loop
        %p = param 0, %n
        if true
          %n = iadd 1, 1
          return
        end
        repeat %l
      end)");
}

TEST(Verifier, RefusesAParamOutsideALoop) {
  expect_broken_rule("does not start a loop", R"(
      %p = param 0
      return)");
}

TEST(Verifier, RefusesAResultFromTheEntryPoint) { expect_broken_rule("function's result", "return 1"); }

TEST(Verifier, RefusesAnArgumentOfAnotherType) {
  expect_broken_rule("callee's type", R"(
      call @1, 1.0
      return
      function parameters=i32
        return)");
}

TEST(Verifier, RefusesRecursion) {
  expect_broken_rule("not a later function", R"(
      call @0
      return)");
}

TEST(Verifier, RefusesAMissingParameter) {
  expect_broken_rule("no such parameter", R"(
      %a = arg.i32 @0
      return)");
}

TEST(Verifier, RefusesAMissingPort) {
  expect_broken_rule("no such port", R"(
      %a = load_input.f32 @0
      return)");
}

TEST(Verifier, RefusesAVertexOfAPlainPort) {
  expect_broken_rule("an arrayed port needs a vertex", R"(
      input
      %a = load_input @0, 1
      return)");
}

TEST(Verifier, RefusesAPortInACallee) {
  expect_broken_rule("only an entry point", R"(
      input
      return
      function
        %a = load_input @0
        return)");
}

TEST(Verifier, RefusesAPortOutsideItsElement) {
  expect_broken_rule("outside its signature element", R"(
      input element=0
      return)");
}

TEST(Verifier, RefusesAConstantIndexPastTheEnd) {
  expect_broken_rule("out of range", R"(
      array length=2
      store_array @0, 2, 1
      return)");
}

TEST(Verifier, RefusesAStoreToAConstantArray) {
  expect_broken_rule("the array is constant", R"(
      array data=1,2
      store_array @0, 0, 1
      return)");
}

TEST(Verifier, RefusesALoadFromAnotherKindOfResource) {
  expect_broken_rule("another kind", R"(
      resource
      %h = handle @0, 0
      %t = load_buffer %h, 0
      return)");
}

TEST(Verifier, RefusesAStoreToAnSrv) {
  expect_broken_rule("be written", R"(
      resource kind=raw_buffer resource_class=srv
      %h = handle @0, 0
      store_buffer %h, 0, 1
      return)");
}

TEST(Verifier, RefusesAnElementPastTheTuple) {
  expect_broken_rule("no such element", R"(
      %t = split_double 1.0:f64
      %e = extract.i32 @2, %t
      return)");
}

TEST(Verifier, ChecksExitOrdinals) {
  ir::Shader shader = parse(R"(
      compute
      %b = block
        if true
          exit %b
        end
        exit %b
      end
      return)");
  shader.entry().code[4].imm = 0;
  EXPECT_EQ(error_of([&] { ir::verify_shader(shader); }), "function 0, instruction 4 (exit): wrong exit ordinal");
}

TEST(Verifier, ScopesValuesByDominanceAndNotByNesting) {
  EXPECT_NO_THROW(parse(R"(
      compute
      %b = block
        %l = loop
          %a = opaque
          if %a
            exit %b
          end
          repeat %l
        end
      end
      %c = xor %a, true
      return)"));
}

}  // namespace
}  // namespace dovetail::test
