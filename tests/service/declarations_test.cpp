// What a module declares.
#include <gmock/gmock.h>

#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "tests/support/api.h"

namespace dovetail::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::UnorderedElementsAre;

// The module is gone before the result is read.
Declarations declarations_of(const Spirv& spirv, dovetail_stage_desc stage = {}) {
  const Module module = create_module(spirv.data(), spirv.size() * 4);
  stage.module = module.get();
  dovetail_error error;
  Declarations declared = create(dovetail_declarations_desc{.stage = &stage}, &error);
  if (!declared) throw std::runtime_error(error.message);
  return declared;
}

const dovetail_declared_resource& declared_as(const Declarations& declared, const std::string& name) {
  for (const auto& resource : std::span(declared->resources, declared->resource_count)) {
    if (resource.name == name) return resource;
  }
  throw std::runtime_error(name + " is not declared");
}

TEST(Declarations, ListEveryKindOfDescriptorUsedOrNot) {
  const Declarations declared = declarations_of(compile_glsl(ir::Stage::Fragment, R"(#version 460
    #extension GL_EXT_nonuniform_qualifier : require
    layout(set = 3, binding = 9) uniform sampler plain[2][3];
    layout(binding = 1) uniform samplerCube combined;
    layout(binding = 2) uniform texture2D sampled;
    layout(binding = 3, rgba16f) readonly uniform image3D storage;
    layout(binding = 4) uniform samplerBuffer texels;
    layout(binding = 5, r32f) uniform imageBuffer stored_texels;
    layout(binding = 6) uniform Camera { vec4 a; float b; } camera;
    layout(binding = 7) buffer Lights { uint count; vec4 items[]; } lights[];
    layout(binding = 8, input_attachment_index = 2) uniform subpassInput attachment;
    void main() { lights[nonuniformEXT(int(gl_FragCoord.x))].count = 1; })"));
  const auto summary = [&](const char* name) {
    const dovetail_declared_resource& r = declared_as(declared, name);
    return std::tuple(r.set, r.binding, r.type, r.count, r.read_only != 0, r.used != 0);
  };
  EXPECT_EQ(declared->resource_count, 9U);
  EXPECT_THAT(summary("plain"), FieldsAre(3, 9, DOVETAIL_DESCRIPTOR_SAMPLER, 6, true, false));
  EXPECT_THAT(summary("combined"), FieldsAre(0, 1, DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER, 1, true, false));
  EXPECT_THAT(summary("sampled"), FieldsAre(0, 2, DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE, 1, true, false));
  EXPECT_THAT(summary("storage"), FieldsAre(0, 3, DOVETAIL_DESCRIPTOR_STORAGE_IMAGE, 1, true, false));
  EXPECT_THAT(summary("texels"), FieldsAre(0, 4, DOVETAIL_DESCRIPTOR_UNIFORM_TEXEL_BUFFER, 1, true, false));
  EXPECT_THAT(summary("stored_texels"), FieldsAre(0, 5, DOVETAIL_DESCRIPTOR_STORAGE_TEXEL_BUFFER, 1, false, false));
  EXPECT_THAT(summary("camera"), FieldsAre(0, 6, DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER, 1, true, false));
  EXPECT_THAT(summary("lights"), FieldsAre(0, 7, DOVETAIL_DESCRIPTOR_STORAGE_BUFFER, DOVETAIL_UNBOUNDED, false, true));
  EXPECT_THAT(summary("attachment"), FieldsAre(0, 8, DOVETAIL_DESCRIPTOR_INPUT_ATTACHMENT, 1, true, false));

  EXPECT_EQ(declared_as(declared, "combined").kind, DOVETAIL_KIND_TEXTURE_CUBE);
  EXPECT_EQ(declared_as(declared, "storage").image_format, 2U);
  EXPECT_EQ(declared_as(declared, "camera").bytes, 20U);
  EXPECT_STREQ(declared_as(declared, "camera").block_name, "Camera");
  EXPECT_EQ(declared_as(declared, "lights").bytes, 16U);
  EXPECT_EQ(declared_as(declared, "lights").array_stride, 16U);
  EXPECT_EQ(declared_as(declared, "attachment").attachment_index, 2U);
}

TEST(Declarations, GiveInputsAndOutputsByLocation) {
  const Declarations declared = declarations_of(compile_glsl(ir::Stage::Vertex, R"(
    layout(location = 1) in mat2 turn;
    layout(location = 4) in dvec3 far;
    layout(location = 0, component = 1) out uvec2 pair;
    layout(location = 0, component = 3) out uint last;
    layout(location = 2) out Block { int first; } block;
    void main() { pair = uvec2(gl_VertexIndex); })"));
  const auto lines = [](const dovetail_declared_variable* variables, uint32_t count) {
    Lines all;
    for (const dovetail_declared_variable& v : std::span(variables, count)) {
      all.push_back(v.name + (" " + std::to_string(v.location)) + "." +
                    std::string("xyzw").substr(v.first_component, v.component_count) + " " + "-biuf"[v.type] +
                    std::to_string(v.bits));
    }
    return all;
  };
  EXPECT_THAT(lines(declared->inputs, declared->input_count),
              UnorderedElementsAre("turn 1.xy f32", "turn 2.xy f32", "far 4.xyzw f64", "far 5.xy f64"));
  EXPECT_THAT(lines(declared->outputs, declared->output_count),
              UnorderedElementsAre("pair 0.yz u32", "last 0.w u32", "block.first 2.x i32"));
  EXPECT_THAT(Lines(declared->built_ins, declared->built_ins + declared->built_in_count),
              testing::Contains("VertexIndex"));
}

TEST(Declarations, KeepDefaultsWhileSizesFollowTheSpecialization) {
  const Spirv module = compile_glsl(ir::Stage::Compute, R"(
    layout(local_size_x_id = 7, local_size_y = 2) in;
    layout(constant_id = 1) const int count = 2;
    layout(constant_id = 2) const bool flag = true;
    layout(constant_id = 3) const double scale = -2.0;
    layout(binding = 0) uniform sampler2D images[count * 2];
    layout(push_constant) uniform Push { layout(offset = 16) vec4 a; float b; };
    void main() {})");
  const std::array<uint32_t, 2> values = {5, 48};
  const std::array<dovetail_specialization_entry, 2> entries = {{{1, 0, 4}, {7, 4, 4}}};
  const dovetail_specialization specialization{2, entries.data(), sizeof values, values.data()};
  const Declarations declared = declarations_of(module, {.specialization = &specialization});
  EXPECT_THAT(declared->workgroup_size, ElementsAre(48, 2, 1));
  EXPECT_EQ(declared->resources[0].count, 10U);
  EXPECT_EQ(declared->push_constant_offset, 16U);
  EXPECT_EQ(declared->push_constant_size, 20U);
  std::vector<std::tuple<std::string, uint32_t, uint32_t, uint32_t, uint64_t>> constants;
  for (const auto& c : std::span(declared->constants, declared->constant_count)) {
    constants.emplace_back(c.name, c.id, c.type, c.bits, c.default_bits);
  }
  EXPECT_THAT(constants,
              testing::IsSupersetOf(
                  {FieldsAre("count", 1U, uint32_t{DOVETAIL_CONSTANT_SIGNED}, 32U, uint64_t{2}),
                   FieldsAre("flag", 2U, uint32_t{DOVETAIL_CONSTANT_BOOL}, 32U, uint64_t{1}),
                   FieldsAre("scale", 3U, uint32_t{DOVETAIL_CONSTANT_FLOAT}, 64U, uint64_t{0xc000000000000000})}));
}

TEST(Declarations, TellTheEntryPointsOfOneModuleApart) {
  const Spirv spirv = assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %f "first" %small
    OpEntryPoint Fragment %g "second" %large
    OpExecutionMode %f LocalSize 4 1 1
    OpExecutionMode %g OriginUpperLeft
    OpDecorate %Small Block OpMemberDecorate %Small 0 Offset 0
    OpDecorate %Large Block OpMemberDecorate %Large 0 Offset 60
    %void = OpTypeVoid %type = OpTypeFunction %void %float = OpTypeFloat 32
    %Small = OpTypeStruct %float %to_small = OpTypePointer PushConstant %Small %small = OpVariable %to_small PushConstant
    %Large = OpTypeStruct %float %to_large = OpTypePointer PushConstant %Large %large = OpVariable %to_large PushConstant
    %f = OpFunction %void None %type %1 = OpLabel %2 = OpLoad %Small %small OpReturn OpFunctionEnd
    %g = OpFunction %void None %type %3 = OpLabel %4 = OpLoad %Large %large OpReturn OpFunctionEnd)",
                               4);
  const Module module = create_module(spirv.data(), spirv.size() * 4);
  EXPECT_STREQ(dovetail_module_entry_point(module.get(), 1).name, "second");
  EXPECT_EQ(dovetail_module_entry_point(module.get(), 1).stage, DOVETAIL_STAGE_FRAGMENT);
  EXPECT_EQ(dovetail_module_entry_point(module.get(), 2).name, nullptr);
  EXPECT_EQ(declarations_of(spirv, {.entry_point = "first"})->push_constant_offset, 0U);
  EXPECT_EQ(declarations_of(spirv, {.entry_point = "second"})->push_constant_offset, 60U);
  EXPECT_THROW(declarations_of(spirv), std::runtime_error);
}

TEST(Cache, KeepsAStageWhenOnlyAConstantThatItDoesNotUseChanges) {
  const auto stage = [](ir::Stage kind, const char* code) {
    const Spirv spirv = compile_glsl(kind, std::string("layout(constant_id = 3) const float scale = 1;") + code);
    return create_module(spirv.data(), spirv.size() * 4);
  };
  const Module first = stage(ir::Stage::Vertex, "void main() { gl_Position = vec4(1); }");
  const Module second = stage(ir::Stage::Fragment, "layout(location = 0) out float c; void main() { c = scale; }");
  const Cache cache = create(dovetail_cache_desc{});
  Request request;
  request.stages = {{.module = first.get()}, {.module = second.get()}};
  request.stages[1].specialization = &request.specialization;
  for (const float value : {2.0F, 3.0F}) {
    request.specialize(3, value);
    request.desc.cache = nullptr;
    const std::string expected = contents(request.create());
    request.desc.cache = cache.get();
    EXPECT_EQ(contents(request.create()), expected);
  }
  EXPECT_EQ(statistics_of(cache).stage_hits, 1U);
}

}  // namespace
}  // namespace dovetail::test
