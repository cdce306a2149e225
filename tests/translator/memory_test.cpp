// Which accesses the translator combines or defers, and which it must leave.
#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "ir/limits.h"
#include "tests/support/translated.h"

namespace dovetail::test {
namespace {

struct Combining {
  const char* name;
  const char* body;
  size_t loads;
  size_t stores;
};

class LoadCombining : public testing::TestWithParam<Combining> {};

TEST_P(LoadCombining, LeavesTheseAccesses) {
  const ir::Shader shader = translated(compute_glsl(std::string("void main() {") + GetParam().body + "}"));
  EXPECT_EQ(count_live(shader, ir::Op::LoadBuffer), GetParam().loads) << live_text(shader);
  EXPECT_EQ(count_live(shader, ir::Op::StoreBuffer), GetParam().stores) << live_text(shader);
}

INSTANTIATE_TEST_SUITE_P(
    Translator, LoadCombining,
    testing::Values(
        Combining{"Equal", "b[0] = a[i] * a[i];", 1, 1},
        Combining{"Dominating", "uint x = a[i]; if (x > 1) x += a[i] * j; b[0] = x;", 1, 1},
        Combining{"Neighbours", "b[0] = a[4 * i] * a[4 * i + 1] * a[4 * i + 2] * a[4 * i + 3];", 1, 1},
        Combining{"NeighboursOfAPositiveIndex", "uint k = i >> 2; b[0] = a[k] * a[k + 1] * a[k + 2];", 1, 1},
        Combining{"NeighbouringStores",
                  "uint k = i >> 2; b[k] = 1; b[k + 1] = 2; b[k + 2] = 3; b[k + 3] = 4; b[k + 4] = 5;", 0, 2},
        Combining{"NotWhereTheFirstMayBeBeforeTheStart", "b[0] = a[i] * a[i + 1];", 2, 1},
        Combining{"NotBelowAPositiveIndex", "uint k = i >> 2; b[0] = a[k - 1] * a[k];", 2, 1},
        Combining{"NotAcrossAnAlignedIndex", "b[0] = a[2 * i + 1] * a[2 * i + 2];", 2, 1},
        Combining{"NotAcrossTheStart", "uint k = ~0u; b[0] = a[k] * a[k + 1];", 2, 1},
        Combining{"NoStoresAcrossTheStart", "uint k = ~0u; b[k] = 1; b[k + 1] = 2; a[i] = 1; a[i + 1] = 2;", 0, 4},
        Combining{"NotForwardedFromAStoreThatMayMiss", "a[i] = j; b[0] = a[i];", 1, 2},
        Combining{"PastADisjointStore", "uint k = i >> 2, x = a[k]; a[k + 8] = 1; b[0] = x * a[k];", 1, 2},
        Combining{"NotPastAnotherIndex", "uint x = a[i]; a[j] = 1; b[0] = x * a[i];", 2, 2},
        Combining{"NotPastAnotherBinding", "uint x = a[i]; b[i + 8] = 1; b[0] = x * a[i];", 2, 2},
        Combining{"NotPastASideBranch", "uint x = a[i]; if (j > 0) a[j] = 1; b[0] = x * a[i];", 2, 2},
        Combining{"NotPastAnImageStore", "uint x = a[i]; imageStore(image, ivec2(0), uvec4(1)); b[0] = x * a[i];", 2,
                  1},
        Combining{"NotPastAnAtomic", "uint x = a[i]; atomicAdd(s[0], 1); b[0] = x * a[i];", 2, 1},
        Combining{"NotPastABarrier", "uint x = a[i]; barrier(); b[0] = x * a[i];", 2, 1},
        Combining{"NotOverABackEdge", "uint x = a[i]; for (uint k = 0; k < j; ++k) b[k] = x * a[i];", 2, 1},
        Combining{"NotWidenedOutOfABranch", "uint x = a[0]; if (j > 0) x *= a[1]; b[0] = x;", 2, 1},
        Combining{"NotCoherent", "b[0] = c[i] * c[i];", 2, 1},
        Combining{"NoStoreMovesPastALoad", "a[0] = 1; uint x = b[j]; a[1] = x;", 1, 2}),
    [](const auto& test) { return test.param.name; });

TEST(BufferAccesses, NoStoreMovesPastADemote) {
  const ir::Shader shader = translated(compile_glsl(ir::Stage::Fragment, R"(
    #extension GL_EXT_demote_to_helper_invocation : require
    layout(binding = 0) buffer A { uint a[]; };
    void main() { a[0] = 1; demote; a[1] = 2; })"));
  EXPECT_EQ(count_live(shader, ir::Op::StoreBuffer), 2);
}

std::vector<uint8_t> flags_of_each(const ir::Shader& shader, ir::Op op) {
  std::vector<uint8_t> flags;
  for (const ir::Inst& inst : shader.entry().code) {
    if (inst.op == op) flags.push_back(inst.flags & (ir::kVolatile | ir::kCoherent));
  }
  return flags;
}

TEST(BufferAccesses, CoherentIsNotVolatile) {
  const ir::Shader shader = translated(compute_glsl("void main() { a[0] = c[0]; }"));
  EXPECT_THAT(flags_of_each(shader, ir::Op::LoadBuffer), testing::ElementsAre(ir::kCoherent));
}

TEST(BufferAccesses, NotOptimisingIsNotVolatile) {
  const ir::Shader shader = translated(compute_glsl("void main() { b[0] = a[0] + a[1]; }"), {.optimise = false});
  EXPECT_THAT(flags_of_each(shader, ir::Op::LoadBuffer), testing::ElementsAre(0, 0));
}

TEST(BufferAccesses, VolatileReachesEveryKindOfAccess) {
  const ir::Shader shader = translated(compute_glsl(R"(
    layout(binding = 5) volatile buffer V { uint v; };
    layout(binding = 6, r32ui) volatile uniform uimage2D seen;
    void main() { imageStore(seen, ivec2(0), imageLoad(seen, ivec2(1)) + v); v = 1; })"));
  for (const ir::Op op : {ir::Op::LoadBuffer, ir::Op::StoreBuffer, ir::Op::LoadTexel, ir::Op::StoreTexel}) {
    EXPECT_NE(flags_of_each(shader, op).at(0) & ir::kVolatile, 0) << ir::info(op).name;
  }
}

TEST(LargeValues, AreFilledAndCopiedByLoops) {
  const ir::Shader shader = translated(compute_glsl(R"(
    #extension GL_EXT_null_initializer : require
    void main() { uint x[50000] = {}; x[i] = 1; uint y[50000] = x; y[j] = 2; b[0] = x[j] + y[i]; })"));
  EXPECT_LT(shader.entry().size(), 200);
  EXPECT_EQ(count_live(shader, ir::Op::Loop), 2) << live_text(shader);
}

TEST(Loops, CarryOnlyWhatTheirOwnCalleesStore) {
  const ir::Shader shader = translated(compute_glsl(R"(
    uint x, y, z;
    void set_x() { x += a[x]; }
    void set_others() { y = 1; z = 2; }
    void main() { set_others(); while (x < i) set_x(); b[0] = x + y + z; })"));
  EXPECT_EQ(std::ranges::count(shader.entry().code, ir::Op::Param, &ir::Inst::op), 1);
}

TEST(Names, AreCutAtTheLimitBetweenCharacters) {
  const std::string kept(ir::limits::kNameBytes - 1, 'n');
  const ir::Shader shader = translated(assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %out
    OpName %out ")" + kept + "\xc3\xa9" + R"(and more"
    OpDecorate %out Location 0
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %float = OpTypeFloat 32
    %pointer = OpTypePointer Output %float
    %out = OpVariable %pointer Output
    %main = OpFunction %void None %action
    %entry = OpLabel
    OpReturn
    OpFunctionEnd)"));
  EXPECT_EQ(shader.name(shader.outputs.front().name), kept);
}

}  // namespace
}  // namespace dovetail::test
