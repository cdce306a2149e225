// How much of a struct or array ends up in scratch memory.
#include <gtest/gtest.h>

#include <string>

#include "ir/analysis/liveness.h"
#include "tests/support/translated.h"

namespace dovetail::test {
namespace {

uint32_t scratch_words(const std::string& code, const char* version = "spirv1.3") {
  const ir::Shader shader = translated(
      compile_glsl(ir::Stage::Compute, R"(
    struct Scene { vec4 eye[2]; vec4 other[COUNT]; };
    layout(binding = 0) uniform U { Scene data; uint i; };
    layout(binding = 1) buffer O { vec4 o; };
    layout(push_constant) uniform P { vec4 pushed[2]; };
    )" + code,
                   {"--target-env", version, code.find("large") != std::string::npos ? "-DCOUNT=1000" : "-DCOUNT=64"}));
  const ir::Liveness liveness = ir::find_liveness(shader);
  uint32_t words = 0;
  for (const ir::ArrayId id : shader.arrays.ids()) words += liveness.arrays[id] != 0 ? shader.arrays[id].length : 0;
  return words;
}

TEST(Aggregates, AnUnmodifiedCopyIsReadFromItsSource) {
  for (const char* version : {"spirv1.3", "spirv1.4"}) {
    EXPECT_EQ(scratch_words("vec4 f(Scene s) { return s.eye[i]; } void main() { o = f(data); }", version), 0);
    EXPECT_EQ(scratch_words(R"(
      vec4 large(Scene s) { return s.other[i]; }
      vec4 pass_on(Scene s) { return large(s) + s.eye[i]; }
      void main() { o = pass_on(data); })",
                            version),
              0);
  }
}

TEST(Aggregates, OnlyTheIndexedMemberOfAModifiedCopyIsAnArray) {
  EXPECT_EQ(scratch_words("void main() { Scene s = data; s.eye[1].x = 0; o = s.eye[i] + s.other[9]; }"), 8);
}

TEST(Aggregates, ACopyOfPushConstantsStaysSinceTheyCannotBeIndexed) {
  EXPECT_EQ(scratch_words("void main() { vec4 copy[2] = pushed; o = copy[i]; }"), 8);
}

}  // namespace
}  // namespace dovetail::test
