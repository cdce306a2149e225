// spirv2dxil's options and reports.
#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "tests/cli/fixture.h"
#include "tests/support/dxil.h"

namespace dovetail::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST_F(Cli, GivesTheSameBytesHoweverThePipelineIsSpelt) {
  const ProgramResult first = run("-o v.dxil v.spv -o f.dxil f.spv");
  EXPECT_EQ(first.out + first.error, "");
  const std::string expected = read("v.dxil");
  EXPECT_EQ(container_problems({reinterpret_cast<const uint8_t*>(expected.data()), expected.size()}), "");
  write("v.spvasm", "; Version: 1.3\n" + disassemble(words_of(inputs().at("v.spv"))));
  for (const char* arguments :
       {"f.spv -o - v.spv", "-s vertex -e main -o - v.spv -s fragment f.spv",
        "--stage=vertex --entry main --output=- v.spv --stage fragment f.spv", "-svertex -emain --out - v.spv f.spv",
        "-o - v.spv c.spv f.spv c.spv", "-o - - f.spv < v.spv", "--validate-spirv -o /dev/stdout v.spvasm f.spv",
        "-d -o - v.spv -o /dev/null f.spv", "-o - v.spv f.spv -s fragment -e main"}) {
    EXPECT_TRUE(output_of(arguments) == expected) << arguments;
  }
  EXPECT_EQ(output_of("-m 7 -x 7 -o - c.spv"), output_of("--shadermodel 6.7 --validatorver=7 v.spv -o - c.spv"));
}

TEST_F(Cli, PassesEachOptionOn) {
  std::map<std::string, std::string> seen;
  for (const char* option :
       {"", "-x 7", "--bindless", "--apart", "--zero-based-ids", "--native-draw-bases", "--flip-y 1",
        "--flip-y dynamic", "--flip-z 0xffff", "--depth-range minus-one-to-one", "--rasterizer-discard", "--depth-only",
        "--sample-shading", "--color-mask 0=rg", "--vertex-format 1=VK_FORMAT_r8g8_sscaled",
        "--vertex-format 1=R8G8_SSCALED@1", "--vertex-format 1=R16G16_SNORM --unaligned-vertices",
        "--view-mask 3 --view-index-from-runtime-data"}) {
    const auto [known, added] = seen.emplace(output_of(option + std::string(" -o - v.spv -o - f.spv")), option);
    EXPECT_TRUE(added) << option << " gives the same as " << known->second;
  }
}

