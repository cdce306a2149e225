#include "linker/link.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "ir/analysis/dependences.h"
#include "ir/analysis/non_finite.h"
#include "ir/transform/untangle.h"
#include "linker/cross_stage/forwarding.h"
#include "linker/cross_stage/matching.h"
#include "linker/cross_stage/modes.h"
#include "linker/cross_stage/motion.h"
#include "linker/cross_stage/payload.h"
#include "linker/cross_stage/pruning.h"
#include "linker/layout/bindings.h"
#include "linker/layout/signatures.h"
#include "linker/layout/stream_output.h"
#include "linker/lower/added_stage.h"
#include "linker/lower/lower.h"
#include "linker/lower/lower_inputs.h"
#include "linker/lower/lower_outputs.h"
#include "linker/lower/lower_resources.h"
#include "linker/lower/points.h"
#include "linker/ports.h"
#include "linker/report/explain.h"
#include "linker/reshape/hull.h"
#include "linker/reshape/mesh.h"

namespace dovetail::linker {
namespace {

constexpr ir::StageMask kClassicStages =
    ir::mask_of(Stage::Vertex, Stage::TessControl, Stage::TessEval, Stage::Geometry);
constexpr ir::StageMask kMeshStages = ir::mask_of(Stage::Task, Stage::Mesh);

void gather_units(Pipeline& pipeline, std::span<Shader* const> shaders) {
  ir::PerStage<Shader*> by_stage;
  ir::StageMask given = 0;
  for (Shader* shader : shaders) {
    if (std::exchange(by_stage[shader->stage], shader) != nullptr) {
      fail(ErrorKind::Invalid, 0, "the pipeline has two %s shaders", name_of(shader->stage));
    }
    given |= ir::mask_of(shader->stage);
  }
  if (given == 0) fail(ErrorKind::Invalid, 0, "the pipeline has no shaders");
  if ((given & ir::mask_of(Stage::Compute)) != 0 && shaders.size() > 1) {
    fail(ErrorKind::Invalid, 0, "a compute shader cannot share a pipeline with other stages");
  }
  if ((given & kClassicStages) != 0 && (given & kMeshStages) != 0) {
    fail(ErrorKind::Invalid, 0,
         "task and mesh shaders cannot share a pipeline with vertex, tessellation or geometry shaders");
  }
  pipeline.units.reserve(shaders.size() + 1);
  for (Shader* shader : by_stage) {
    if (shader != nullptr) pipeline.units.emplace_back(*shader);
  }
}

// Whether no stage that was left out must lie between the two.
bool are_neighbours(Stage first, Stage second) {
  switch (first) {
    case Stage::Vertex: return second != Stage::TessEval;
    case Stage::TessControl: return second == Stage::TessEval;
    case Stage::Task: return second == Stage::Mesh;
    default: return true;
  }
}

Unit* find_last_before_rasterizer(Pipeline& pipeline) {
  const size_t count = pipeline.units.size() - (has_any(pipeline.units.back().stage(), ir::kBeforeRasteriser) ? 0 : 1);
  if (count == 0) return nullptr;
  Unit& unit = pipeline.units[count - 1];
  return unit.stage() != Stage::TessControl && unit.stage() != Stage::Task ? &unit : nullptr;
}

Unit& insert_after(Pipeline& pipeline, const Unit& unit, Shader* shader) {
  return *pipeline.units.emplace(pipeline.units.begin() + (&unit - pipeline.units.data()) + 1, *shader);
}

bool feeds_back(const Shader& shader) {
  return std::ranges::any_of(shader.outputs, [](const Port& port) { return is_captured(port) || port.stream != 0; });
}

// Only a geometry shader can turn a point into triangles, so one is added if need be.
void plan_point_expansion(Pipeline& pipeline, Unit& last) {
  const Shader& shader = *last.shader;
  if (shader.stage == Stage::Mesh || !may_size_points(shader)) return;
  if (feeds_back(shader)) fail(ErrorKind::Unsupported, 0, "points cannot be expanded together with transform feedback");
  Unit& unit = shader.stage == Stage::Geometry ? last : insert_after(pipeline, last, make_point_stage(shader));
  unit.expands_points = pipeline.result.points_expanded = true;
}

void plan_point_fill(Pipeline& pipeline, const Unit& last) {
  const Shader& shader = *last.shader;
  const ir::OutputPrimitive made = shader.modes.output_primitive;
  if (made == ir::OutputPrimitive::Lines || made == ir::OutputPrimitive::LineStrip ||
      shader.modes.domain == ir::TessDomain::Isolines) {
    return;
  }
  const char* obstacle = nullptr;
  if (pipeline.state.depth_bias) obstacle = "depth bias";
  if (feeds_back(shader)) obstacle = "transform feedback";
  if (shader.stage == Stage::Geometry || shader.stage == Stage::Mesh) obstacle = "a geometry or mesh shader";
  if (obstacle != nullptr)
    fail(ErrorKind::Unsupported, 0, "D3D12 has no point polygon mode together with %s", obstacle);
  const Unit* fragment = pipeline.options.stages_apart ? nullptr : pipeline.find(Stage::Fragment);
  insert_after(pipeline, last,
               make_corner_stage(pipeline.options, shader, fragment != nullptr ? fragment->shader : nullptr));
}

void add_stages(Pipeline& pipeline) {
  const PipelineState& state = pipeline.state;
  Unit* last = find_last_before_rasterizer(pipeline);
  if (last == nullptr || state.rasterizer_discard) return;
  if (draws_points(state, *last->shader)) {
    if (state.large_points == LargePoints::Expand) plan_point_expansion(pipeline, *last);
  } else if (state.point_polygon_mode) {
    plan_point_fill(pipeline, *last);
  }
}

void connect_units(Pipeline& pipeline) {
  for (size_t i = 1; i < pipeline.units.size(); ++i) {
    Unit& first = pipeline.units[i - 1];
    Unit& second = pipeline.units[i];
    // The tessellation stages must have equal signatures, which their locations alone do not give.
    const bool stay_apart = pipeline.options.stages_apart && first.stage() != Stage::TessControl;
    if (stay_apart || !are_neighbours(first.stage(), second.stage())) continue;
    first.consumer = &second;
    second.producer = &first;
  }
  const PipelineState& state = pipeline.state;
  Unit* last = find_last_before_rasterizer(pipeline);
  if (last != nullptr) last->feeds_rasterizer = true;
  // A fragment shader of another call may need varyings for its discards or its depth.
  const bool may_have_fragment = pipeline.options.stages_apart || pipeline.find(Stage::Fragment) != nullptr;
  const bool nothing_follows = state.rasterizer_discard || (state.depth_only && !may_have_fragment);
  for (Unit& unit : pipeline.units) {
    const bool has_varyings = has_any(unit.stage(), ir::kBeforeRasteriser) && unit.stage() != Stage::Task;
    unit.open_outputs = has_varyings && unit.consumer == nullptr && !(unit.feeds_rasterizer && nothing_follows);
  }
  pipeline.result.rasterization_off = state.rasterizer_discard && pipeline.units[0].stage() != Stage::Compute;
}

// A shader that the rasteriser never runs reads nothing from it.
void cut_varyings(Unit& unit) {
  for (Source& source : unit.sources) {
    if (source.output) source.fate = Fate::Zero;
  }
}

// All outputs still count as needed here, so how a stage computes them cannot depend on the stages after it.
void sweep_forward(Pipeline& pipeline, Unit& unit, Explainer* explainer) {
  Shader& shader = *unit.shader;
  if (explainer != nullptr) explainer->before(unit);
  if (shader.stage == Stage::Fragment) {
    prepare_fragment_inputs(pipeline.state, shader);
    prune_fragment_outputs(pipeline.state, shader);
  }
  if (std::ranges::any_of(shader.outputs, &Port::invariant)) ir::mark_invariant_arithmetic(shader);
  unit.refresh_liveness();
  if (unit.producer != nullptr && shader.stage != Stage::Mesh) {
    match_inputs(unit);
    if (shader.stage == Stage::Fragment && pipeline.state.rasterizer_discard) {
      cut_varyings(unit);
    } else {
      forward_outputs(pipeline, unit);
    }
  }
  lower(pipeline, unit);
  if (shader.modes.keeps_non_finite) ir::mark_non_finite_arithmetic(shader);
}

// The mesh shader specification, SV_ViewID: a driver may make all views in one pass, with one topology.
void check_mesh_views(const PipelineState& state, const Unit& mesh) {
  if (state.view_source != ViewSource::Native || std::popcount(state.view_mask) < 2) return;
  if ((ir::find_dependences(*mesh.shader, mesh.liveness).topology & ir::kViewSource) == 0) return;
  fail(ErrorKind::Unsupported, 0,
       "under view instancing a mesh's counts and indices may not depend on ViewIndex; take the view index from "
       "runtime data");
}

// The consumer has had its last liveness, so what it no longer reads is freed here, and so on to the first stage.
void sweep_backward(Pipeline& pipeline, Unit& unit) {
  const Options& options = pipeline.options;
  Shader& shader = *unit.shader;
  if (has_any(shader.stage, ir::kBeforeRasteriser)) prune_outputs(pipeline, unit);
  if (shader.stage == Stage::TessControl) split_hull(shader, options);
  if (shader.stage == Stage::Mesh) legalise_mesh(shader, options);
  if (shader.stage == Stage::Task) {
    if (unit.consumer != nullptr) trim_payload(unit);
    legalise_task(shader, options);
  }
  unit.refresh_liveness();
  if (shader.stage == Stage::TessControl) store_missing_tess_factors(options, unit);
  if (shader.stage == Stage::Fragment && options.optimise) move_work_to_producer(pipeline, unit);
  if (shader.stage == Stage::Mesh) check_mesh_views(pipeline.state, unit);
  check_bindings(pipeline, unit);
  if (options.bindings.push_constant_bytes != 0) check_push_constants(unit, options.bindings.push_constant_bytes);
}

void report_needs(const Unit& unit, Result& result) {
  if (unit.feeds_rasterizer) declare_stream_outputs(unit, result);
  result.runtime_words |= find_runtime_words(unit);
  for (const ResourceId i : unit.shader->resources.ids()) {
    if (unit.shader->resources[i].origin == ir::ResourceOrigin::BufferAddress && unit.liveness.resources[i] != 0) {
      result.uses_buffer_addresses = true;
    }
  }
}

}  // namespace

Result link(ir::Arena& arena, std::span<Shader* const> shaders, const Options& options) {
  Result result(arena);
  Pipeline pipeline(arena, options, result);
  gather_units(pipeline, shaders);
  settle_modes(pipeline);
  add_stages(pipeline);
  connect_units(pipeline);
  assign_bindings(pipeline);
  if (Unit* mesh = pipeline.find(Stage::Mesh))
    ir::within_stage(Stage::Mesh, [&] { pass_group_counts(pipeline, *mesh); });

  std::optional<Explainer> explainer;
  if (options.report) explainer.emplace(pipeline);
  for (Unit& unit : pipeline.units) {
    ir::within_stage(unit.stage(), [&] { sweep_forward(pipeline, unit, explainer ? &*explainer : nullptr); });
  }
  for (size_t i = pipeline.units.size(); i-- > 0;) {
    ir::within_stage(pipeline.units[i].stage(), [&] { sweep_backward(pipeline, pipeline.units[i]); });
  }
  lay_out_signatures(pipeline);
  if (explainer) explainer->finish();

  result.stages.reserve(pipeline.units.size());
  for (Unit& unit : pipeline.units) {
    ir::within_stage(unit.stage(), [&] {
      // Last, since every other step may add jumps.
      if (ir::untangle(*unit.shader, unit.liveness, options.watch)) unit.liveness = ir::find_liveness(*unit.shader);
      report_needs(unit, result);
    });
    result.stages.push_back({unit.shader, std::move(unit.liveness)});
  }
  return result;
}

}  // namespace dovetail::linker
