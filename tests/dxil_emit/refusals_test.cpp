// What D3D12 would refuse gets a message here.
#include <gmock/gmock.h>

#include "tests/support/emitted.h"

namespace dovetail::test {
namespace {

using ::testing::HasSubstr;

void expect_emit_error(const std::string& text, const std::string& message) {
  EXPECT_THAT(error_of([&] { emitted(text); }), HasSubstr(message));
}

TEST(EmitRefuses, ADeepWorkgroup) {
  const std::string text = R"(
      compute workgroup_size=1,1,65
      return)";
  expect_emit_error(text, "depth is 65, but D3D12 allows at most 64");
}

TEST(EmitRefuses, ALargeWorkgroup) {
  const std::string text = R"(
      compute workgroup_size=64,32
      return)";
  expect_emit_error(text, "invocations in a workgroup is 2048");
}

TEST(EmitRefuses, AnOddWaveSize) {
  const std::string text = R"(
      compute wave_size=24
      return)";
  expect_emit_error(text, "powers of two");
}

TEST(EmitRefuses, TooMuchSharedMemory) {
  const std::string head = R"(
      compute
      array @s storage=shared length=8193)";
  expect_emit_error(computing(head, "%y = load_array @s, %x"), "bytes is 32772");
}

TEST(EmitRefuses, DerivativesWithoutQuads) {
  const std::string code = R"(
      %d = ddx_fine %f
      %y = ftou.i32 %d)";
  expect_emit_error(computing("compute workgroup_size=3,2", code), "not 3x2x1");
}

TEST(EmitRefuses, AViewInCompute) {
  expect_emit_error(computing("compute", "%y = view_id"), "no view index in a compute shader");
}

TEST(EmitRefuses, AGatherFromAVolume) {
  const std::string code = "%r = gather.f32 %t, %s, %f, %f, %f, _, _, _, 0";
  expect_emit_error(sampling("fragment", "kind=texture_3d component_type=f32", "", code), "cannot be applied");
}

TEST(EmitRefuses, AMadeUpResidencyCode) {
  const std::string code = R"(
      %ok = is_resident %x
      %y = zext.i32 %ok)";
  expect_emit_error(computing("compute", code), "residency code");
}

TEST(EmitRefuses, ALargeUniformBuffer) {
  const std::string head = R"(
      compute
      resource @c bytes=65552)";
  const std::string code = R"(
      %c = handle @c, 0
      %r = load_constants.i32 %c, 0
      %y = extract @0, %r)";
  expect_emit_error(computing(head, code), "uniform buffer's size");
}

TEST(EmitRefuses, BothKindsOfCoverage) {
  const std::string code = R"(
      %m = coverage
      %n = inner_coverage
      %y = iadd %m, %n)";
  expect_emit_error(computing("fragment", code), "both coverage and inner coverage");
}

TEST(EmitRefuses, TooMuchGeometry) {
  const std::string text = R"(
      geometry input_primitive=points output_primitive=line_strip output_vertices=257
      output_element interpolation=linear row=0 columns=4
      output @px element=0
      return)";
  expect_emit_error(text, "all output vertices is 1028");
}

TEST(EmitRefuses, AStreamOfLines) {
  const std::string text = R"(
      geometry input_primitive=points output_primitive=line_strip output_vertices=1
      emit_vertex 1
      return)";
  expect_emit_error(text, "only for points");
}

TEST(EmitRefuses, AMissingDomain) {
  const std::string text = R"(
      tess-eval input_vertices=3
      return)";
  expect_emit_error(text, "domain");
}

TEST(EmitRefuses, ATaskWithoutADispatch) {
  const std::string text = R"(
      task
      return)";
  expect_emit_error(text, "never launches");
}

TEST(EmitRefuses, ALargePayload) {
  const std::string text = R"(
      task
      array @p storage=payload length=4097
      dispatch_mesh 1, 1, 1
      return)";
  expect_emit_error(text, "payload's size");
}

TEST(EmitRefuses, AMeshWhosePayloadFillsItsWorkgroupMemory) {
  const auto with_shared_words = [](const std::string& length) {
    return computing(R"(
        mesh output_vertices=3 output_primitives=1 output_primitive=triangles
        array @p storage=payload length=4096
        array @s storage=shared length=)" +
                         length,
                     "%y = load_array @s, %x");
  };
  EXPECT_EQ(container_problems(emitted(with_shared_words("3072")).bytes), "");
  expect_emit_error(with_shared_words("3073"), "and the task payload in bytes is 28676");
}

TEST(EmitRefuses, AMeshOfPoints) {
  const std::string text = R"(
      mesh workgroup_size=32 output_vertices=3 output_primitives=1 output_primitive=points
      return)";
  expect_emit_error(text, "lines or triangles");
}

TEST(EmitRefuses, IndicesBeforeTheCounts) {
  const std::string text = R"(
      mesh workgroup_size=32 output_vertices=3 output_primitives=1 output_primitive=lines
      emit_indices 0, 0, 1
      return)";
  expect_emit_error(text, "before the counts");
}

}  // namespace
}  // namespace dovetail::test
