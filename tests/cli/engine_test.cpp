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
}

}  // namespace
}  // namespace dovetail::test
