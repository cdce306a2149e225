// What the options and the module's own float controls let the translator and the linker do.
#include <gmock/gmock.h>

#include "tests/support/ir_text.h"
#include "tests/support/pipeline.h"

namespace dovetail::test {
namespace {

std::string linked_code(const Spirv& module, const translator::Options& options = {}) {
  Layers layers({module}, options);
  layers.link();
  return layers.text();
}

size_t count_dot_products(const std::string& qualifier, const translator::Options& options) {
  const Spirv module = compile_glsl(ir::Stage::Vertex, qualifier + R"(
      layout(binding = 0) uniform U { mat4 p, v, m; };
      layout(location = 0) in vec4 x;
      void main() { gl_Position = p * v * m * x; })");
  return count_live(*Layers({module}, options).programs()[0].shader, ir::Op::Dot4);
}

TEST(FloatModes, MatricesKeepTheirGrouping) { EXPECT_EQ(count_dot_products("", {}), 36U); }

TEST(FloatModes, FastMathAppliesMatricesToTheVector) { EXPECT_EQ(count_dot_products("", {.fast_math = true}), 12U); }

TEST(FloatModes, StrictFloatOverridesFastMath) {
  EXPECT_EQ(count_dot_products("", {.strict_float = true, .fast_math = true}), 36U);
}

TEST(FloatModes, AnInvariantPositionOverridesFastMath) {
  EXPECT_EQ(count_dot_products("invariant gl_Position;", {.fast_math = true}), 36U);
}

TEST(FloatModes, OnlyWhatAnInvariantOutputDependsOnIsPrecise) {
  const Spirv module = compile_glsl(ir::Stage::Vertex, R"(
      invariant gl_Position;
      layout(location = 0) in float x;
      layout(location = 0) out float other;
      void main() {
        gl_Position = vec4(x + 7.0 < 0.0 ? 1.0 : x * 3.0);
        other = x * 5.0;
      })");
  const std::string code = linked_code(module);
  EXPECT_THAT(code, testing::HasSubstr("7.0 !precise"));
  EXPECT_THAT(code, testing::HasSubstr("3.0 !precise"));
  EXPECT_THAT(code, testing::HasSubstr("5.0\n"));
  EXPECT_THAT(code, testing::Not(testing::HasSubstr("exact_floats")));
}

TEST(FloatModes, AnInvariantOutputOfALibraryCounts) {
  const Spirv library = assemble(R"(
      OpCapability Shader
      OpCapability Linkage
      OpMemoryModel Logical GLSL450
      OpDecorate %position BuiltIn Position
      OpDecorate %position Invariant
      OpDecorate %place LinkageAttributes "place" Export
      %void = OpTypeVoid
      %float = OpTypeFloat 32
      %vec4 = OpTypeVector %float 4
      %takes_float = OpTypeFunction %void %float
      %output = OpTypePointer Output %vec4
      %position = OpVariable %output Output
      %three = OpConstant %float 3
      %place = OpFunction %void None %takes_float
      %x = OpFunctionParameter %float
      %start = OpLabel
      %third = OpFDiv %float %x %three
      %all = OpCompositeConstruct %vec4 %third %x %x %x
      OpStore %position %all
      OpReturn
      OpFunctionEnd)");
  const Spirv caller = assemble(R"(
      OpCapability Shader
      OpCapability Linkage
      OpMemoryModel Logical GLSL450
      OpEntryPoint Vertex %main "main" %in
      OpDecorate %in Location 0
      OpDecorate %place LinkageAttributes "place" Import
      %void = OpTypeVoid
      %float = OpTypeFloat 32
      %action = OpTypeFunction %void
      %takes_float = OpTypeFunction %void %float
      %input = OpTypePointer Input %float
      %in = OpVariable %input Input
      %zero = OpConstant %float 0
      %place = OpFunction %void None %takes_float
      %parameter = OpFunctionParameter %float
      OpFunctionEnd
      %main = OpFunction %void None %action
      %start = OpLabel
      %x = OpLoad %float %in
      %sum = OpFAdd %float %x %zero
      %none = OpFunctionCall %void %place %sum
      OpReturn
      OpFunctionEnd)");
  const std::array libraries = {&translator::scan_module(arena(), bytes_of(library))};
  const std::string code = linked_code(caller, {.libraries = libraries, .fast_math = true});
  EXPECT_THAT(code, testing::HasSubstr("0.0 !precise"));
  EXPECT_THAT(code, testing::HasSubstr("3.0 !precise"));
}

}  // namespace
}  // namespace dovetail::test
