// Names and lines: in errors, and as debug information.
#include <gmock/gmock.h>

#include "tests/support/api.h"
#include "tests/support/system.h"

namespace dovetail::test {
namespace {

// Line 6 needs shader model 6.2, which only the emitter finds.
constexpr const char* kLinedSource = R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) uniform sampler2D albedo_map;
layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;
void main() {
  colour = vec4(f16vec4(uv, uv) * 3.0hf);
  colour += texture(albedo_map, uv);
})";

// `code` follows the first label.
Spirv lined_assembly(const std::string& code) {
  return assemble(R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      %file = OpString "shaders/blur.comp"
      %void = OpTypeVoid
      %action = OpTypeFunction %void
      %float = OpTypeFloat 32
      %main = OpFunction %void None %action
      %start = OpLabel
      )" + code + "\nOpReturn\nOpFunctionEnd");
}

std::string lined_error(const Spirv& module) {
  Request request({module});
  request.desc.device.max_shader_model = DOVETAIL_VERSION_OF(6, 0);
  EXPECT_EQ(request.try_create(), nullptr);
  return request.error.message;
}

std::span<const uint8_t> first_container(const Pipeline& pipeline) {
  return {static_cast<const uint8_t*>(pipeline->shaders[0].code), pipeline->shaders[0].size};
}

// Another part than DXIL, as LLVM's text.
std::string module_in_part(const Pipeline& pipeline, const char* part) {
  std::string bytes = text_of(pipeline->shaders[0].code, pipeline->shaders[0].size);
  const auto rename = [&](const char* from, const char* to) {
    bytes.replace(
        static_cast<size_t>(find_part(first_container(pipeline), from).data() - first_container(pipeline).data()) - 8,
        4, to);
  };
  rename("DXIL", "SKIP");
  rename(part, "DXIL");
  return disassemble_dxil({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
}

Pipeline with_debug_info(const Spirv& module) {
  Request request({module});
  request.desc.options.debug_info = 1;
  return request.create();
}

TEST(SourceLines, AnErrorOfTheTranslatorHasItsLine) {
  EXPECT_THAT(lined_error(lined_assembly("OpLine %file 12 0\n%bad = OpFAdd %float %void %void")),
              testing::StartsWith("shaders/blur.comp:12: "));
}

TEST(SourceLines, AnErrorOfTheScanHasItsLine) {
  const Spirv module = lined_assembly("OpLine %file 7 0\nOpBranch %void\n%other = OpLabel");
  dovetail_error error{};
  EXPECT_EQ(create_module(module.data(), module.size() * 4, &error), nullptr);
  EXPECT_THAT(error.message, testing::StartsWith("shaders/blur.comp:7: "));
  EXPECT_EQ(lined_error(module), error.message);
}

TEST(SourceLines, ALineEndsWithItsBlock) {
  EXPECT_THAT(lined_error(lined_assembly(
                  "OpLine %file 12 0\nOpBranch %next\n%next = OpLabel\n%bad = OpFAdd %float %void %void")),
              testing::Not(testing::HasSubstr("blur.comp")));
}

TEST(SourceLines, AnErrorOfTheEmitterHasItsLineInEitherForm) {
  for (const char* flag : {"-g", "-gVS"}) {
    EXPECT_THAT(lined_error(compile_glsl(ir::Stage::Fragment, kLinedSource, {flag})), testing::HasSubstr(":6: "))
        << flag;
  }
}

TEST(SourceLines, AnErrorInALibraryHasTheLibrarysLine) {
  const std::string start = R"(
      OpCapability Shader
      OpCapability Linkage
      OpMemoryModel Logical GLSL450
  )";
  const std::string types = R"(
      %void = OpTypeVoid
      %action = OpTypeFunction %void
  )";
  const Spirv library = assemble("OpCapability Int64\nOpCapability Int64Atomics" + start + R"(
      %file = OpString "library.glsl"
      OpDecorate %work LinkageAttributes "work" Export)" +
                                 types + R"(
      %uint = OpTypeInt 32 0
      %ulong = OpTypeInt 64 0
      %scope = OpConstant %uint 2
      %relaxed = OpConstant %uint 0
      %one = OpConstant %ulong 1
      %pointer = OpTypePointer Workgroup %ulong
      %shared = OpVariable %pointer Workgroup
      %work = OpFunction %void None %action
      %start = OpLabel
      OpLine %file 31 0
      %old = OpAtomicIAdd %ulong %shared %scope %relaxed %one
      OpReturn
      OpFunctionEnd)");
  const Spirv caller = assemble(start + R"(
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %work LinkageAttributes "work" Import)" +
                                types + R"(
      %work = OpFunction %void None %action
      OpFunctionEnd
      %main = OpFunction %void None %action
      %start = OpLabel
      %none = OpFunctionCall %void %work
      OpReturn
      OpFunctionEnd)");
  const Module module = create_module(library.data(), library.size() * 4);
  const dovetail_module* const libraries = module.get();
  Request request({caller});
  request.desc.libraries = &libraries;
  request.desc.library_count = 1;
  request.desc.device.max_shader_model = DOVETAIL_VERSION_OF(6, 0);
  EXPECT_EQ(request.try_create(), nullptr);
  EXPECT_THAT(request.error.message, testing::StartsWith("library.glsl:31: "));
  EXPECT_EQ(request.error.library, 1U);
}

TEST(DebugInfo, LeavesTheCodeAsItIs) {
  const Spirv module = compile_glsl(ir::Stage::Fragment, kLinedSource, {"-g"});
  const Pipeline plain = Request({module}).create();
  const Pipeline debug = with_debug_info(module);
  for (const char* part : {"SFI0", "ISG1", "OSG1", "PSV0", "DXIL"})
    EXPECT_EQ(as_text(find_part(first_container(debug), part)), as_text(find_part(first_container(plain), part)))
        << part;
  EXPECT_EQ(container_problems(first_container(debug)), "");
}

TEST(DebugInfo, NamesTheResources) {
  const Pipeline pipeline = with_debug_info(compile_glsl(ir::Stage::Fragment, kLinedSource));
  for (const char* part : {"STAT", "ILDB"})
    EXPECT_THAT(module_in_part(pipeline, part), testing::HasSubstr("!\"albedo_map\"")) << part;
}

// The node that the first instruction with this text has for its location.
std::string location_of(const std::string& module, const std::string& instruction) {
  const size_t number = module.find("!dbg ", module.find(instruction)) + 5;
  const size_t node = module.find("\n" + module.substr(number, module.find('\n', number) - number) + " = ");
  return module.substr(node, module.find('\n', node + 1) - node);
}

TEST(DebugInfo, HasTheSourceAndALineForEachInstructionInEitherForm) {
  for (const char* flag : {"-g", "-gVS"}) {
    const std::string module =
        module_in_part(with_debug_info(compile_glsl(ir::Stage::Fragment, kLinedSource, {flag})), "ILDB");
    EXPECT_THAT(module, testing::HasSubstr("colour += texture(albedo_map, uv);")) << flag;
    EXPECT_THAT(location_of(module, "fmul fast half"), testing::HasSubstr("line: 6,")) << flag;
    EXPECT_THAT(location_of(module, "@dx.op.sample.f32(i32 60"), testing::HasSubstr("line: 7,")) << flag;
  }
}

}  // namespace
}  // namespace dovetail::test
