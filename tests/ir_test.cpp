// The text form and the verifier, on which the other tests rest.
#include <gmock/gmock.h>

#include "ir/text.h"
#include "ir/verify.h"
#include "tests/support/ir_text.h"

namespace dovetail::test {
namespace {

using ::testing::HasSubstr;

std::string reprinted(std::string_view text) { return std::string(ir::print_shader(parse(text))); }

// For tables, in which `|` stands for a line break.
std::string lines(std::string text) {
  std::ranges::replace(text, '|', '\n');
  return text;
}

TEST(Text, PrintsWhatItParsed) {
  const std::string text =
      R"(tess-ctrl workgroup_size=8,4 output_vertices=3 spacing=fractional_even point_mode patch_function=@1
input @0 type=i32 location=3 interpolation=constant declared_float=false arrayed name="a \22b\22; c" element=0 column=1
output @0 built_in=tess_level_inner component=1 rate=patch capture_offset=300 needed=false
resource @0 kind=raw_buffer resource_class=uav storage count=0 base_register=7
array @0 storage=constant type=f16 length=2 data=0.5:f16,0x7c00:f16
input_element @0 type=u32 row=2 columns=2
function @0
  %0 = control_point_id
  %1 = load_input @0, %0
  %2 = block !dont_flatten
    %3 = block
      switch %1, %2, 1, %3, -2, %3
    end
    %4 = loop
      %5 = param 0, %6
      %6 = call.i32 @2, %5, 0.1:f64
      %7 = ult %6, 0x80000000
      if %7
        exit %2
      end
      repeat %4
    end
  end
  %8 = phi %1, %6
  %9 = handle @0, %8 !non_uniform
  %10 = load_buffer %9, 16
  %11 = extract @1, %10
  %12 = atomic %9, 0, 4, _, _, %11
  store_buffer %9, 0, %12
  return
function @1
  %0 = load_array @0, 1
  %1 = fext %0
  %2 = select true, %1, -0.0
  %3 = fmul %2, 1e-40 !precise
  store_output @0, %3
  return
function @2 parameters=i32,f64 result=i32
  %0 = arg @1
  %1 = ftos.i64 %0
  %2 = trunc %1
  return %2
)";
  EXPECT_EQ(reprinted(text), text);
}

TEST(Text, NumbersNamesAndDropsDefaults) {
  EXPECT_EQ(reprinted(R"(vertex  ; A comment.
                         output @first location=0
                         output @second location=1
                           nop
                           %sum = fadd.f32 1.0 2.5
                           store_output @second, %sum, _
                           return)"),
            lines("vertex|output @0|output @1 location=1|  %0 = fadd 1.0, 2.5|  store_output @1, %0|  return|"));
}

TEST(Text, HidesDeadCode) {
  const char* source = "vertex|output @o|%dead = fadd 1.0, 2.0|%live = fmul 3.0, 4.0|store_output @o, %live|return";
  expect_pass(
      lines(source), [](ir::Shader&) {}, lines("%x = fmul 3.0, 4.0|store_output @o, %x|return"));
}

TEST(Text, ErrorsNameTheLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"|pixel", "line 2: expected a stage, and found `pixel`"},
      {"vertex|input colour=1", "line 2: unknown field `colour`"},
      {"vertex|input location=256", "line 2: the field is too small for `256`"},
      {"vertex|input rate=fast", "line 2: the field cannot be `fast`"},
      {"vertex|input @1", "line 2: the position is not `@1`"},
      {"vertex|%a = frobnicate", "line 2: unknown op `frobnicate`"},
      {"vertex|%a = fadd 1.0, %b|return", "line 2: no definition of `%b`"},
      {"vertex|%a = opaque|%a = opaque", "line 3: a second definition of `%a`"},
      {"vertex|%a = bitcast 1", "line 2: a type such as .f32 must follow `bitcast`"},
      {"vertex|%a = load_input @uv", "line 2: no declaration of `@uv`"},
      {"vertex|call @f|return", "line 2: no declaration of `@f`"},
      {"vertex|%a = iadd 1, one", "line 2: expected a value, and found `one`"},
      {"vertex|block|return", "line 2: this region has no end"},
      {"vertex|end", "line 2: there is no region to end"},
  };
  for (const auto& each : cases)
    EXPECT_EQ(error_of([&] { ir::parse_shader(arena(), lines(each.first)); }), each.second);
}