TEST_F(Cli, NamesTheFaultAndChangesNoFile) {
  const std::string& vertex = inputs().at("v.spv");
  write("empty.spv", "");
  write("cut.spv", vertex.substr(0, vertex.size() / 8 * 4));
  write("odd.spv", vertex.substr(0, vertex.size() - 1));
  write("glsl.spv", "#version 460\nvoid main() { }\n\n\n\n");
  write("dxil.spv", output_of("-o - v.spv"));
  write("typo.spvasm", "OpCapability Shader\n  OpMemoryMuddle");
  write("kernel.spvasm", std::string("OpCapability Kernel") + kSeveralEntryPoints);
  write("lax.spvasm", std::string(kSeveralEntryPoints)
                          .insert(std::string(kSeveralEntryPoints).find("%type ="),
                                  "%int = OpTypeInt 32 0 %again = OpTypeInt 32 0 "));
  write("broken.json", "{\n\"bindings\": [}");
  write("typo.json", R"({"bindings": [{"binding": 0}, {"binding": 1, "regster": 2}]})");
  write("negative.json", R"({"bindings": [{"binding": -1}]})");
  write("short.json", R"({"bindings": [{"binding": 0}]})");
  write("sampler.json", R"({"bindings": [{"binding": 9, "type": "sampler", "static_sampler": {"filter": 999}}]})");
  write("flags.json", R"({"root_flags": 129})");
  write("bare.json", R"({"bindings": []})");
  write("empty.json", "{}");
  write("old.dxil", "old");
  shell("ln -s loop loop");

  const std::vector<std::tuple<const char*, int, const char*>> cases = {
      {"missing.spv", 1, "missing.spv: cannot read: No such file"},
      {".", 1, ".: cannot read: Is a directory"},
      {"/dev/zero", 1, "over the limit of 64 MB"},
      {"empty.spv", 1, "empty"},
      {"cut.spv", 1, "cut.spv: "},
      {"odd.spv", 1, "odd.spv: "},
      {"glsl.spv", 1, "GLSL"},
      {"dxil.spv", 1, "DXIL"},
      {"typo.spvasm", 1, "typo.spvasm:2:3: "},
      {"-e first kernel.spvasm", 1, "\n    OpCapability Kernel\n"},
      {"--validate-spirv -e first lax.spvasm", 1, "lax.spvasm: the SPIR-V validator refuses it"},
      {"-s vertex f.spv", 1, "f.spv: the module has no vertex entry point; choose from 'main' (fragment)"},
      {"-e other f.spv", 1, "no entry point called 'other'"},
      {"two.spvasm", 1, "choose from 'first' (compute), 'second' (compute)"},
      {"f.spv clash.spv", 1, "f.spv and clash.spv are both fragment shaders"},
      {"clash.spv", 1, "location 0"},
      {"-m 0 --bindless f.spv", 1, "6.6"},
      {"-o no/such/folder f.spv", 1, "no/such/folder: cannot write: No such file"},
      {"-o . f.spv", 1, "cannot write: Is a directory"},
      {"-o loop f.spv", 1, "loop: cannot write: Too many levels"},
      {"-o /dev/full f.spv", 1, "/dev/full: cannot write: No space"},
      {"--layout broken.json", 1, "broken.json: parse error at line 2"},
      {"--layout typo.json", 1, "typo.json: bindings[1]: unknown field 'regster'"},
      {"--layout negative.json", 1, "bindings[0]: binding: expected a whole number"},
      {"--layout short.json f.spv", 1, "is not in the layout"},
      {"--layout sampler.json", 1, "sampler.json: set 0, binding 9 of the layout has a static sampler whose"},
      {"--layout flags.json", 1, "`root_flags` has 0x80"},
      {"--layout bare.json f.spv", 1, "error: v.spv: the vertex shader uses set 0, binding 0 as a CBV"},
      {"--frobnicate", 2, "--frobnicate"},
      {"-s pixel f.spv", 2, "--stage 'pixel': expected vertex"},
      {"-m six", 2, "expected a number"},
      {"-m", 2, "--shadermodel"},
      {"-o late.dxil", 2, "-o applies to the next file: put it before v.spv"},
      {"-e other", 2, "apply to the next file"},
      {"-s fragment", 2, "apply to the next file"},
      {"--graph ./new.json", 2, "named for two outputs"},
      {"--layout empty.json --graph ./empty.json", 2, "both an input and an output"},
      {"--cache ./new.json", 2, "both the cache and an output"},
      {"--graph f.spv", 2, "f.spv: it holds SPIR-V"},
      {"--flatten some", 2, "or all"},
      {"-o ./old.dxil f.spv", 2, "named for two outputs"},
      {"-o ./f.spv f.spv", 2, "both an input and an output"},
      {"--vertex-format 0=RGB", 2, "R8G8_SSCALED"},
      {"--vertex-format 0=R8_UINT@", 2, "after @"},
      {"--binding-tier 2 --bindless", 1, "binding tier 3"},
      {"--spec 2=1.5 c.spv", 2, "32-bit signed integer"},
      {"--spec 0=-1 c.spv", 2, "32-bit unsigned integer"},
      {"--spec 4=65520 c.spv", 2, "16-bit float"},
      {"--spec 3=yes c.spv", 2, "true or false"},
      {"--root-signature root c.spv", 2, "takes one pipeline"},
      {"--batch list", 2, "go on the lines"},
  };
  const auto before = snapshot();
  for (const auto& [arguments, status, message] : cases) {
    const ProgramResult result = run(std::string("--reflect new.json -o old.dxil v.spv ") + arguments);
    EXPECT_EQ(result.status, status) << arguments;
    EXPECT_THAT(result.error, HasSubstr(message)) << arguments;
    EXPECT_TRUE(snapshot() == before) << arguments;
  }
  EXPECT_EQ(run("").status, 2);
  EXPECT_EQ(shell("ulimit -f 1; spirv2dxil -o old.dxil v.spv || spirv2dxil -o new.dxil v.spv").status, 1);
  EXPECT_TRUE(snapshot() == before);
}

TEST_F(Cli, ReadsSpecializationsExactly) {
  const std::string defaults = output_of("-o - c.spv");
  const std::vector<std::pair<const char*, const char*>> same = {
      {"1=0.1", "1=0x3dcccccd"}, {"1=-inf", "1=0xff800000"}, {"2=-2147483648", "2=0x80000000"}, {"3=true", "3=1"},
      {"4=65504", "4=0x7bff"},   {"4=-6e-8", "4=0x8001"},    {"4=1.99999", "4=0x4000"},         {"5=0x1.8p0", "5=1.5"}};
  for (const auto& [left, right] : same) {
    const std::string code = output_of(std::string("-o - c.spv --spec ") + left);
    EXPECT_TRUE(code == output_of(std::string("-o - c.spv --spec ") + right) && code != defaults) << left;
  }
  EXPECT_THAT(output_of("--spec 0=48 --reflect - c.spv | tr -d ' \n'"), HasSubstr(R"("workgroup_size":[48,1,1])"));
  EXPECT_THAT(run("--spec 9=1 c.spv").error, HasSubstr("warning: --spec 9"));
}

