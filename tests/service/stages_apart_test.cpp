// Stages that are translated in calls of their own, and what a layer may report.
#include <map>

#include "tests/support/api.h"

namespace dovetail::test {
namespace {

using ::testing::HasSubstr;

Spirv with_two_views(ir::Stage stage, const std::string& set, const std::string& output) {
  const std::string place = "layout(set = " + set + ", binding = 0) uniform ";
  return compile_glsl(
      stage,
      place + "sampler2D flat_image;\n" + place + "sampler2DShadow shadow;\n" + place + "sampler3D volume;\n" +
          "layout(location = 0) out vec4 colour;\nvoid main() { " + output +
          " = textureLod(flat_image, vec2(0), 0) + textureLod(volume, vec3(0), 0) + textureLod(shadow, vec3(0), 0); }");
}

class AliasesApart : public ::testing::Test {
 protected:
  Pipeline translate(const Spirv& module, const Layout& layout, dovetail_bool apart = 1) {
    Request request({module});
    request.desc.layout = layout.get();
    request.desc.options.stages_apart = apart;
    Pipeline pipeline = request.try_create();
    message = request.error.message;
    return pipeline;
  }

  static Layout layout_with(uint32_t alias_views) {
    return make_layout(
        {{0, 0, DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER}, {2, 0, DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER}},
        {.alias_views = alias_views});
  }

  Spirv first = with_two_views(ir::Stage::Vertex, "0", "gl_Position");
  Spirv second = with_two_views(ir::Stage::Fragment, "2", "colour");
  std::string message;
};

TEST_F(AliasesApart, ShareTheLayoutsRootSignature) {
  const Layout layout = layout_with(2);
  for (const Spirv* module : {&first, &second}) {
    const Pipeline pipeline = translate(*module, layout);
    ASSERT_TRUE(pipeline) << message;
    EXPECT_TRUE(pipeline->uses_layout_root_signature);
    expect_valid(pipeline);
  }
}

TEST_F(AliasesApart, AreRefusedIfThatHasNoRoomForThem) {
  EXPECT_FALSE(translate(first, layout_with(0)));
  EXPECT_THAT(message, HasSubstr("`alias_views`"));
}

TEST_F(AliasesApart, GetAWiderOneIfTheyAreLinked) {
  const Pipeline pipeline = translate(first, layout_with(0), 0);
  ASSERT_TRUE(pipeline) << message;
  EXPECT_FALSE(pipeline->uses_layout_root_signature);
  expect_valid(pipeline);
}

std::map<std::string, int64_t> support_of(const dovetail_device& device) {
  std::vector<dovetail_vulkan_value> values(dovetail_vulkan_support(nullptr, nullptr, 0));
  dovetail_vulkan_support(&device, values.data(), values.size());
  std::map<std::string, int64_t> found;
  for (const dovetail_vulkan_value& known : values) found[known.name] = known.value;
  EXPECT_EQ(found.size(), values.size());
  return found;
}

TEST(VulkanSupport, AFeatureIsReportedExactlyIfItsShaderTranslates) {
  const std::string buffer = "layout(binding = 0) buffer B { ";
  const std::map<std::string, std::string> shaders = {
      {"shaderFloat64", buffer + "double d; }; void main() { d = 1 / d; }"},
      {"shaderInt64",
       "#extension GL_ARB_gpu_shader_int64 : require\n" + buffer + "uint64_t n; }; void main() { n *= n; }"},
      {"shaderFloat16", "#extension GL_EXT_shader_explicit_arithmetic_types : require\n" + buffer +
                            "float f; }; void main() { f = float(sin(float16_t(f))); }"},
      {"shaderInt16", "#extension GL_EXT_shader_explicit_arithmetic_types : require\n" + buffer +
                          "int n; }; void main() { n = int(int16_t(n) * int16_t(n)); }"},
      {"shaderStorageImageExtendedFormats",
       "layout(binding = 0, rg16f) uniform image2D i; void main() { imageStore(i, ivec2(0), imageLoad(i, ivec2(1))); "
       "}"}};
  for (const auto& [feature, source] : shaders) {
    const Spirv module = compile_glsl(ir::Stage::Compute, source);
    for (const dovetail_device device : {dovetail_device{}, dovetail_device{.missing_features = ~uint64_t{0}},
                                         dovetail_device{.max_shader_model = DOVETAIL_VERSION_OF(6, 0)}}) {
      Request request({module});
      request.desc.device = device;
      EXPECT_EQ(static_cast<bool>(request.try_create()), support_of(device).at(feature) != 0) << feature;
    }
  }
}

TEST(VulkanSupport, TheVaryingsThatItPromisesFitBesideEveryBuiltIn) {
  const std::string locations = std::to_string(support_of({}).at("maxVertexOutputComponents") / 4);
  const Spirv writer = compile_glsl(ir::Stage::Vertex, R"(
    #extension GL_ARB_shader_viewport_layer_array : require
    layout(location = 0) in vec4 p;
    layout(xfb_buffer = 0) out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; float gl_ClipDistance[8]; };
    layout(location = 0) out vec4 v[)" + locations + R"(];
    void main() {
      gl_Position = p;
      gl_Layer = gl_VertexIndex;
      for (int i = 0; i < 8; ++i) gl_ClipDistance[i] = p.x + i;
      for (int i = 0; i < v.length(); ++i) v[i] = sin(p + i);
    })");
  const Spirv reader = compile_glsl(ir::Stage::Fragment, "layout(location = 0) in vec4 v[" + locations + R"(];
    layout(location = 0) out vec4 colour;
    void main() { colour = v[gl_PrimitiveID + gl_Layer] + (gl_FrontFacing ? gl_PointCoord.x : gl_FragCoord.y); })");
  Request request({writer, reader});
  request.desc.state.flip_y = 1;
  for (const dovetail_bool apart : {0U, 1U}) {
    request.desc.options.stages_apart = apart;
    EXPECT_TRUE(request.try_create()) << request.error.message;
  }
}

}  // namespace
}  // namespace dovetail::test
