// --patchable, and runs whose files are baked containers.
#include "tests/cli/fixture.h"

namespace dovetail::test {
namespace {

TEST_F(Cli, PatchesABakedContainer) {
  const std::string values = "--spec 1=-0.5 --spec 2=-5 --spec 3=true --spec 4=1.5 --spec 5=1e300 ";
  output_of("--patchable -o baked.dxil c.spv");
  EXPECT_EQ(output_of(values + "-o - baked.dxil"), output_of("--patchable " + values + "-o - c.spv"));
}

TEST_F(Cli, PatchesAWholePipelineInABatch) {
  output_of("--patchable -o v.dxil v.spv -o f.dxil f.spv");
  write("batch", "-o v2.dxil v.dxil -o f2.dxil f.dxil\n");
  output_of("--batch batch");
  EXPECT_EQ(read("f2.dxil"), read("f.dxil"));
}

TEST_F(Cli, ReflectsBakedConstants) {
  EXPECT_THAT(output_of("--patchable --spec 0=64 --reflect - c.spv | tr -d ' \n'"),
              testing::HasSubstr(R"({"id":0,"type":"uint32","value":"0x40","fixed":true})"));
}

TEST_F(Cli, RefusesToPatchAFixedConstant) {
  output_of("--patchable -o baked.dxil c.spv");
  const ProgramResult result = run("--spec 0=64 -o variant.dxil baked.dxil");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.error, testing::HasSubstr("baked.dxil: specialization constant 0 shapes the shader"));
  EXPECT_EQ(snapshot().count("variant.dxil"), 0U);
}

TEST_F(Cli, RefusesToTranslateAndPatchAtOnce) {
  output_of("--patchable -o v.dxil v.spv");
  EXPECT_THAT(run("v.dxil f.spv").error, testing::HasSubstr("cannot both translate and patch"));
  EXPECT_THAT(run("--fast-math v.dxil").error, testing::HasSubstr("--fast-math cannot apply"));
}

}  // namespace
}  // namespace dovetail::test
