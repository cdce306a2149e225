// Regions as basic blocks: few branches, and the same results.
#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/emitted.h"
#include "tests/support/interpreter.h"
#include "tests/support/random_code.h"
#include "tests/support/system.h"

namespace dovetail::test {
namespace {

using ir::Op;
using ir::Type;
using ::testing::HasSubstr;
using ::testing::Not;

size_t count_of(const std::string& text, std::string_view wanted) {
  size_t count = 0;
  for (size_t at = text.find(wanted); at != std::string::npos; at = text.find(wanted, at + 1)) ++count;
  return count;
}

// The lines of the bodies, without labels.
std::string code_of(const std::string& text) {
  std::string code;
  const std::string all = disassemble_dxil(emitted(text).bytes);
  for (size_t at = all.find("\n  "); at != std::string::npos; at = all.find("\n  ", at + 1)) {
    code += all.substr(at + 3, all.find('\n', at + 1) - at - 3) + "\n";
  }
  return code;
}

// `code` has a condition %c, and makes %y.
void expect_branches(size_t branches, const std::string& code) {
  const std::string text = computing("compute", "%c = ieq %x, 1\n" + code);
  EXPECT_EQ(validator_problems(emitted(text).bytes), "");
  const std::string written = code_of(text);
  EXPECT_EQ(count_of(written, "br "), branches) << written;
  EXPECT_THAT(written, Not(HasSubstr("xor")));
  if (branches == 0) {
    EXPECT_THAT(written, Not(HasSubstr("switch")));
  }
}

TEST(EmitBranches, OneArm) {
  expect_branches(2, R"(
      %o = block
        if %c
          exit %o
        end
        store_buffer %b, 0, 1
        exit %o
      end
      %y = phi 1, 2)");
}

TEST(EmitBranches, TwoArms) {
  expect_branches(3, R"(
      %o = block
        if %c
          store_buffer %b, 0, 1
          exit %o
        end
        store_buffer %b, 0, 2
        exit %o
      end
      %y = phi 1, 2)");
}

TEST(EmitBranches, TwoEmptyArmsOfWhichAPhiNeedsOne) {
  expect_branches(2, R"(
      %o = block
        if %c
          exit %o
        end
        exit %o
      end
      %y = phi 1, 2)");
}

TEST(EmitBranches, ALandingPlaceThatOnlyJumpsOn) {
  expect_branches(3, R"(
      %o = block
        if %c
          exit %o
        end
        %d = ieq %x, 2
        %i = block
          if %d
            store_buffer %b, 0, 1
            exit %i
          end
          exit %i
        end
        exit %o
      end
      %y = phi 1, 2)");
}

TEST(EmitBranches, ALoopThatTestsLast) {
  expect_branches(2, R"(
      %o = block
        %l = loop
          %i = param 0, %y
          %y = iadd %i, 1
          %d = ult %x, %y
          if %d
            exit %o
          end
          repeat %l
        end
      end)");
}

TEST(EmitBranches, ALoopThatTestsFirst) {
  expect_branches(3, R"(
      %o = block
        %l = loop
          %y = param 0, %n
          %d = ult %x, %y
          if %d
            exit %o
          end
          %n = iadd %y, 1
          repeat %l
        end
      end)");
}

// The arguments are code on the second and third way out.
std::string loop_with_three_exits(const std::string& second, const std::string& third) {
  return R"(
      %o = block
        %l = loop
          %i = param 0, %n
          %d = ult %x, %i
          if %d
            exit %o
          end
          %n = iadd %i, 1
          %e = ieq %n, 9
          if %e
            )" +
         second + R"(
            exit %o
          end
          %found = ieq %n, %x
          if %found
            )" +
         third + R"(
            exit %o
          end
          repeat %l
        end
      end
      %y = phi 1, 2, %n)";
}

TEST(EmitBranches, AnExitBeforeABreakingPathKeepsItsBlock) {
  expect_branches(6, loop_with_three_exits("", "store_buffer %b, 0, 1"));
}

