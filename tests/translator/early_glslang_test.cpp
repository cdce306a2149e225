// What early glslang wrote for Vulkan as it did for OpenGL. Real applications still ship it.
#include <gmock/gmock.h>

#include <dovetail.hpp>

#include "tests/support/ir_text.h"
#include "tests/support/spirv.h"

namespace dovetail::test {
namespace {

// The message for a shader that declares one built-in input.
std::string error_with_input(const std::string& model, const std::string& modes, const std::string& built_in,
                             const std::string& type, const std::string& code) {
  const std::string text = R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint $model %main "main" %input
      $modes
      OpDecorate %input BuiltIn $built_in
      %void = OpTypeVoid
      %int = OpTypeInt 32 1
      %float = OpTypeFloat 32
      %vec4 = OpTypeVector %float 4
      %pointer = OpTypePointer Input $type
      %input = OpVariable %pointer Input
      %function = OpTypeFunction %void
      %main = OpFunction %void None %function
      %start = OpLabel
      $code
      OpReturn
      OpFunctionEnd)";
  const Spirv module = assemble(
      filled(text, {{"$model", model}, {"$modes", modes}, {"$built_in", built_in}, {"$type", type}, {"$code", code}}));
  const dovetail_stage_desc stage{.spirv = module.data(), .spirv_size = bytes_of(module).size()};
  dovetail_error error{};
  return create(dovetail_pipeline_desc{.stages = &stage, .stage_count = 1}, &error) ? "no error" : error.message;
}

TEST(EarlyGlslang, MayDeclareOpenGlsIdsButNotReadThem) {
  for (const char* id : {"VertexId", "InstanceId"}) {
    EXPECT_EQ(error_with_input("Vertex", "", id, "%int", ""), "no error");
    EXPECT_THAT(error_with_input("Vertex", "", id, "%int", "%id = OpLoad %int %input"), ::testing::HasSubstr(id));
  }
}

TEST(EarlyGlslang, MayHaveALowerLeftOriginWithoutFragCoord) {
  const std::string origin = "OpExecutionMode %main OriginLowerLeft";
  EXPECT_EQ(error_with_input("Fragment", origin, "PrimitiveId", "%int", ""), "no error");
  EXPECT_THAT(error_with_input("Fragment", origin, "FragCoord", "%vec4", ""), ::testing::HasSubstr("OriginLowerLeft"));
}

}  // namespace
}  // namespace dovetail::test
