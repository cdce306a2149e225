// What engines ask of spirv2dxil.
#include <gmock/gmock.h>

#include <string>

#include "tests/cli/fixture.h"

namespace dovetail::test {
namespace {

TEST_F(Cli, ShapesARootSignatureAlikeFromOptionsAndFromAFile) {
  const std::string bindings = R"({"bindings": [{"binding": 0, "type": "uniform-buffer"},
    {"binding": 1, "type": "combined-image-sampler"}, {"binding": 2, "type": "storage-buffer"}])";
  write("plain.json", bindings + "}");
  write("engine.json", bindings + R"(, "runtime_data": {"words": 1}, "read_only_storage": "always",
    "descriptor_flags": ["descriptors-static", "data-static"], "fixed_root_signature": true})");
  const std::string rest = " --root-signature - v.spv f.spv";
  const std::string from_file = output_of("--layout engine.json" + rest);
  EXPECT_TRUE(from_file == output_of("--layout plain.json --runtime-words 1 --always-read-only --fixed-root-signature "
                                     "--descriptor-flags descriptors-static,data-static" +
                                     rest));
  EXPECT_FALSE(from_file == output_of("--layout engine.json --descriptor-flags data-volatile" + rest));
  EXPECT_THAT(run("--runtime-words 0 v.spv").error,
              testing::HasSubstr("v.spv: the pipeline reads word 0 of the runtime data"));
  EXPECT_EQ(run("--descriptor-flags data-static, v.spv").status, 2);
  EXPECT_EQ(run("--descriptor-flags descriptors-static,descriptors-volatile v.spv").status, 2);
}

TEST_F(Cli, TakesABorderWithAPointForFloats) {
  write("shadow.spv", glsl(ir::Stage::Fragment, R"(#version 460
    layout(binding = 0) uniform sampler2DShadow map;
    layout(location = 0) out float lit;
    void main() { lit = textureLod(map, gl_FragCoord.xyz, 1.0); })"));
  const auto with_border = [&](const std::string& colour) {
    write("border.json", R"({"bindings": [{"binding": 0, "type": "combined-image-sampler", "sampling":
      {"immutable_samplers": [{"address_modes": [3, 3, 3], "compare_op": 1, "border_color": )" +
                             colour + "}]}}]}");
    return output_of("-m 5 --layout border.json -o - shadow.spv");
  };
  EXPECT_TRUE(with_border("[1.0, 0, 0, 0]") == with_border("[1065353216, 0, 0, 0]"));
  EXPECT_FALSE(with_border("[1.0, 0, 0, 0]") == with_border("[1, 0, 0, 0]"));
}

TEST_F(Cli, ReflectsWhatEachFileDeclares) {
  write("defaults.spv", glsl(ir::Stage::Compute, R"(#version 460
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(constant_id = 1) const int16_t small = -3s;
    layout(constant_id = 2) const float16_t half_size = -1.5hf;
    layout(constant_id = 3) const float huge = 1.0 / 0.0;
    layout(binding = 4) readonly buffer Spare { float unread[]; };
    void main() {})"));
  const std::string json = output_of("--reflect - v.spv defaults.spv -e second two.spvasm | tr -d ' \n'");
  for (
      const char* part :
      {R"("modules":[{"file":"v.spv","entry_points":[{"name":"main","stage":"vertex"}])",
       R"({"name":"surplus","location":1,"first_component":0,"component_count":3,"type":"float32"})",
       R"({"id":1,"name":"small","type":"int16","default":-3})", R"("type":"float16","default":-1.5})",
       R"("default":"inf")",
       R"("binding":4,"type":"storage-buffer","count":1,"name":"Spare","kind":"raw-buffer","read_only":true,"used":false)",
       R"({"name":"first","stage":"compute"},{"name":"second","stage":"compute"}],"entry_point":{"name":"second")"}) {
    EXPECT_THAT(json, testing::HasSubstr(part));
  }
}

}  // namespace
}  // namespace dovetail::test
