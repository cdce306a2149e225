// What the options and the module's own float controls let the translator and the linker do.
#include <gmock/gmock.h>

#include "ir/analysis/non_finite.h"
#include "tests/support/ir_text.h"
#include "tests/support/pipeline.h"
#include "tests/support/translated.h"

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

std::string relaxed_code(const std::string& statement,
                         const translator::Options& options = {.relaxed_precision = true}) {
  return linked_code(compile_glsl(ir::Stage::Fragment, R"(
      layout(location = 0) in mediump vec2 x;
      layout(location = 0) out mediump float y;
      void main() { )" + statement + " }"),
                     options);
}

size_t count_of(const std::string& text, const std::string& word) {
  size_t count = 0;
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

std::string vector_code(const std::string& statements, const translator::Options& options = {}) {
  return linked_code(compile_glsl(ir::Stage::Fragment, R"(
      layout(location = 0) in vec3 n;
      layout(location = 1) in vec3 l;
      layout(location = 0) out vec3 y;
      void main() { )" + statements + " }"),
                     options);
}

TEST(Vectors, ReflectingANegationSharesTheDotProduct) {
  const std::string code = vector_code("y = reflect(-l, n) * dot(l, n);");
  EXPECT_EQ(count_of(code, "dot3"), 1U) << code;
  EXPECT_EQ(count_of(code, "fneg"), 0U) << code;
}

TEST(Vectors, ANegationLeavesADotProductOrANormalisation) {
  EXPECT_EQ(count_of(vector_code("y = vec3(dot(n, -l));"), "fneg"), 1U);
  EXPECT_EQ(count_of(vector_code("y = vec3(dot(-n, -l));"), "fneg"), 0U);
  EXPECT_EQ(count_of(vector_code("y = normalize(-l);"), "fneg"), 1U);
}

TEST(Vectors, NegationsStayIfSomeAreMissingOrZerosKeepTheirSign) {
  EXPECT_EQ(count_of(vector_code("y = vec3(dot(n, vec3(-l.xy, l.z)));"), "fneg"), 2U);
  EXPECT_EQ(count_of(vector_code("y = vec3(dot(n, -l));", {.strict_float = true}), "fneg"), 3U);
}

TEST(Vectors, StrictFloatKeepsTheNegationsOfANormalisationOrAReflection) {
  EXPECT_EQ(count_of(vector_code("y = normalize(-l);", {.strict_float = true}), "fneg"), 3U);
  EXPECT_EQ(count_of(vector_code("y = reflect(-l, n);", {.strict_float = true}), "fneg"), 3U);
}

TEST(Vectors, MixingByAStepIsAChoice) {
  EXPECT_EQ(count_of(vector_code("y = mix(n, l, step(0.5, n));"), "fmul"), 0U);
  EXPECT_EQ(count_of(vector_code("y = mix(n, l, float(n.x < 0.5));"), "fmul"), 0U);
}

TEST(Vectors, MixingStaysForOtherWeightsAndWhereInfinitiesMatter) {
  EXPECT_EQ(count_of(vector_code("y = mix(n, l, 0.5 * step(0.5, n));"), "fmul"), 6U);
  EXPECT_EQ(count_of(vector_code("y = mix(n, l, step(0.5, n));", {.strict_float = true}), "fmul"), 6U);
}

TEST(Vectors, TheSumsOfConstantWeightsAdvanceTogether) {
  const std::string code = vector_code("y.xy = mat3x2(2, 3, 4, 5, 6, 7) * n;");
  EXPECT_THAT(code,
              testing::ContainsRegex("fmul.*2\\.0.*fmul.*3\\.0.*fmad.*4\\.0.*fmad.*5\\.0.*fmad.*6\\.0.*fmad.*7\\.0"));
}

TEST(Vectors, OtherMatricesMakeDotProducts) {
  EXPECT_EQ(count_of(vector_code("y.xy = mat3x2(2, 3, 4, 5, 6, l.x) * n;"), "dot3"), 2U);
  EXPECT_EQ(count_of(vector_code("y.xy = mat3x2(2, 3, 4, 5, 6, 1) * n;"), "dot3"), 2U);
  EXPECT_EQ(count_of(vector_code("y.xy = mat3x2(2, 3, 4, 5, 6, 7) * n;", {.strict_float = true}), "fmad"), 0U);
  EXPECT_EQ(count_of(vector_code("y.xy = mat3x2(2, 3, 4, 5, 6, 0) * n;"), "dot3"), 1U);
  EXPECT_EQ(count_of(vector_code("y.xy = vec2(dmat3x2(2, 3, 4, 5, 6, 7) * dvec3(n));"), "fmad"), 0U);
}

TEST(Vectors, WhatIsInvariantIsComputedAsWritten) {
  const std::string code = linked_code(compile_glsl(ir::Stage::Vertex, R"(
      invariant gl_Position;
      layout(location = 0) in vec3 n;
      layout(location = 1) in vec3 l;
      void main() {
        gl_Position = vec4(dot(n, -l), mix(n.x, l.x, step(0.5, n.y)), mat3x2(2, 3, 4, 5, 6, 7) * n);
      })"));
  EXPECT_EQ(count_of(code, "fneg"), 3U) << code;
  EXPECT_EQ(count_of(code, "fmul"), 2U) << code;
  EXPECT_EQ(count_of(code, "dot3"), 3U) << code;
}

TEST(RelaxedPrecision, IsIgnoredByDefault) { EXPECT_EQ(count_of(relaxed_code("y = x.x * x.y;", {}), "ftrunc"), 0U); }

TEST(RelaxedPrecision, ConvertsOnlyAtTheEndsOfAChain) {
  const std::string code = relaxed_code("y = sqrt(x.x * x.y + x.x) * 3.0;");
  EXPECT_EQ(count_of(code, "ftrunc"), 2U) << code;
  EXPECT_EQ(count_of(code, "fext"), 1U) << code;
}

TEST(RelaxedPrecision, LeavesWhatNeedsTheRange) {
  for (const char* statement : {"y = x.x + 1e-8;", "y = x.x * 1e6;", "y = length(x);", "y = pow(x.x, x.y);"})
    EXPECT_EQ(count_of(relaxed_code(statement), "ftrunc"), 0U) << statement;
}

TEST(RelaxedPrecision, LeavesAConstantThatMayBePatched) {
  const Spirv module = compile_glsl(ir::Stage::Fragment, R"(
      layout(constant_id = 0) const mediump float guard = 0.5;
      layout(location = 0) in mediump float x;
      layout(location = 0) out mediump float y;
      void main() { y = x + guard; })");
  EXPECT_EQ(count_of(linked_code(module, {.relaxed_precision = true}), "ftrunc"), 1U);
  EXPECT_EQ(count_of(linked_code(module, {.relaxed_precision = true, .patchable = true}), "ftrunc"), 0U);
}

TEST(RelaxedPrecision, LeavesWhatIsPreciseOrStrict) {
  EXPECT_EQ(count_of(relaxed_code("precise mediump float z = x.x * x.y; y = z;"), "ftrunc"), 0U);
  EXPECT_EQ(count_of(relaxed_code("y = x.x * x.y;", {.strict_float = true, .relaxed_precision = true}), "ftrunc"), 0U);
}

// With the default mode `mode`, `code` makes %result of the input %x.
std::string code_with_fast_math_mode(uint32_t mode, const std::string& code) {
  const std::string text = R"(
      OpCapability Shader
      OpCapability !6029 ; FloatControls2
      %glsl = OpExtInstImport "GLSL.std.450"
      OpMemoryModel Logical GLSL450
      OpEntryPoint Fragment %main "main" %in %out
      OpExecutionMode %main OriginUpperLeft
      !0x0005014b %main !6028 %float %mode ; OpExecutionModeId FPFastMathDefault
      OpDecorate %in Location 0
      OpDecorate %out Location 0
      %void = OpTypeVoid
      %action = OpTypeFunction %void
      %bool = OpTypeBool
      %float = OpTypeFloat 32
      %uint = OpTypeInt 32 0
      %mode = OpConstant %uint $mode
      %zero = OpConstant %float 0
      %three = OpConstant %float 3
      %five = OpConstant %float 5
      %input = OpTypePointer Input %float
      %output = OpTypePointer Output %float
      %in = OpVariable %input Input
      %out = OpVariable %output Output
      %main = OpFunction %void None %action
      %start = OpLabel
      %x = OpLoad %float %in
      $code
      OpStore %out %result
      OpReturn
      OpFunctionEnd)";
  return linked_code(assemble(filled(text, {{"$mode", std::to_string(mode)}, {"$code", code}})));
}

constexpr uint32_t kAllButFinite = 0x7000c;

TEST(FloatModes, ContractionNeedsNoPromiseOfFiniteValues) {
  const std::string code = code_with_fast_math_mode(kAllButFinite, "%result = OpFMul %float %x %three");
  EXPECT_THAT(code, testing::Not(testing::AnyOf(testing::HasSubstr("precise"), testing::HasSubstr("exact_floats"))));
}

TEST(FloatModes, WithoutReassociationAllIsExact) {
  EXPECT_THAT(code_with_fast_math_mode(0x1000f, "%result = OpFMul %float %x %three"), testing::HasSubstr("!precise"));
}

TEST(FloatModes, AProductWithZeroStaysIfItMayBeNan) {
  EXPECT_THAT(code_with_fast_math_mode(kAllButFinite, "%result = OpFMul %float %x %zero"),
              testing::HasSubstr("0.0 !precise"));
}

constexpr uint32_t kAll = 0x7000f;

TEST(FloatModes, MixingByAStepStaysIfAnEndMayBeInfinite) {
  const std::string mixing = R"(
      %weight = OpExtInst %float %glsl Step %three %x
      %result = OpExtInst %float %glsl FMix %x %five %weight)";
  EXPECT_THAT(code_with_fast_math_mode(kAllButFinite, mixing), testing::HasSubstr("fmul"));
  EXPECT_THAT(code_with_fast_math_mode(kAll, mixing), testing::Not(testing::HasSubstr("fmul")));
}

