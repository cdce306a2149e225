// The text form, the verifier and the interpreter, on which the other tests rest.
#include <gmock/gmock.h>

#include "ir/text/text.h"
#include "ir/verify.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"

namespace dovetail::test {
namespace {

using ::testing::ElementsAre;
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

// Runs four lanes of `code`, which leaves a result for lane %id in %out.
std::vector<uint32_t> results_of(const std::string& declarations, const std::string& code,
                                 const std::string& rest = "") {
  const ir::Shader shader = parse(lines(
      "compute workgroup_size=4|resource kind=raw_buffer resource_class=uav|" + declarations + "|%id = local_index|" +
      code + "|%h = handle @0, 0|%at = shl %id, 2|store_buffer %h, %at, %out|return|" + rest));
  Device device;
  device.buffer(0, 0).resize(4);
  run_stage(shader, {}, device);
  return device.buffer(0, 0);
}

TEST(Interpreter, SwapsParamsAllAtOnce) {
  EXPECT_THAT(results_of("",
                         "%b = block|%l = loop|%i = param 0, %n|%out = param 5, %y|%y = param 7, %out|"
                         "%done = ieq %i, %id|if %done|exit %b|end|%n = iadd %i, 1|repeat %l|end|end"),
              ElementsAre(5, 7, 5, 7));
}

TEST(Interpreter, FollowsSwitchesAndCalls) {
  EXPECT_THAT(results_of("",
                         "%a = block|%b = block|switch %id, %a, 1, %b, 3, %b|end|%x = call.i32 @1, %id|exit %a|end|"
                         "%out = phi 9, %x",
                         "function parameters=i32 result=i32|%p = arg @0|%r = imul %p, 10|return %r"),
              ElementsAre(9, 10, 9, 30));
}

TEST(Interpreter, ShowsAMissingBarrier) {
  const std::string store = "store_array @0, %id, %id|";
  const std::string load = "%other = xor %id, 1|%out = load_array @0, %other";
  EXPECT_THAT(results_of("array storage=shared length=4", store + "barrier 9|" + load), ElementsAre(1, 0, 3, 2));
  EXPECT_THAT(results_of("array storage=shared length=4", store + load), ElementsAre(kPoison, 0, kPoison, 2));
  EXPECT_THROW(results_of("array length=3", "%out = load_array @0, %id"), std::runtime_error);
}

TEST(Interpreter, ReconvergesForWaveOps) {
  EXPECT_THAT(results_of("",
                         "%b = block|%odd = and %id, 1|%c = ine %odd, 0|if %c|%x = wave_reduce %id, 0, 1|exit %b|end|"
                         "exit %b|end|%y = phi %x, 1|%out = wave_prefix %y, 0, 1"),
              ElementsAre(0, 1, 5, 6));
}

TEST(Interpreter, InterpolatesAndDiscards) {
  const ir::Shader vertex =
      parse(lines("vertex|input built_in=vertex_index type=i32|output|%i = load_input @0|"
                  "%f = utof %i|store_output @0, %f|return"));
  const ir::Shader fragment =
      parse(lines("fragment|input|output|%x = load_input @0|%d = ddy_fine %x|"
                  "%c = folt 6.0, %x|discard %c|%y = fadd %x, %d|store_output @0, %y|return"));
  const Frame frame = run_pipeline({vertex, fragment}, {}, {.instances = 1});
  ASSERT_EQ(frame.pixels.size(), 8U);
  EXPECT_EQ(frame.pixels[0], (Values{{"0.0", bits_of(5.375F + 0.25F)}}));
  EXPECT_EQ(frame.pixels[4], (Values{{"discarded", 1}}));

  Frame changed = frame;
  changed.pixels[0]["0.0"] = bits_of(5.63F);
  EXPECT_EQ(first_difference(frame, changed, 1e-3F), "");
  EXPECT_THAT(first_difference(frame, changed), HasSubstr("pixel 0, 0.0 is 5.63"));
}

}  // namespace
}  // namespace dovetail::test
