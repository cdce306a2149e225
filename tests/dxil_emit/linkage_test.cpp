// The checker's rules between two stages each refuse what breaks them, and the emitter's own choices break none.
#include "tests/d3dcheck/linkage.h"

#include <gmock/gmock.h>

#include "tests/support/emitted.h"

namespace dovetail::test {
namespace {

using ::testing::HasSubstr;

std::string linkage_faults(const std::string& first, const std::string& second, const dxil::Target& target = {}) {
  std::vector<std::string> containers;
  for (const std::string& text : {first, second}) {
    const dxil::Container container = emitted(text + "\nreturn", target);
    containers.emplace_back(container.bytes.begin(), container.bytes.end());
  }
  try {
    d3dcheck::check_linkage(containers);
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::string after_vertex(const std::string& input) {
  return linkage_faults("vertex\noutput_element row=1 columns=2 interpolation=constant",
                        "fragment\ninput_element interpolation=constant " + input);
}

std::string after_mesh(const std::string& input) {
  return linkage_faults(R"(mesh output_primitive=triangles output_vertices=3 output_primitives=1
      output_element row=1 columns=2 interpolation=constant)",
                        "fragment\ninput_element interpolation=constant " + input);
}

TEST(Linkage, AnInputLiesInItsOutput) {
  EXPECT_EQ(after_vertex("row=1"), "");
  EXPECT_THAT(after_vertex("row=1 semantic_index=1"), HasSubstr("TEXCOORD1 is no output"));
  EXPECT_THAT(after_vertex("row=2"), HasSubstr("two registers"));
  EXPECT_THAT(after_vertex("row=1 columns=3"), HasSubstr("components that the first lacks"));
  EXPECT_THAT(after_vertex("row=1 type=u32"), HasSubstr("two types"));
}

TEST(Linkage, TheLayerIsNotGenerated) {
  EXPECT_THAT(after_vertex("row=2 type=u32 semantic=render_target_array_index"), HasSubstr("is no output"));
  EXPECT_EQ(after_vertex("row=2 type=u32 semantic=primitive_id"), "");
  EXPECT_THAT(after_mesh("row=2 type=u32 semantic=primitive_id"), HasSubstr("is no output"));
}

TEST(Linkage, AfterAMeshShaderCountsMatterAndRegistersDoNot) {
  EXPECT_EQ(after_mesh("row=5 columns=2"), "");
  EXPECT_THAT(after_mesh("row=1"), HasSubstr("two numbers of components"));
  EXPECT_THAT(after_mesh("row=1 column=1 columns=2"), HasSubstr("spelled in two ways"));
}

TEST(Linkage, ADomainShaderTakesAllThatItsHullShaderGives) {
  const auto after_hull = [](const std::string& inputs) {
    return linkage_faults(
        R"(tess-ctrl domain=isolines spacing=equal input_vertices=2 output_vertices=2 patch_function=@p
        output_element row=0 columns=2
        return
        function @p)",
        "tess-eval domain=isolines input_vertices=2\n" + inputs);
  };
  EXPECT_EQ(after_hull("input_element row=0 columns=2"), "");
  EXPECT_THAT(after_hull("input_element row=0"), HasSubstr("components that the second lacks"));
  EXPECT_THAT(after_hull(""), HasSubstr("is no input"));
}

}  // namespace
}  // namespace dovetail::test