TEST(Verifier, EnforcesEachRule) {
  const std::pair<const char*, const char*> cases[] = {
      {"%a = iadd 1, 2.0|return", "wrong type"},
      {"%a = iadd 1.0, 2.0|return", "no such overload"},
      {"%a = iadd 1, 2, 3|return", "number of operands"},
      {"%a = trunc.i64 1|return", "no such conversion"},
      {"%a = sample_index|return", "not allowed in this stage"},
      {"%a = iadd 1, 2|%b = thread_id %a|return", "wrong type"},
      {"%a = iadd 1, %a|return", "does not dominate its use"},
      {"%b = block|if true|%a = iadd 1, 2|exit %b|end|exit %b|end|%c = iadd %a, 1|return", "does not dominate its use"},
      {"%b = block|if true|exit %b|end|%a = iadd 1, 2|exit %b|end|%c = phi %a, 1|return",
       "does not dominate this exit"},
      {"%b = block|if true|exit %b|end|exit %b|end|%c = phi 1|return", "no operand for this exit"},
      {"%b = block|exit %b|end|%c = phi 1, 2|return", "one operand for each exit"},
      {"%b = block|exit %b|end|%a = opaque|%c = phi 1|return", "does not follow the end"},
      {"%b = block|exit %b|end|exit %b", "not an enclosing block"},
      {"%b = block|if true|exit %b|end|switch 1, %b|end|return", "already has an exit"},
      {"%b = block|switch 1, %b, 2, %b, 2, %b|end|return", "same constant"},
      {"if true|end|return", "does not end in a terminator"},
      {"block|return|end|return", "cannot be reached"},
      {"%a = opaque", "runs off its end"},
      {"%l = loop|repeat %l|end", "no way out"},
      {"%l = loop|if true|repeat %l|end|return|end", "not the innermost"},
      {"%l = loop|%p = param 0|if true|return|end|repeat %l|end", "next value only if"},
      {"%l = loop|%p = param 0, %n|if true|%n = iadd 1, 1|return|end|repeat %l|end", "dominate the repeat"},
      {"%p = param 0|return", "does not start a loop"},
      {"return 1", "function's result"},
      {"call @1, 1.0|return|function parameters=i32|return", "callee's type"},
      {"call @0|return", "not a later function"},
      {"%a = arg.i32 @0|return", "no such parameter"},
      {"%a = load_input.f32 @0|return", "no such port"},
      {"input|%a = load_input @0, 1|return", "an arrayed port needs a vertex"},
      {"input|return|function|%a = load_input @0|return", "only an entry point"},
      {"input element=0|return", "outside its signature element"},
      {"array length=2|store_array @0, 2, 1|return", "out of range"},
      {"array data=1,2|store_array @0, 0, 1|return", "the array is constant"},
      {"resource|%h = handle @0, 0|%t = load_buffer %h, 0|return", "another kind"},
      {"resource kind=raw_buffer resource_class=srv|%h = handle @0, 0|store_buffer %h, 0, 1|return", "be written"},
      {"%t = split_double 1.0:f64|%e = extract.i32 @2, %t|return", "no such element"},
  };
  for (const auto& each : cases) {
    const ir::Shader shader = ir::parse_shader(arena(), "compute\n" + lines(each.first));
    EXPECT_THAT(error_of([&] { ir::verify_shader(shader); }), HasSubstr(each.second)) << each.first;
  }
}

TEST(Verifier, ChecksExitOrdinals) {
  ir::Shader shader = parse(lines("compute|%b = block|if true|exit %b|end|exit %b|end|return"));
  shader.functions[0].code[4].imm = 0;
  EXPECT_EQ(error_of([&] { ir::verify_shader(shader); }), "function 0, instruction 4 (exit): wrong exit ordinal");
}

TEST(Verifier, ScopesValuesByDominanceAndNotByNesting) {
  EXPECT_NO_THROW(
      parse(lines("compute|%b = block|%l = loop|%a = opaque|if %a|exit %b|end|repeat %l|end|end|"
                  "%c = xor %a, true|return")));
}

}  // namespace
}  // namespace dovetail::test
