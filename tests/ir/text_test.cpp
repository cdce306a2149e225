// Printing and parsing the text form, on which the other tests rest.
#include <gmock/gmock.h>

#include "ir/text/text.h"
#include "tests/support/ir_text.h"

namespace dovetail::test {
namespace {

std::string reprinted(std::string_view text) { return std::string(ir::print_shader(parse(text))); }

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
            R"(vertex
output @0
output @1 location=1
  %0 = fadd 1.0, 2.5
  store_output @1, %0
  return
)");
}

TEST(Text, HidesDeadCode) {
  const std::string source = R"(
      vertex
      output @o
      %dead = fadd 1.0, 2.0
      %live = fmul 3.0, 4.0
      store_output @o, %live
      return)";
  const std::string live = R"(
      %x = fmul 3.0, 4.0
      store_output @o, %x
      return)";
  expect_shader(parse(source), live, source);
}

// Line 1 is the one on which the string opens.
void expect_parse_error(std::string_view message, std::string_view text) {
  EXPECT_EQ(error_of([&] { ir::parse_shader(arena(), text); }), message);
}

TEST(TextError, UnknownStage) { expect_parse_error("line 2: expected a stage, and found `pixel`", "\npixel"); }

TEST(TextError, UnknownField) {
  expect_parse_error("line 3: unknown field `colour`", R"(
      vertex
      input colour=1)");
}

TEST(TextError, NumberTooLargeForItsField) {
  expect_parse_error("line 3: the field is too small for `256`", R"(
      vertex
      input location=256)");
}

TEST(TextError, UnknownFieldValue) {
  expect_parse_error("line 3: the field cannot be `fast`", R"(
      vertex
      input rate=fast)");
}

TEST(TextError, WrongPosition) {
  expect_parse_error("line 3: the position is not `@1`", R"(
      vertex
      input @1)");
}

TEST(TextError, UnknownOp) {
  expect_parse_error("line 3: unknown op `frobnicate`", R"(
      vertex
      %a = frobnicate)");
}

TEST(TextError, UndefinedValue) {
  expect_parse_error("line 3: no definition of `%b`", R"(
      vertex
      %a = fadd 1.0, %b
      return)");
}

TEST(TextError, SecondDefinition) {
  expect_parse_error("line 4: a second definition of `%a`", R"(
      vertex
      %a = opaque
      %a = opaque)");
}

TEST(TextError, MissingOverload) {
  expect_parse_error("line 3: a type such as .f32 must follow `bitcast`", R"(
      vertex
      %a = bitcast 1)");
}

TEST(TextError, UndeclaredPort) {
  expect_parse_error("line 3: no declaration of `@uv`", R"(
      vertex
      %a = load_input @uv)");
}

TEST(TextError, UndeclaredFunction) {
  expect_parse_error("line 3: no declaration of `@f`", R"(
      vertex
      call @f
      return)");
}

TEST(TextError, WordForAValue) {
  expect_parse_error("line 3: expected a value, and found `one`", R"(
      vertex
      %a = iadd 1, one)");
}

TEST(TextError, RegionWithoutEnd) {
  expect_parse_error("line 3: this region has no end", R"(
      vertex
      block
        return)");
}

TEST(TextError, EndWithoutRegion) {
  expect_parse_error("line 3: there is no region to end", R"(
      vertex
      end)");
}

}  // namespace
}  // namespace dovetail::test