TEST_F(Cli, ResolvesImportsFromALibraryAndBlamesItsOwnFaults) {
  const std::string head = R"(
    OpCapability Shader
    OpCapability Linkage
    OpMemoryModel Logical GLSL450
  )";
  const std::string types = " %void = OpTypeVoid %type = OpTypeFunction %void %f = OpFunction %void None %type ";
  const std::string exports = head + R"(OpDecorate %f LinkageAttributes "work" Export)" + types + "%1 = OpLabel ";
  write("lib.spvasm", exports + "OpReturn OpFunctionEnd");
  write("bad.spvasm", exports + "%x = OpFNegate %void %type OpReturn OpFunctionEnd");
  write("user.spvasm", head + R"(
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %f LinkageAttributes "work" Import)" +
                           types + R"(OpFunctionEnd
    %main = OpFunction %void None %type
    %1 = OpLabel
    %2 = OpFunctionCall %void %f
    OpReturn
    OpFunctionEnd)");
  output_of("--validate-spirv --cache cache --library lib.spvasm user.spvasm");
  EXPECT_THAT(run("--cache cache user.spvasm").error, AllOf(HasSubstr("error: user.spvasm"), HasSubstr("work")));
  EXPECT_THAT(run("--cache cache --library bad.spvasm user.spvasm").error,
              AllOf(HasSubstr("error: bad.spvasm: word"), HasSubstr("OpFNegate")));
}

TEST_F(Cli, ReportsCapturedOutputsAndAnAddedStage) {
  write("xfb.spv", glsl(ir::Stage::Vertex, R"(
    layout(location = 0, xfb_buffer = 1, xfb_offset = 8, xfb_stride = 16) out vec2 captured;
    void main() { captured = vec2(gl_VertexIndex); gl_Position = vec4(1); })"));
  for (const char* from_cache : {"no", "yes"}) {
    EXPECT_THAT(
        output_of("--cache cache --reflect - xfb.spv | tr -d ' \n'"),
        AllOf(
            HasSubstr(R"("semantic_name":null,"semantic_index":0,"first_component":0,"component_count":2,"buffer":1)"),
            HasSubstr(R"("stream_strides":[0,16,0,0])"), HasSubstr(R"("root_signature":{"flags":64,)")))
        << from_cache;
  }
  EXPECT_THAT(run("--point-polygon-mode v.spv -o f.dxil f.spv").error, HasSubstr("--added-stage"));
  EXPECT_THAT(output_of("--point-polygon-mode --added-stage - v.spv -o f.dxil f.spv"), testing::StartsWith("DXBC"));
}

TEST_F(Cli, ReflectsALayout) {
  write("layout.json",
        "\xef\xbb\xbf// Saved on Windows.\r\n"
        R"({"bindings": [
    {"binding": 0, "type": "uniform-buffer", "space": 4, "register": 5, "root_descriptor": true},
    {"binding": 1, "type": "combined-image-sampler", "stages": ["fragment"], "static_sampler": {"filter": 0}}],
    "runtime_data": {"space": 8}})");
  const std::string json =
      output_of("--layout layout.json --root-signature root --reflect - v.spv f.spv | tr -d ' \n'");
  EXPECT_THAT(json,
              AllOf(HasSubstr(R"("class":"cbv","count":1,"space":4,"register":5,"stages":["vertex"],"name":"camera")"),
                    HasSubstr(R"("placement":"static-sampler")"), HasSubstr(R"("space":8,"register":0)"),
                    HasSubstr(R"("runtime_data":["first_vertex"])"), HasSubstr(R"("location":1,"dxgi_format":16)"),
                    HasSubstr(R"("uses_layout_root_signature":true)")));
  EXPECT_THAT(read("root"), AllOf(testing::StartsWith("DXBC"), HasSubstr("RTS0")));
}