TEST(EmitBranches, OtherExitsOfALoopNeedNoBlock) {
  expect_branches(4, loop_with_three_exits("", ""));
  expect_branches(5, loop_with_three_exits("store_buffer %b, 0, 1", ""));
}

TEST(EmitBranches, AnExitBeforeABreakingPathNeedsNoBlockWithoutAThird) {
  expect_branches(6, R"(
      %o = block
        %l = loop
          %i = param 0, %n
          %n = iadd %i, 1
          %p = block
            if %c
              store_buffer %b, 4, 1
              exit %p
            end
            exit %p
          end
          %e = ieq %n, 9
          if %e
            exit %o
          end
          %found = ieq %n, %x
          if %found
            store_buffer %b, 0, 1
            exit %o
          end
          repeat %l
        end
      end
      %y = phi 2, %n)");
}

TEST(EmitBranches, ALoopThatNeverRepeats) {
  expect_branches(0, R"(
      %o = block
        %l = loop
          %z = param 0
          %y = udiv %x, %z
          exit %o
        end
      end)");
}

TEST(EmitBranches, ASwitchWhoseCasesGoWhereItsDefaultDoes) {
  expect_branches(0, R"(
      %o = block
        %p = block
          switch %x, %o, 1, %p, 2, %p
        end
        exit %o
      end
      %y = iadd %x, 1)");
}

TEST(EmitBranches, AConstantSwitch) {
  expect_branches(0, R"(
      %o = block
        store_buffer %b, 0, 1
        %p = block
          switch 7:i64, %o, 1:i64, %p
        end
        exit %o
      end
      %y = iadd %x, 1)");
}

TEST(EmitBranches, CasesThatBringDifferentValues) {
  expect_branches(1, R"(
      %o = block
        %p = block
          %q = block
            switch %x, %p, 1, %q, 2, %q
          end
          exit %o
        end
        exit %o
      end
      %y = phi 1, 2)");
}

TEST(EmitBranches, ANegatedCondition) {
  expect_branches(2, R"(
      %n = xor %c, true
      %o = block
        if %n
          store_buffer %b, 0, 1
          exit %o
        end
        exit %o
      end
      %y = phi 1, 2)");
}

