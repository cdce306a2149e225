// Baking a pipeline, and setting its specialization constants afterwards.
#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/api.h"
#include "tests/support/system.h"

namespace dovetail::test {
namespace {

using Containers = std::vector<std::string>;

// Eight bytes for each constant, as a caller may give them.
class ConstantValues {
 public:
  ConstantValues(
      std::initializer_list<std::pair<uint32_t, uint64_t>> values = {}) {  // NOLINT(google-explicit-constructor)
    for (const auto& [id, value] : values) {
      entries_.push_back({id, static_cast<uint32_t>(data_.size() * 8), 8});
      data_.push_back(value);
    }
  }

  dovetail_specialization get() const {
    return {static_cast<uint32_t>(entries_.size()), entries_.data(), data_.size() * 8, data_.data()};
  }

 private:
  std::vector<dovetail_specialization_entry> entries_;
  std::vector<uint64_t> data_;
};

Containers bake(Request request, const ConstantValues& values = {}) {
  const dovetail_specialization specialization = values.get();
  for (dovetail_stage_desc& stage : request.stages) stage.specialization = &specialization;
  request.desc.options.patchable = 1;
  const Pipeline pipeline = request.create();
  Containers containers;
  for (const dovetail_shader& shader : std::span(pipeline->shaders, pipeline->shader_count))
    containers.push_back(text_of(shader.code, shader.size));
  return containers;
}

struct Patched {
  Patched(const Containers& baked, const ConstantValues& values) : variants(baked) {
    const dovetail_specialization specialization = values.get();
    std::vector<dovetail_patch_stage> stages;
    for (size_t i = 0; i < baked.size(); ++i)
      stages.push_back({baked[i].data(), baked[i].size(), &specialization, variants[i].data()});
    dovetail_patch(stages.data(), static_cast<uint32_t>(stages.size()), &error);
  }

