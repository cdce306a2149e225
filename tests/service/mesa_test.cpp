// Mesa's library interface.
#include <gmock/gmock.h>
#include <spirv_to_dxil.h>

#include <string>
#include <vector>

#include "tests/support/api.h"

namespace dovetail::test {
namespace {

using testing::HasSubstr;

// What a compiler gives for Mesa 26.1's header on 64-bit platforms.
static_assert(sizeof(dxil_spirv_runtime_conf) == 44 && offsetof(dxil_spirv_runtime_conf, yz_flip) == 24 &&
              offsetof(dxil_spirv_runtime_conf, lower_view_index_to_rt_layer) == 36);
static_assert(sizeof(dxil_spirv_vertex_runtime_data) == 36 && sizeof(dxil_spirv_compute_runtime_data) == 28);
static_assert(sizeof(void*) != 8 || (sizeof(dxil_spirv_specialization) == 24 && sizeof(dxil_spirv_object) == 24));

struct MesaCall {
  // The container, or else the message.
  std::string translate(const Spirv& module, dxil_spirv_shader_stage stage) {
    std::string result;
    const dxil_spirv_logger logger{&result, [](void* to, const char* text) { *static_cast<std::string*>(to) = text; }};
    dxil_spirv_object object;
    if (spirv_to_dxil(module.data(), module.size(), constants.data(), static_cast<unsigned>(constants.size()), stage,
                      "main", NO_DXIL_VALIDATION, nullptr, &conf, &logger, &object)) {
      EXPECT_EQ(container_problems({static_cast<const uint8_t*>(object.binary.buffer), object.binary.size}), "");
      result = text_of(object.binary.buffer, object.binary.size);
    }
    metadata = object.metadata;
    spirv_to_dxil_free(&object);
    return result;
  }

