// Each stage and its modes, at the lowest shader model that has them.
#include <gmock/gmock.h>

#include "tests/support/emitted.h"

namespace dovetail::test {
namespace {

TEST(EmitStage, Empty) {
  const std::string text = R"(
      fragment
      return)";
  expect_emitted(text, {}, "ret void");
}

TEST(EmitStage, CrowdedRegisters) {
  std::string crowded = "vertex";
  for (int element = 0; element < 40; ++element) {
    crowded += "\noutput_element interpolation=constant semantic_index=" + std::to_string(element) +
               " row=" + std::to_string(element * 7 % 20) + " column=" + std::to_string(element / 20);
  }
  expect_emitted(crowded + "\nreturn", {}, "ret void");
}

TEST(EmitStage, Vertex) {
  const std::string text = R"(
      vertex
      output_element semantic=position interpolation=no_perspective row=0 columns=4
      output @px element=0
      output @py element=0 column=1
      output @pz element=0 column=2
      output @pw element=0 column=3
      input @a element=0 column=1
      input_element semantic_index=3 row=0 columns=2
      output_element semantic=render_target_array_index type=u32 interpolation=constant row=1
      output @layer type=i32 element=1
      store_output @layer, 0
      %a = load_input @a
      store_output @px, %a
      store_output @py, 0.0
      store_output @pz, 0.0
      store_output @pw, 0.0
      return)";
  expect_emitted(text, {.features = kEarlyLayer}, "@dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float 0.0");
}

TEST(EmitStage, Hull) {
  const std::string text = R"(
      tess-ctrl input_vertices=3 output_vertices=4 domain=isolines spacing=equal patch_function=@1
      input @i arrayed element=0
      output @o arrayed element=0
      output @t rate=patch element=0 row=1
      input_element interpolation=linear row=0
      output_element interpolation=linear row=0
      patch_element semantic=tess_factor row=0 column=3 rows=2
      function @0
        %id = control_point_id
        %v = load_input @i, %id
        store_output @o, %v
        return
      function @1
        %p = load_output @o, 9
        store_output @t, %p
        return)";
  expect_emitted(text, {}, "@dx.op.loadOutputControlPoint.f32(i32 103, i32 0, i32 0, i8 0, i32 0)");
}

TEST(EmitStage, Domain) {
  const std::string text = R"(
      tess-eval input_vertices=4 domain=quads
      output_element semantic=position interpolation=no_perspective row=0 columns=4
      output @px element=0
      output @py element=0 column=1
      output @pz element=0 column=2
      output @pw element=0 column=3
      input @i arrayed element=0
      input @p rate=patch element=2
      input_element interpolation=linear row=0
      patch_element semantic=tess_factor row=0 column=3 rows=4
      patch_element semantic=inside_tess_factor row=4 column=3 rows=2
      patch_element row=0
      %view = view_id
      %v = load_input @i, %view
      %p = load_input @p
      %u = domain_location 1
      %w = domain_location 0
      %d = dot2 %v, %p, %u, %w
      store_output @px, %d
      store_output @py, 0.0
      store_output @pz, 0.0
      store_output @pw, 0.0
      return)";
  expect_emitted(text, {.model = 1, .features = kViewId}, "@dx.op.loadPatchConstant.f32(i32 104, i32 2, i32 0, i8 0)");
}

TEST(EmitStage, GeometryStreams) {
  const std::string text = R"(
      geometry input_primitive=lines output_primitive=points output_vertices=4 invocations=2
      output_element semantic=position interpolation=no_perspective row=0 columns=4
      output @px element=0
      output @py element=0 column=1
      output @pz element=0 column=2
      output @pw element=0 column=3
      input @i arrayed element=0
      input_element interpolation=linear row=0
      output @s stream=2 element=1
      output_element interpolation=linear row=9 stream=2
      %view = view_id
      %v = load_input @i, %view
      %w = load_input @i, 2
      store_output @px, %v
      store_output @py, 0.0
      store_output @pz, 0.0
      store_output @pw, 0.0
      emit_vertex 0
      store_output @s, %w
      emit_vertex 2
      end_primitive 3
      return)";
  expect_emitted(text, {.model = 1, .features = kViewId}, "@dx.op.emitStream(i32 97, i8 2)");
}