TEST(FloatModes, AShortcutForMixingStillChecksTheTypes) {
  const auto mix_by_an_integer = [] {
    code_with_fast_math_mode(kAll, "%result = OpExtInst %float %glsl FMix %x %x %mode");
  };
  EXPECT_THAT(error_of(mix_by_an_integer), testing::HasSubstr("applied to another type"));
}

TEST(FloatModes, WhatATestForNanLooksAtIsPrecise) {
  const std::string code = code_with_fast_math_mode(kAllButFinite, R"(
      %tested = OpFMul %float %x %three
      %other = OpFMul %float %x %five
      %is_nan = OpFUnordNotEqual %bool %tested %tested
      %result = OpSelect %float %is_nan %other %x)");
  EXPECT_THAT(code, testing::HasSubstr("3.0 !precise"));
  EXPECT_THAT(code, testing::HasSubstr("5.0\n"));
}

TEST(FloatModes, WhatAnotherFunctionMayTestForNanIsPrecise) {
  ir::Shader shader = parse(R"(
      fragment keeps_non_finite
      input @x
      output @y
        %x = load_input @x
        %tested = fmul %x, 3.0
        %other = fmul %x, 5.0
        %is_nan = call.bool @test, %tested
        %y = select %is_nan, %other, %x
        store_output @y, %y
        return
      function @test parameters=f32 result=bool
        %value = arg.f32 @0
        %is_nan = is_nan %value
        return %is_nan)");
  ir::mark_non_finite_arithmetic(shader);
  EXPECT_THAT(live_text(shader), testing::HasSubstr("3.0 !precise"));
  EXPECT_THAT(live_text(shader), testing::HasSubstr("5.0\n"));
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