  dxil_spirv_runtime_conf conf{
      .runtime_data_cbv = {31, 0}, .push_constant_cbv = {30, 0}, .shader_model_max = SHADER_MODEL_6_8};
  std::vector<dxil_spirv_specialization> constants;
  dxil_spirv_metadata metadata{};
};

// The same stage through Dovetail's own interface.
std::string translate_apart(const Spirv& module, const dovetail_pipeline_state& state,
                            dovetail_layout_desc settings = {}) {
  settings.bindings_from_shaders = 1;
  const Layout layout = create(settings);
  Request request({module});
  request.desc = {.layout = layout.get(), .state = state, .options = {.stages_apart = 1}};
  const Pipeline pipeline = request.create();
  return text_of(pipeline->shaders[0].code, pipeline->shaders[0].size);
}

TEST(Mesa, TakesDrawBasesFromWhereItIsTold) {
  for (const auto& [mode, bases] :
       {std::pair<dxil_spirv_sysval_type, uint32_t>(DXIL_SPIRV_SYSVAL_TYPE_ZERO, DOVETAIL_BASES_ZERO),
        {DXIL_SPIRV_SYSVAL_TYPE_NATIVE, DOVETAIL_BASES_NATIVE},
        {DXIL_SPIRV_SYSVAL_TYPE_RUNTIME_DATA, DOVETAIL_BASES_FROM_RUNTIME_DATA}}) {
    MesaCall call;
    call.conf.first_vertex_and_base_instance_mode = mode;
    EXPECT_TRUE(call.translate(vertex(), DXIL_SPIRV_SHADER_VERTEX) == translate_apart(vertex(), {.draw_bases = bases}));
    EXPECT_EQ(call.metadata.requires_runtime_data, mode == DXIL_SPIRV_SYSVAL_TYPE_RUNTIME_DATA);
    EXPECT_EQ(call.metadata.needs_draw_sysvals, mode != DXIL_SPIRV_SYSVAL_TYPE_ZERO);
  }
}

TEST(Mesa, FlipsAndPlacesItsConstantBuffers) {
  MesaCall call;
  call.conf.runtime_data_cbv = {7, 3};
  call.conf.push_constant_cbv = {0, 9};
  call.conf.yz_flip = {dxil_spirv_yz_flip_mode(DXIL_SPIRV_Y_FLIP_UNCONDITIONAL | DXIL_SPIRV_Z_FLIP_CONDITIONAL), 1, 0};
  const dovetail_layout_desc places{.push_constant_register = {1, 0, 9}, .runtime_data_register = {1, 7, 3}};
  EXPECT_TRUE(call.translate(vertex(), DXIL_SPIRV_SHADER_VERTEX) ==
              translate_apart(
                  vertex(), {.draw_bases = DOVETAIL_BASES_ZERO, .flip_y = 1, .flip_z = DOVETAIL_FLIP_DYNAMIC}, places));
  EXPECT_TRUE(call.metadata.requires_runtime_data && !call.metadata.needs_draw_sysvals);
  call.conf.force_sample_rate_shading = true;
  EXPECT_TRUE(call.translate(fragment(), DXIL_SPIRV_SHADER_FRAGMENT) ==
              translate_apart(fragment(), {.sample_shading = 1}, places));
}

TEST(Mesa, KeepsReadOnlyImagesUavsUnlessAsked) {
  const Spirv module = compile_glsl(ir::Stage::Fragment, R"(
    layout(binding = 0) readonly buffer In { vec4 bias; };
    layout(binding = 1, rgba32f) readonly uniform image2D image;
    layout(location = 0) out vec4 c; void main() { c = bias + imageLoad(image, ivec2(0)); })");
  MesaCall call;
  const std::string as_uav = call.translate(module, DXIL_SPIRV_SHADER_FRAGMENT);
  EXPECT_TRUE(as_uav == translate_apart(module, {}, {.read_only_storage = DOVETAIL_READ_ONLY_BUFFERS_AS_SRV}));
  call.conf.declared_read_only_images_as_srvs = true;
  const std::string as_srv = call.translate(module, DXIL_SPIRV_SHADER_FRAGMENT);
  EXPECT_TRUE(as_srv == translate_apart(module, {}) && as_srv != as_uav);
}

TEST(Mesa, AddsTheViewToTheLayerOnlyWhenAsked) {
  const Spirv module = compile_glsl(ir::Stage::Vertex, R"(#version 460
    #extension GL_EXT_multiview : require
    void main() { gl_Position = vec4(gl_ViewIndex); })");
  MesaCall call;
  EXPECT_THAT(call.translate(module, DXIL_SPIRV_SHADER_VERTEX), HasSubstr("DXBC"));
  EXPECT_FALSE(call.metadata.requires_runtime_data);
  call.conf.lower_view_index = true;
  EXPECT_THAT(call.translate(module, DXIL_SPIRV_SHADER_VERTEX), testing::Not(HasSubstr("SV_RenderTargetArrayIndex")));
  EXPECT_TRUE(call.metadata.requires_runtime_data);
  call.conf.lower_view_index_to_rt_layer = true;
  EXPECT_THAT(call.translate(module, DXIL_SPIRV_SHADER_VERTEX), HasSubstr("SV_RenderTargetArrayIndex"));
}

// Mesa is told no view mask, and only the vertex shader of a multiview pipeline need read the view.
TEST(Mesa, GivesAFragmentShaderTheInputsThatViewInstancingNeeds) {
  const Spirv module = compile_glsl(ir::Stage::Fragment, R"(
    layout(location = 0) in vec4 tint; layout(location = 0) out vec4 c; void main() { c = tint; })");
  EXPECT_TRUE(MesaCall().translate(module, DXIL_SPIRV_SHADER_FRAGMENT) == translate_apart(module, {.view_mask = 3}));
}

TEST(Mesa, ReadsOnlyAsMuchOfAConstantAsItsTypeHas) {
  const auto module = [](const std::string& flag, const std::string& number) {
    return compile_glsl(ir::Stage::Compute,
                        "layout(constant_id = 1) const bool flag = " + flag +
                            "; layout(constant_id = 2) const int number = " + number +
                            "; layout(binding = 0) buffer B { int r; }; void main() { r = flag ? 1 : number; }");
  };
  MesaCall call;
  const std::string expected = call.translate(module("false", "-5"), DXIL_SPIRV_SHADER_COMPUTE);
  call.constants = {{9, {.u64 = 1}}, {1, {.u64 = 0xdead00000000}}, {2, {.u64 = 0xbeeffffffffb}}};
  EXPECT_TRUE(call.translate(module("true", "0"), DXIL_SPIRV_SHADER_COMPUTE) == expected);
}

TEST(Mesa, TakesAControlShaderAlone) {
  const Spirv module = compile_glsl(ir::Stage::TessControl, R"(
    layout(vertices = 3) out;
    void main() { gl_TessLevelOuter = float[](1, 2, 3, 4); gl_TessLevelInner = float[](1, 2); })");
  EXPECT_THAT(MesaCall().translate(module, DXIL_SPIRV_SHADER_TESS_CTRL), testing::StartsWith("DXBC"));
}

TEST(Mesa, SaysWhyItFails) {
  MesaCall call;
  EXPECT_THAT(call.translate(vertex(), DXIL_SPIRV_SHADER_KERNEL), HasSubstr("not a graphics or compute stage"));
  EXPECT_THAT(call.translate(vertex(), DXIL_SPIRV_SHADER_FRAGMENT), HasSubstr("no fragment entry point"));
  EXPECT_THAT(call.translate({}, DXIL_SPIRV_SHADER_VERTEX), HasSubstr("empty"));
  call.conf.push_constant_cbv = {1, 0};
  EXPECT_THAT(call.translate(compile_glsl(ir::Stage::Vertex, R"(
    layout(set = 1, binding = 0) uniform U { vec4 a; }; layout(push_constant) uniform P { vec4 b; };
    void main() { gl_Position = a + b; })"),
                             DXIL_SPIRV_SHADER_VERTEX),
              HasSubstr("overlap at register b0, space 1"));
}

TEST(Mesa, TakesAUniformBufferWhereUnusedConstantBuffersWouldBe) {
  MesaCall call;
  call.conf = {.shader_model_max = SHADER_MODEL_6_0};
  EXPECT_THAT(call.translate(vertex(), DXIL_SPIRV_SHADER_VERTEX), HasSubstr("DXBC"));
}

}  // namespace
}  // namespace dovetail::test