TEST(EmitStage, Fragment) {
  const std::string text = R"(
      fragment early_fragment_tests
      input @i element=0
      input @flat element=1
      input @front type=bool element=2
      output @c element=0
      output @depth element=1
      output @stencil type=i32 element=2
      output @mask type=i32 element=3
      input_element interpolation=linear_sample row=0
      input_element semantic_index=1 interpolation=constant row=1
      input_element semantic=is_front_face type=u32 interpolation=constant row=1 column=1
      input_element semantic=sample_index type=u32 interpolation=constant
      output_element semantic=target semantic_index=2 row=2 columns=4
      output_element semantic=depth
      output_element semantic=stencil_ref type=u32
      output_element semantic=coverage type=u32
      %a = eval_offset @i, -8, 7
      %n = sample_index
      %b = eval_sample @i, %n
      %c = eval_centroid @i
      %d = load_input @flat
      %front = load_input @front
      discard %front
      %e = dot2 %a, %b, %c, %d
      store_output @c, %e
      store_output @depth, %e
      store_output @stencil, %n
      store_output @mask, %n
      return)";
  expect_emitted(text, {.features = kStencilRef}, "@dx.op.evalSnapped.f32(i32 87, i32 0, i32 0, i8 0, i32 -8, i32 7)");
}

TEST(EmitStage, PerVertexInputs) {
  const std::string head = R"(
      fragment
      input @v type=i32 arrayed element=0
      input_element type=u32 interpolation=constant row=0
      input_element semantic=barycentrics interpolation=linear columns=3)";
  expect_emitted(computing(head, "%y = load_input @v, 2"), {.model = 1, .features = kBarycentrics},
                 "@dx.op.attributeAtVertex.i32(i32 137, i32 0, i32 0, i8 0, i8 2)");
}

TEST(EmitStage, ShadingRate) {
  const std::string text = R"(
      fragment
      input_element semantic=shading_rate type=u32 interpolation=constant row=0
      return)";
  expect_emitted(text, {.model = 4, .features = kShadingRate}, "SV_ShadingRate");
}

TEST(EmitStage, Task) {
  const std::string text = R"(
      task workgroup_size=32
      array @gone storage=payload length=9 needed=false
      array @p storage=payload length=4
      %id = local_index
      store_array @p, %id, 1
      dispatch_mesh 1, 2, 3
      return)";
  expect_emitted(text, {.model = 5},
                 "@dx.op.dispatchMesh.struct.Payload(i32 173, i32 1, i32 2, i32 3, %struct.Payload addrspace(3)*");
}

TEST(EmitStage, TaskWithoutAPayload) {
  const std::string text = R"(
      task
      dispatch_mesh 1, 1, 1
      return)";
  expect_emitted(text, {.model = 5}, "%struct.Payload = type { i32 }");
}

TEST(EmitStage, Mesh) {
  const std::string text = R"(
      mesh workgroup_size=32 output_vertices=3 output_primitives=1 output_primitive=triangles
      array @first storage=payload length=2
      array @p storage=payload length=4
      array @s storage=shared length=3
      output @v arrayed element=0
      output @cull type=bool rate=primitive arrayed element=1
      output_element interpolation=linear row=0
      patch_element semantic_index=1 interpolation=constant row=0
      patch_element semantic=cull_primitive type=bool interpolation=constant
      %id = view_id
      %n = load_array @p, %id
      %m = array_atomic @s, %n, 0, 1
      set_mesh_counts 3, 1
      store_output @v, 1.0, %m
      %c = ieq %n, 0
      store_output @cull, %c, 0
      emit_indices 0, 0, 1, 2
      return)";
  expect_emitted(text, {.model = 5, .features = kViewId}, "%struct.Payload = type { [2 x i32], [4 x i32] }");
}

TEST(EmitStage, MeshDerivatives) {
  const std::string code = R"(
      %d = ddx_fine %f
      %y = bitcast.i32 %d)";
  expect_emitted(computing("mesh workgroup_size=32 output_vertices=3 output_primitives=1 output_primitive=lines", code),
                 {.model = 6, .features = kMeshDerivatives, .validator = 8}, "@dx.op.unary.f32(i32 85");
}

TEST(EmitStage, WaveSize) {
  expect_emitted(computing("compute wave_size=32", "%y = iadd %x, 1"), {.model = 6}, ", i32 11, !");
}

TEST(EmitStage, WaveSizeAt68) {
  const std::string code = "%r = sample_cmp_grad %t, %s, %f, %f, _, _, _, _, _, %f, %f, %f, _, %f, %f";
  expect_emitted(
      sampling("compute wave_size=32", "kind=texture_2d component_type=f32 components=4", "comparison", code),
      {.model = 8, .features = kCompareGradient}, "!{i32 32, i32 0, i32 0}");
}

TEST(EmitStage, Denormals) {
  expect_emitted(computing("compute denorms=flush", "%y = iadd %x, 1"), {.model = 2}, "\"fp32-denorm-mode\"=\"ftz\"");
}

TEST(EmitStage, Helpers) {
  expect_emitted(computing("fragment helpers_in_wave_ops", "%y = wave_read_first %x"), {.model = 7, .features = kWaves},
                 "\"waveops-include-helper-lanes\"");
}

TEST(EmitStage, BaseVertex) {
  expect_emitted(computing("vertex", "%y = start_vertex"), {.model = 8, .features = kCommandInfo | kUavsAtEveryStage},
                 "startVertexLocation");
}

}  // namespace
}  // namespace dovetail::test
