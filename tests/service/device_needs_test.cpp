// From SPIR-V to the result: what a pipeline says that it needs, where the container's own flags do not say it.
#include "tests/d3dcheck/linkage.h"
#include "tests/support/api.h"

namespace dovetail::test {
namespace {

using ::testing::HasSubstr;

// The error on a device that lacks only this feature.
std::string error_without(const std::string& feature, const Spirv& shader, const dovetail_layout* layout = nullptr) {
  Request request({shader});
  request.desc.layout = layout;
  for (uint64_t bit = 1; bit != 0; bit <<= 1) {
    const char* name = dovetail_feature_name(bit);
    if (name != nullptr && name == feature) request.desc.device.missing_features = bit;
  }
  return request.try_create() ? "" : request.error.message;
}

TEST(DeviceNeeds, A64BitAtomicThroughATable) {
  const Spirv shader = compile_glsl(ir::Stage::Compute, R"(
      #extension GL_EXT_shader_atomic_int64 : require
      #extension GL_ARB_gpu_shader_int64 : require
      layout(binding = 0) buffer B { uint64_t n; };
      void main() { atomicAdd(n, 1ul); })");
  const std::string feature = "atomic-int64-on-heap-resource";
  EXPECT_THAT(error_without(feature, shader), HasSubstr(feature));
  const Layout in_root = make_layout({{.type = DOVETAIL_DESCRIPTOR_STORAGE_BUFFER, .root_descriptor = 1}});
  EXPECT_EQ(error_without(feature, shader, in_root.get()), "");
}

TEST(DeviceNeeds, ALoadOfAnyFormatButOneWord) {
  const std::string feature = "typed-uav-load-additional-formats";
  const auto error_with = [&](const std::string& images) {
    return error_without(feature, compile_glsl(ir::Stage::Compute, images + R"(
        void main() { imageStore(b, ivec2(0), vec4(imageLoad(a, ivec2(1)))); })"));
  };
  const std::string written = "layout(binding = 1, r8) uniform image2D b;";
  EXPECT_EQ(error_with(written + "layout(binding = 0, r32f) uniform image2D a;"), "");
  EXPECT_EQ(error_with(written + "layout(binding = 0, r16f) readonly uniform image2D a;"), "");
  EXPECT_THAT(error_with(written + "layout(binding = 0, r16f) uniform image2D a;"), HasSubstr(feature));
  EXPECT_THAT(error_with(written + "layout(binding = 0, r8ui) uniform uimage2D a;"), HasSubstr(feature));
}

Spirv accessing_without_format(const std::string& qualifier, const std::string& texel) {
  return compile_glsl(ir::Stage::Compute, R"(
      #extension GL_EXT_shader_image_load_formatted : require
      layout(binding = 0) uniform )" + qualifier +
                                              R"( image2D a;
      layout(binding = 1) uniform image2D b;
      void main() { imageStore(b, ivec2(0), )" +
                                              texel + "); }");
}

TEST(DeviceNeeds, ALoadWithoutAFormatNeedsAViewOfFloats) {
  const Spirv loading = accessing_without_format("", "imageLoad(a, ivec2(1)) * imageLoad(a, ivec2(2))");
  const Pipeline pipeline = Request({loading}).create();
  EXPECT_EQ(pipeline->resources[0].flags, DOVETAIL_RESOURCE_STORAGE | DOVETAIL_RESOURCE_FLOAT_VIEW);
  EXPECT_EQ(pipeline->resources[1].flags, DOVETAIL_RESOURCE_STORAGE);
  ASSERT_EQ(pipeline->notice_count, 1U);
  EXPECT_THAT(pipeline->notices[0], HasSubstr("binding 0 ('a') is read without a format"));

  const Spirv read_only = accessing_without_format("readonly", "imageLoad(a, ivec2(1))");
  EXPECT_EQ(Request({read_only}).create()->notice_count, 0U);
}

TEST(DeviceNeeds, TheLayoutSaysThatSuchViewsAreNormalised) {
  const Spirv shader = accessing_without_format("", "imageLoad(a, ivec2(1))");
  const Cache cache = create(dovetail_cache_desc{});
  for (const dovetail_bool is_signed : {0U, 1U}) {
    const dovetail_sampling_desc views{
        .struct_size = sizeof views, .unorm_views = 1 - is_signed, .snorm_views = is_signed};
    const Layout layout = make_layout({{.type = DOVETAIL_DESCRIPTOR_STORAGE_IMAGE, .sampling = &views},
                                       {.binding = 1, .type = DOVETAIL_DESCRIPTOR_STORAGE_IMAGE}});
    Request request({shader});
    request.desc.layout = layout.get();
    request.desc.cache = cache.get();
    const Pipeline pipeline = request.create();
    expect_valid(pipeline);
    EXPECT_EQ(pipeline->notice_count, 0U);
    const dovetail_shader& made = pipeline->shaders[0];
    EXPECT_THAT(disassemble_dxil({static_cast<const uint8_t*>(made.code), made.size}),
                HasSubstr(is_signed != 0 ? "!{i32 0, i32 13}" : "!{i32 0, i32 14}"));
  }
}

TEST(DeviceNeeds, AClampOnTheLevel) {
  const Spirv shader = compile_glsl(ir::Stage::Fragment, R"(
      #extension GL_ARB_sparse_texture_clamp : require
      layout(binding = 0) uniform sampler2D image;
      layout(location = 0) out vec4 colour;
      void main() { colour = textureClampARB(image, gl_FragCoord.xy, gl_FragCoord.z); })");
  EXPECT_THAT(error_without("tiled-resources", shader), HasSubstr("tiled-resources"));
}

TEST(DeviceNeeds, QuadsThatTheIdsDefine) {
  for (const std::string group : {"quads", "linear"}) {
    const Spirv shader = compile_glsl(ir::Stage::Compute, R"(
        #extension GL_NV_compute_shader_derivatives : require
        #extension GL_KHR_shader_subgroup_quad : require
        layout(local_size_x = 8, local_size_y = 8, derivative_group_)" +
                                                              group + R"(NV) in;
        layout(binding = 0) buffer B { uint o[]; };
        void main() { o[gl_LocalInvocationIndex] = subgroupQuadSwapVertical(gl_LocalInvocationID.y); })");
    Request request({shader});
    EXPECT_EQ(request.create()->shader_model, DOVETAIL_VERSION_OF(6, 6));
    request.desc.device.max_shader_model = DOVETAIL_VERSION_OF(6, 5);
    EXPECT_FALSE(request.try_create());
    EXPECT_THAT(request.error.message, HasSubstr("derivative groups"));
  }
}

// Only the fragment shader's signature is long, and only it needs validator 1.7.
TEST(DeviceNeeds, AMeshShaderAndItsFragmentShaderSpellAlike) {
  const Spirv mesh = compile_glsl(ir::Stage::Mesh, R"(
      #extension GL_EXT_mesh_shader : require
      layout(triangles, max_vertices = 3, max_primitives = 1) out;
      layout(location = 0) out vec4 v[][16];
      layout(location = 16) flat out float f[];
      layout(location = 17) flat out int n[];
      void main() {
        const uint i = gl_LocalInvocationIndex;
        SetMeshOutputsEXT(3, 1);
        gl_MeshVerticesEXT[i].gl_Position = vec4(i);
        for (int k = 0; k < 16; ++k) v[i][k] = vec4(i + k);
        f[i] = i;
        n[i] = int(i);
        gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
      })");
  const Spirv fragment = compile_glsl(ir::Stage::Fragment, R"(
      layout(location = 0) in vec4 v[16];
      layout(location = 16) flat in float f;
      layout(location = 17) flat in int n;
      layout(binding = 0) uniform sampler2DShadow depth;
      layout(location = 0) out vec4 colour;
      void main() { colour = v[n] * textureLod(depth, v[0].xyz, f); })");
  for (const dovetail_bool apart : {0U, 1U}) {
    Request request({mesh, fragment});
    request.desc.options.stages_apart = apart;
    const Pipeline pipeline = request.create();
    expect_valid(pipeline);
    const dovetail_shader* shaders = pipeline->shaders;
    EXPECT_LT(shaders[0].shader_model, shaders[1].shader_model);
    EXPECT_NO_THROW(d3dcheck::check_linkage(
        std::array{text_of(shaders[0].code, shaders[0].size), text_of(shaders[1].code, shaders[1].size)}));
  }
}

}  // namespace
}  // namespace dovetail::test