TEST(EmitControlFlow, SwapsTheTargetsOfANegatedBranch) {
  const std::string code = code_of(computing("compute",
                                             R"(
      %c = ieq %x, 1
      %n = xor %c, true
      %o = block
        if %n
          store_buffer %b, 0, 1
          exit %o
        end
        exit %o
      end
      %y = phi 10, 20)"));
  EXPECT_THAT(code, HasSubstr("br i1 %4, label %6, label %5"));
  EXPECT_THAT(code, HasSubstr("phi i32 [ 20, %0 ], [ 10, %5 ]"));
}

// A vertex shader that calls many random functions, each on several arguments, and stores a digest of what they saw.
ir::Shader random_shader(uint32_t functions) {
  const std::string text =
      "vertex\noutput @o type=i32 element=0\noutput_element type=u32 interpolation=constant row=0\narray @digest "
      "storage=private length=1\nreturn";
  ir::Shader shader = parse(text);
  shader.functions.reserve(functions + 1);
  for (uint32_t seed = 1; seed <= functions; ++seed) {
    ir::Function& function = shader.functions.emplace_back(arena());
    function.parameters.assign(2, Type::I32);
    ir::Builder b(shader, function, seed % 2 == 0 ? ir::Algebra::On : ir::Algebra::Off);
    const auto note = [&](RandomCode& code) {
      const ir::Value scaled = b.binary(Op::IMul, b.emit(Op::LoadArray, Type::I32, {b.i32(0)}), b.i32(31));
      b.emit(Op::StoreArray, Type::I32, {b.i32(0), b.binary(Op::IAdd, scaled, code.variable())});
    };
    const ir::Value first = b.emit(Op::Arg, Type::I32, {}, 0);
    RandomCode(b, seed, first, b.emit(Op::Arg, Type::I32, {}, 1), [&](RandomCode& code) {
      if (code.below(3) == 0) note(code);
    }).emit(note);
  }
  shader.entry().code.clear();
  ir::Builder b(shader, shader.entry());
  b.emit(Op::StoreArray, Type::I32, {b.i32(0), b.i32(0)});
  for (uint32_t call = 0; call < 8 * functions; ++call) {
    b.emit(Op::Call, Type::Void, {b.i32(call % 4), b.i32(call % 7)}, 1 + call / 8);
  }
  b.emit(Op::StoreOutput, Type::I32, {b.emit(Op::LoadArray, Type::I32, {b.i32(0)})});
  b.ret();
  return shader;
}

// The module for this machine, with a `main` that succeeds if the shader stores `expected`.
std::string as_host_program(const std::string& module, uint32_t expected) {
  std::string program;
  std::istringstream lines(module);
  for (std::string line; std::getline(lines, line);) {
    if (const size_t at = line.find("@main"); at != std::string::npos) line.replace(at, 5, "@shader");
    if (!line.starts_with("target") && !line.starts_with("declare")) program += line + "\n";
  }
  return program + R"(
    @stored = global i32 0
    define void @dx.op.storeOutput.i32(i32, i32, i32, i8, i32 %value) { store i32 %value, i32* @stored  ret void }
    define i32 @dx.op.binary.i32(i32 %op, i32 %a, i32 %b) {  ; SMax, SMin, UMax or UMin.
      %signed = icmp ult i32 %op, 39
      %slt = icmp slt i32 %a, %b
      %ult = icmp ult i32 %a, %b
      %less = select i1 %signed, i1 %slt, i1 %ult
      %max = trunc i32 %op to i1
      %first = xor i1 %less, %max
      %result = select i1 %first, i32 %a, i32 %b
      ret i32 %result
    }
    define i32 @main() {
      call void @shader()
      %value = load i32, i32* @stored
      %wrong = icmp ne i32 %value, )" +
         std::to_string(expected) + R"(
      %status = zext i1 %wrong to i32
      ret i32 %status
    })";
}

TEST(EmitControlFlow, RandomControlFlowComputesTheSameUnderLlvm) {
  const ir::Shader shader = random_shader(200);
  Device device;
  const uint32_t expected = run_stage(shader, {}, device).vertices.at(0).begin()->second;
  const dxil::Container container = dxil::emit(shader, ir::find_liveness(shader), {});
  EXPECT_EQ(validator_problems(container.bytes), "");
  const TemporaryFolder folder;
  write_file(folder.file("shader.ll"), as_host_program(disassemble_dxil(container.bytes), expected));
  const ProgramResult result = run_program({DOVETAIL_LLI, "-force-interpreter", folder.file("shader.ll")});
  EXPECT_EQ(result.status, 0) << result.error;
}

TEST(EmitControlFlow, KeepsPrecisionAndHints) {
  const std::string text = computing("compute",
                                     R"(
      %o = block
        %l = loop !dont_unroll
          %i = param %f, %n
          %m = fmul %i, 3.0
          %a = fadd %m, 1.0 !precise
          %n = sqrt %a !precise
          %k = block !flatten
            %c = folt %n, 2.0
            if %c
              store_buffer %b, 0, 1
              exit %k
            end
            exit %k
          end
          %go = opaque
          if %go
            exit %o
          end
          repeat %l
        end
      end
      %inf = log2 0xff800000:f32
      %s = fadd %n, %inf
      %y = ftou.i32 %s)");
  EXPECT_EQ(validator_problems(emitted(text).bytes), "");
  const std::string all = disassemble_dxil(emitted(text).bytes);
  for (const char* wanted : {"fmul fast float", "fadd float", "), !dx.precise !", ", !dx.controlflow.hints !",
                             ", !llvm.loop !", "llvm.loop.unroll.disable", "@dx.break.cond"}) {
    EXPECT_THAT(all, HasSubstr(wanted));
  }
}

}  // namespace
}  // namespace dovetail::test
