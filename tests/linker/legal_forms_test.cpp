// What Vulkan allows and DXIL does not comes out of the linker in a form that it does.
#include <gmock/gmock.h>

#include "tests/support/linked.h"

namespace dovetail::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string linked_alone(const std::string& stage) {
  return live_text(Linked({stage}, {.watch = {.verify = true}, .state = {.patch_size = 3}})[0]);
}

std::string fetch_with_offset(const std::string& offset) {
  return linked_alone(fragment_with(R"(
      input @i type=i32
      resource @t kind=texture_2d resource_class=srv component_type=f32 components=4)",
                                    R"(
      %i = load_input @i
      %t = handle @t, 0
      %r = load_texel.f32 %t, 0, 20, 30, _, 1, )" +
                                        offset + "\n%out = extract @0, %r"));
}

TEST(LegalForms, ASmallConstantOffsetStaysInTheLoad) {
  EXPECT_THAT(fetch_with_offset("7"), HasSubstr("20, 30, _, 1, 7"));
}

TEST(LegalForms, AnyOtherOffsetJoinsTheCoordinates) {
  EXPECT_THAT(fetch_with_offset("8"), HasSubstr("0, 21, 38\n"));
  EXPECT_THAT(fetch_with_offset("%i"), HasSubstr("iadd %1, 30"));
}

TEST(LegalForms, AVertexOfThePrimitiveIsNamedByConstants) {
  const std::string text = linked_alone(
      fragment_with("input @i type=i32\ninput @v arrayed location=1", "%i = load_input @i\n%out = load_input @v, %i"));
  for (const char* vertex : {"0", "1", "2"}) EXPECT_THAT(text, HasSubstr(std::string("load_input @1, ") + vertex));
}

TEST(LegalForms, AFlatInputIsNotInterpolated) {
  EXPECT_THAT(linked_alone(fragment_with("input @a interpolation=constant", "%out = eval_centroid @a")),
              Not(HasSubstr("eval_")));
}

TEST(LegalForms, ABarrierHasOnlyTheFlagsOfItsStage) {
  EXPECT_THAT(linked_alone("compute\nbarrier 1\nreturn"), HasSubstr("barrier 9"));
  EXPECT_THAT(linked_alone(fragment_with("input @a", "barrier 11\n%out = load_input @a")), HasSubstr("barrier 2"));
}

TEST(LegalForms, BelowShaderModel66AHelperIsALaneWhoseOwnSampleIsNotCovered) {
  const auto test_for_helper = [](bool sample_shading) {
    const std::string shader = fragment_with("", "%h = is_helper\n%out = select %h, 1.0, 2.0");
    return live_text(Linked({shader}, {.max_shader_model = 5, .state = {.force_sample_shading = sample_shading}})[0]);
  };
  EXPECT_THAT(test_for_helper(false), HasSubstr("%0 = coverage\n  %1 = ieq %0, 0\n"));
  EXPECT_THAT(test_for_helper(true),
              HasSubstr("%0 = coverage\n  %1 = sample_index\n  %2 = shl 1, %1\n  %3 = and %0, %2\n  %4 = ieq %3, 0\n"));
}

TEST(LegalForms, AFactorIsStoredThoughItsOnlyStoreFoldsAway) {
  const std::string text = linked_alone(R"(
      tess-ctrl output_vertices=3 domain=isolines
      input @size built_in=patch_vertices type=i32
      output @density built_in=tess_level_outer rate=patch
      %size = load_input @size
      %is = ieq %size, 4
      if %is
        store_output @density, 5.0
        return
      end
      return)");
  EXPECT_THAT(text, HasSubstr("store_output @0, 1.0"));
}

}  // namespace
}  // namespace dovetail::test