  Containers variants;
  dovetail_error error{};
};

// Such as "3=0x40" or "3=0x40 fixed".
Lines listed_constants(const std::string& container) {
  std::array<dovetail_baked_constant, 16> constants{};
  auto count = static_cast<uint32_t>(constants.size());
  EXPECT_EQ(dovetail_list_baked_constants(container.data(), container.size(), constants.data(), &count, nullptr),
            DOVETAIL_OK);
  Lines lines;
  for (const dovetail_baked_constant& constant : std::span(constants).first(count)) {
    std::ostringstream line;
    line << constant.id << "=0x" << std::hex << constant.value << (constant.fixed != 0 ? " fixed" : "");
    lines.push_back(line.str());
  }
  return lines;
}

std::span<const uint8_t> as_container(const std::string& bytes) {
  return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

const Spirv& every_type() {
  static const Spirv kModule = compile_glsl(ir::Stage::Compute, R"(#version 460
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(constant_id = 0) const bool b = true;
      layout(constant_id = 1) const int8_t i8 = int8_t(-1);
      layout(constant_id = 2) const uint16_t u16 = 2us;
      layout(constant_id = 3) const int i = -3;
      layout(constant_id = 4) const float f = 4;
      layout(constant_id = 5) const float16_t h = 5.0hf;
      layout(constant_id = 6) const int64_t i64 = 6;
      layout(constant_id = 7) const double d = 7;
      layout(binding = 0) buffer Out { double od; int64_t ol; int oi[4]; float of[2]; };
      layout(binding = 1) uniform In { vec4 rows[2]; };
      void main() {
        od = d; ol = i64; oi[0] = int(b) + int(i8) + int(u16); oi[1] /= i;
        of[0] = log2(f) + asin(f) + float(h); of[1] = rows[i].x;
      })");
  return kModule;
}

const Spirv& shaped() {
  static const Spirv kModule = compile_glsl(ir::Stage::Compute, R"(
      layout(local_size_x_id = 0) in;
      layout(constant_id = 1) const int rows = 2;
      layout(constant_id = 2) const int columns = 3;
      layout(constant_id = 3) const int step = 4;
      layout(binding = 0) buffer Out { int result; };
      shared int tile[rows * columns];
      void main() { tile[gl_LocalInvocationIndex] = step * rows; barrier(); result = tile[result]; })");
  return kModule;
}

// Divisors of zero, rows past the end and infinite logarithms are among them, which the validator refuses as literals.
TEST(Patch, GivesTheSameValidBytesAsBakingWithThoseValues) {
  const Containers baked = bake(Request({every_type()}));
  for (const uint64_t bits : {0x0ULL, 0x1ULL, 0x80ULL, 0x8000ULL, 0x7f800000ULL, 0x7fffffffULL, 0x80000000ULL,
                              0xffffffffULL, 0x100000000ULL, 0x7ff4000000000001ULL, 1ULL << 63, ~0ULL}) {
    const ConstantValues values = {{0, bits}, {1, bits}, {2, bits}, {3, bits},
                                   {4, bits}, {5, bits}, {6, bits}, {7, bits}};
    const Containers variant = Patched(baked, values).variants;
    EXPECT_TRUE(variant == bake(Request({every_type()}), values)) << std::hex << bits;
    EXPECT_EQ(container_problems(as_container(variant[0])), "") << std::hex << bits;
  }
}

TEST(Patch, WritesTheValueThatLlvmReads) {
  const Containers baked = bake(Request({every_type()}));
  const std::string code =
      disassemble_dxil(as_container(Patched(baked, {{3, 0x80000000}, {6, 0x7fffffff'fffffffb}}).variants[0]));
  EXPECT_THAT(code, testing::AllOf(testing::HasSubstr("add i32 -2147483648, 0"), testing::HasSubstr("add i32 -5, 0"),
                                   testing::HasSubstr("add i32 2147483647, 0")));
}

TEST(Patch, KeepsTheValuesThatAreNotGiven) {
  const Containers once = Patched(bake(Request({every_type()})), {{3, 9}, {99, 1}}).variants;
  EXPECT_THAT(listed_constants(Patched(once, {{0, 0}}).variants[0]),
              testing::UnorderedElementsAre("0=0x0", "1=0xff", "2=0x2", "3=0x9", "4=0x40800000", "5=0x4500", "6=0x6",
                                            "7=0x401c000000000000"));
}

TEST(Patch, TakesAWholePipelineWithItsAddedStage) {
  Request request;
  request.desc.state.point_polygon_mode = 1;
  const Containers baked = bake(request);
  ASSERT_EQ(baked.size(), 3U);
  const ConstantValues values = {{3, 0xc0200000}};
  const Containers variant = Patched(baked, values).variants;
  EXPECT_TRUE(variant != baked && variant == bake(request, values));
}

TEST(Patch, ReachesFunctionsThatStayOutOfLine) {
  const Spirv module = compile_glsl(ir::Stage::Compute, R"(
      layout(constant_id = 0) const uint k = 1;
      const uint twice = k * 2;
      layout(binding = 0) buffer Out { uint a[]; };
      uint walk(uint x) { for (uint i = 0; i < x; ++i) if (a[i] == twice) x += k; return x; }
      void main() { a[0] = walk(a[1]) + k; a[1] = walk(a[2]); })");
  Request request({module});
  request.desc.options.keep_functions = request.desc.options.verify_ir = 1;
  const std::string code = disassemble_dxil(as_container(Patched(bake(request), {{0, 777}}).variants[0]));
  EXPECT_THAT(code, testing::ContainsRegex("add i32 777, 0.*define internal.*add i32 777, 0"));
}

TEST(Patch, ReachesTheDebugModuleToo) {
  Request request({every_type()});
  request.desc.options.debug_info = 1;
  EXPECT_TRUE(Patched(bake(request), {{3, 12}}).variants == bake(request, {{3, 12}}));
}

TEST(Patch, ServesFromTheCacheOfStages) {
  const Cache cache = create(dovetail_cache_desc{});
  Request request({shaped()});
  request.desc.cache = cache.get();
  const Containers first = bake(request);
  request.desc.options.report = 1;
  EXPECT_TRUE(bake(request) == first);
  EXPECT_EQ(statistics_of(cache).stage_hits, 1U);
}

TEST(Patch, FixesWhatShapesTheShader) {
  EXPECT_THAT(listed_constants(bake(Request({shaped()}), {{0, 6}})[0]),
              testing::IsSupersetOf({"0=0x6 fixed", "1=0x2 fixed", "2=0x3 fixed", "3=0x4"}));
}

TEST(Patch, MakesATableOfAnArrayThatAScopeHasFixed) {
  const Spirv module = assemble(R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %k SpecId 0
      OpDecorate %Out BufferBlock
      OpMemberDecorate %Out 0 Offset 0
      OpDecorate %out DescriptorSet 0
      OpDecorate %out Binding 0
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %0 = OpConstant %uint 0
      %2 = OpConstant %uint 2
      %k = OpSpecConstant %uint 1
      %Pair = OpTypeArray %uint %2
      %pair = OpSpecConstantComposite %Pair %k %2
      %scope = OpSpecConstantOp %uint CompositeExtract %pair 1
      %Out = OpTypeStruct %uint
      %pOut = OpTypePointer Uniform %Out
      %pWord = OpTypePointer Uniform %uint
      %pPair = OpTypePointer Function %Pair
      %pLocal = OpTypePointer Function %uint
      %out = OpVariable %pOut Uniform
      %main = OpFunction %void None %fn
      %l0 = OpLabel
      OpControlBarrier %scope %2 %0
      %call = OpFunctionCall %void %look_up
      OpReturn
      OpFunctionEnd
      %look_up = OpFunction %void None %fn
      %l1 = OpLabel
      %table = OpVariable %pPair Function %pair
      %word = OpAccessChain %pWord %out %0
      %index = OpLoad %uint %word
      %element = OpAccessChain %pLocal %table %index
      %value = OpLoad %uint %element
      OpStore %word %value
      OpReturn
      OpFunctionEnd)");
  Request request({module});
  request.desc.options.verify_ir = 1;
  const std::string baked = bake(request, {{0, 77}})[0];
  EXPECT_THAT(listed_constants(baked), testing::ElementsAre("0=0x4d fixed"));
  EXPECT_THAT(disassemble_dxil(as_container(baked)), testing::HasSubstr("[i32 77, i32 2]"));
}

TEST(Patch, SaysInANoticeWhatIsFixed) {
  Request request({shaped()});
  request.desc.options.patchable = 1;
  const Pipeline pipeline = request.create();
  EXPECT_THAT(Lines(pipeline->notices, pipeline->notices + pipeline->notice_count),
              testing::ElementsAre("the compute shader is shaped by these specialization constants, which cannot be "
                                   "patched: 0, 1, 2"));
}

TEST(Patch, AcceptsAFixedConstantsOwnValue) {
  EXPECT_EQ(Patched(bake(Request({shaped()})), {{1, 2}, {3, 5}}).error.kind, DOVETAIL_OK);
}

TEST(Patch, RefusesAnotherValueAndLeavesNoContainer) {
  const Patched patched({bake(Request({every_type()}))[0], bake(Request({shaped()}))[0]}, {{2, 4}});
  EXPECT_EQ(patched.error.kind, DOVETAIL_ERROR_INVALID);
  EXPECT_THAT(patched.error.message, testing::HasSubstr("specialization constant 2 shapes the shader"));
  for (const std::string& variant : patched.variants) EXPECT_EQ(variant, std::string(variant.size(), '\0'));
}

TEST(Patch, RefusesAnOrdinaryContainer) {
  const Pipeline pipeline = Request().create();
  const Patched patched({text_of(pipeline->shaders[0].code, pipeline->shaders[0].size)}, {});
  EXPECT_THAT(patched.error.message, testing::HasSubstr("not made patchable"));
}

TEST(Patch, RefusesAnyChangedByteAndAnyCut) {
  const std::string baked = bake(Request({shaped()}))[0];
  for (size_t at = 0; at < baked.size(); ++at) {
    std::string damaged = baked;
    damaged[at] ^= 0x10;
    ASSERT_NE(Patched({damaged}, {{3, 1}}).error.kind, DOVETAIL_OK) << at;
    ASSERT_NE(Patched({baked.substr(0, at)}, {}).error.kind, DOVETAIL_OK) << at;
  }
}

TEST(Patch, RefusesANewerFormatByName) {
  std::string baked = bake(Request({shaped()}))[0];
  baked[baked.rfind("DTPC") + 4] = 2;
  const Patched patched({baked}, {});
  EXPECT_EQ(patched.error.kind, DOVETAIL_ERROR_UNSUPPORTED);
  EXPECT_THAT(patched.error.message, testing::HasSubstr("format 2"));
}

TEST(Patch, RefusesToWriteOverItsInput) {
  std::string baked = bake(Request({shaped()}))[0];
  const dovetail_patch_stage stage{baked.data(), baked.size(), nullptr, baked.data()};
  EXPECT_EQ(dovetail_patch(&stage, 1, nullptr), DOVETAIL_ERROR_INVALID);
  EXPECT_THAT(baked, testing::StartsWith("DXBC"));
}

// Games have shipped such files: never make these again. tests/stored/README.md says where they came from.
TEST(Patch, OpensFormat1) {
  const std::string folder = DOVETAIL_SOURCE_DIR "/tests/stored/";
  const std::string baked = read_file(folder + "baked-1.dxil");
  EXPECT_THAT(listed_constants(baked),
              testing::UnorderedElementsAre("0=0x8 fixed", "1=0x1", "2=0x3", "3=0x4010000000000000"));
  EXPECT_TRUE(Patched({baked}, {{1, 0}, {2, 0xfffffffb}, {3, 0xbfd5555555555555}}).variants[0] ==
              read_file(folder + "patched-1.dxil"));
}

}  // namespace
}  // namespace dovetail::test
