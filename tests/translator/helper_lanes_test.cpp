// What the translator makes of operations that helpers take part in, and of atomics on floats.
#include <gmock/gmock.h>

#include "tests/support/translated.h"

namespace dovetail::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

std::string code_with_lanes(ir::Stage stage, const std::string& body) {
  return live_text(translated(compile_glsl(stage, R"(
      #extension GL_EXT_shader_atomic_float : require
      #extension GL_KHR_memory_scope_semantics : require
      #extension GL_KHR_shader_subgroup_quad : require
      layout(binding = 0) buffer B { float total; uint lane; };
      layout(binding = 1, r32f) uniform image2D image;
      void main() { )" + body + " }",
                                           {"--target-env", "vulkan1.2"})));
}

TEST(HelperLanes, LeaveTheLoopOfAFloatAtomic) {
  for (const char* atomic : {"atomicAdd(total, 1.0);", "imageAtomicAdd(image, ivec2(0), 1.0);"}) {
    EXPECT_THAT(code_with_lanes(ir::Stage::Fragment, atomic),
                ContainsRegex("%1 = is_helper.*loop.*compare_swap.*= or %1, %[0-9]+\n *if"));
    EXPECT_THAT(code_with_lanes(ir::Stage::Compute, atomic), Not(HasSubstr("is_helper")));
  }
}

TEST(HelperLanes, AreReachedByADynamicQuadBroadcast) {
  const std::string broadcast = "total = subgroupQuadBroadcast(total, lane);";
  EXPECT_THAT(code_with_lanes(ir::Stage::Fragment, broadcast), HasSubstr("quad_read_lane"));
  EXPECT_THAT(code_with_lanes(ir::Stage::Vertex, broadcast), HasSubstr("wave_read_lane"));
}

TEST(FloatAtomics, AnImageIsOnlyExchanged) {
  const std::string code = code_with_lanes(
      ir::Stage::Compute, "total = imageAtomicLoad(image, ivec2(0), gl_ScopeDevice, 0, gl_SemanticsRelaxed);");
  EXPECT_THAT(code, HasSubstr("compare_swap"));
  EXPECT_THAT(code, Not(HasSubstr("= atomic")));
}

}  // namespace
}  // namespace dovetail::test
