// The example of docs/engines.md, as it stands there.
#include <gmock/gmock.h>

#include DOVETAIL_ENGINE_EXAMPLE
#include "tests/support/api.h"

namespace dovetail::test {
namespace {

TEST(EngineGuide, MakesOneRootSignatureForVariantsThatUseDifferentResources) {
  const Spirv variants = compile_glsl(ir::Stage::Vertex, R"(
    layout(constant_id = 3) const float mode = 0;
    layout(location = 0) out vec2 uv;
    layout(set = 0, binding = 0) uniform Rigid { vec4 place; };
    layout(set = 1, binding = 0) readonly buffer Skinned { vec4 places[]; };
    void main() { gl_Position = mode == 0 ? place : places[gl_VertexIndex]; uv = gl_Position.xy; })");
  Request request({variants, fragment()});
  const Layout layout = layout_for_all_variants(request.stages, &request.error);
  ASSERT_NE(layout, nullptr) << request.error.message;
  EXPECT_THAT(placements(*dovetail_layout_root_signature(layout.get())),
              testing::ElementsAre("b0,0 table 2+0", "t1,0 table 2+1", "s1,0 table 3+0", "t0,1 table 4+0",
                                   "b0,30 root 0+0", "b0,31 root 1+0"));
  request.desc.layout = layout.get();
  for (const float mode : {0.0F, 1.0F}) {
    request.specialize(3, mode);
    const Pipeline pipeline = request.create();
    expect_valid(pipeline);
    EXPECT_TRUE(pipeline->uses_layout_root_signature);
    EXPECT_EQ(pipeline->resources[0].resource_class, mode == 0 ? DOVETAIL_CLASS_CBV : DOVETAIL_CLASS_SRV);
  }
}

TEST(EngineGuide, JoinsATextureAndASamplerThatShareABinding) {
  const Spirv module = compile_glsl(ir::Stage::Fragment, R"(
    layout(set = 2, binding = 0) uniform texture2D image;
    layout(set = 2, binding = 0) uniform sampler state;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(sampler2D(image, state), gl_FragCoord.xy); })");
  Request request({module});
  const Layout layout = layout_for_all_variants(request.stages, &request.error);
  ASSERT_NE(layout, nullptr) << request.error.message;
  request.desc.layout = layout.get();
  const Pipeline pipeline = request.create();
  EXPECT_TRUE(pipeline->uses_layout_root_signature);
  EXPECT_THAT(placements(*pipeline->root_signature), testing::IsSupersetOf({"t0,2 table 1+0", "s0,2 table 2+0"}));
}

}  // namespace
}  // namespace dovetail::test