TEST_F(Cli, ExplainsAndKeepsNamesAsText) {
  EXPECT_THAT(output_of("--explain v.spv f.spv"),
              AllOf(HasSubstr("vertex -> fragment: "), testing::ContainsRegex("surplus +location 1.xyz +dropped")));
  write("big.spv", glsl(ir::Stage::Vertex, R"(
    layout(location = 0) out uint u; layout(location = 1) out int i;
    void main() { u = ~0u; i = -1; gl_Position = vec4(1); })"));
  write("sum.spv", glsl(ir::Stage::Fragment, R"(
    layout(location = 0) flat in uint u; layout(location = 1) flat in int i; layout(location = 0) out uint sum;
    void main() { sum = u + i; })"));
  EXPECT_THAT(output_of("--explain big.spv sum.spv"),
              AllOf(HasSubstr("always 4294967295\n"), HasSubstr("always -1\n")));
  std::string odd = inputs().at("v.spv");
  odd.replace(odd.find("surplus"), 7, "<\"&\x1b\xff\n\\");
  odd.replace(odd.find("camera"), 6, "c\"\xff\n\\a");
  write("odd.spv", odd);
  EXPECT_THAT(output_of("--explain odd.spv f.spv"), HasSubstr(R"(<"&\x1b\xff\x0a\)"));
  EXPECT_THAT(output_of("--graph - odd.spv f.spv"), HasSubstr(R"(>&#60;&#34;&#38;\\x1b\\xff\\x0a\\</td>)"));
  EXPECT_THAT(output_of("--reflect - odd.spv f.spv"), HasSubstr("\"c\\\"\xef\xbf\xbd\\n\\\\a\""));
}

TEST_F(Cli, ExplainsWhatAStageNeeds) {
  const auto sample = [&](const std::string& name, ir::Stage stage) {
    std::string file = std::filesystem::path(name).filename().string() + ".spv";
    write(file, glsl(stage, read_file(DOVETAIL_SOURCE_DIR "/samples/" + name)));
    return " " + file;
  };
  const std::string files = sample("grass/grass.task", ir::Stage::Task) + sample("grass/grass.mesh", ir::Stage::Mesh) +
                            sample("shadows/shadows.comp", ir::Stage::Compute) +
                            sample("particles/particles.comp", ir::Stage::Compute);
  const std::string overlay = " --bindless" + sample("overlay/overlay.frag", ir::Stage::Fragment);
  for (const std::string option : {"--explain", "--graph -"}) {
    EXPECT_THAT(output_of(option + files),
                AllOf(HasSubstr("distance"), HasSubstr("gl_Position"), HasSubstr("buffer addresses"),
                      HasSubstr("needs shader model 6.5, raytracing-tier-1.1"),
                      HasSubstr("('scene'): an acceleration structure, for ray queries")));
    EXPECT_THAT(output_of(option + overlay),
                AllOf(HasSubstr("('canvas'): a rasteriser-ordered view"), HasSubstr("('canvas'): bindless")));
  }
  EXPECT_THAT(output_of("--explain" + files), HasSubstr("== shadows.comp.spv\ncompute: "));
}

TEST_F(Cli, WritesAHeaderThatCompilesToTheSameBytes) {
  write("print.c",
        "#include <stdio.h>\n#include \"3d sky.h\"\nint main(void) { return !fwrite(dxil_3d_sky_fragment, sizeof "
        "dxil_3d_sky_fragment, 1, stdout); }\n");
  const ProgramResult result =
      shell("spirv2dxil --header '3d sky.h' v.spv -o f.dxil f.spv c.spv && " DOVETAIL_C_COMPILER
            " -std=c99 print.c -o print && ./print");
  ASSERT_EQ(result.status, 0) << result.error;
  EXPECT_EQ(result.out, read("f.dxil"));
}

TEST_F(Cli, ValidatesOrSaysWhyItCannot) {
  const ProgramResult missing = shell("DXIL_LIBRARY=./none.so spirv2dxil -v -o f.dxil f.spv");
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.error, HasSubstr("cannot load Microsoft's validator (./none.so"));
  EXPECT_FALSE(snapshot().contains("f.dxil"));
  if (has_validator()) output_of("-v v.spv f.spv c.spv");
}

TEST_F(Cli, RunsOnASmallStack) {
  EXPECT_EQ(shell("ulimit -s 256; spirv2dxil -d --explain --graph g --reflect r --header h --cache c v.spv f.spv c.spv")
                .status,
            0);
}

TEST_F(Cli, HasEveryOptionInItsManuals) {
  EXPECT_THAT(output_of("--version"), testing::MatchesRegex("spirv2dxil .* [0-9.]+\n"));
  const ProgramResult missing = shell("docs='" DOVETAIL_SOURCE_DIR R"(/docs'
    options=$(spirv2dxil --help | grep -oE -- '--[a-z-]+') && test $(wc -w <<< "$options") -gt 40 || exit
    for option in $options; do
      grep -q -- "\`$option[ \`]" "$docs/cli.md" && grep -qF -- "${option//-/\\-}" "$docs/spirv2dxil.1" || echo $option
    done)");
  EXPECT_EQ(missing.status, 0);
  EXPECT_EQ(missing.out, "");
}

TEST_F(Cli, TheEmbeddingGuidesExampleRuns) {
  const ProgramResult result = shell("'" DOVETAIL_EMBEDDING_EXAMPLE "' v.spv f.spv");
  EXPECT_EQ(result.status, 0) << result.error;
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("TEXCOORD1: DXGI format 36\n"), HasSubstr("image: root parameter 2, offset 1\n")));
}

}  // namespace
}  // namespace dovetail::test
