#include "linker/link.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "ir/analysis/dependences.h"
#include "ir/analysis/non_finite.h"
#include "linker/cross_stage/forwarding.h"
#include "linker/cross_stage/matching.h"
#include "linker/cross_stage/modes.h"
#include "linker/cross_stage/motion.h"
#include "linker/cross_stage/payload.h"
#include "linker/cross_stage/pruning.h"
#include "linker/cross_stage/replanning.h"
#include "linker/finishing.h"
#include "linker/layout/bindings.h"
#include "linker/layout/open_ports.h"
#include "linker/layout/signatures.h"
#include "linker/lower/lower.h"
#include "linker/lower/lower_inputs.h"
#include "linker/lower/lower_outputs.h"
#include "linker/ports.h"
#include "linker/primitives/planning.h"
#include "linker/primitives/redrawing.h"
#include "linker/primitives/spreading.h"
#include "linker/report/dependence.h"
#include "linker/report/explain.h"
#include "linker/reshape/hull.h"
#include "linker/reshape/hull_sharing.h"
#include "linker/reshape/mesh.h"
#include "linker/sampling/sampling.h"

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

void connect_units(Pipeline& pipeline) {
  for (size_t i = 1; i < pipeline.units.size(); ++i) {
    Unit& first = pipeline.units[i - 1];
    Unit& second = pipeline.units[i];
    // The tessellation stages must have equal signatures, which their locations alone do not give.
    const bool stay_apart = pipeline.options.stages_apart && first.stage() != Stage::TessControl && !second.is_added;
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
    prepare_fragment_inputs(pipeline.state, unit);
    prune_fragment_outputs(pipeline.state, shader);
  }
  if (std::ranges::any_of(shader.outputs, &Port::invariant)) ir::mark_invariant_arithmetic(shader);
  unit.refresh_liveness();
  pipeline.result.state_dependences |= find_state_dependences(pipeline, unit);
  if (unit.producer != nullptr && shader.stage != Stage::Mesh) {
    match_inputs(pipeline, unit);
    if (shader.stage == Stage::Fragment && pipeline.state.rasterizer_discard) {
      cut_varyings(unit);
    } else {
      forward_outputs(pipeline, unit);
    }
  }
  lower(pipeline, unit);
  replan_with_constant_inputs(pipeline, unit);
  if (unit.redrawing != Redrawing::None) redraw_primitives(pipeline, unit);
  pass_integers_as_floats(pipeline.options, unit);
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
  if (has_any(shader.stage, ir::kBeforeRasteriser)) {
    prune_outputs(pipeline, unit);
    replan_without_pruned_outputs(pipeline, unit);
  }
  if (shader.stage == Stage::TessControl && unit.consumer != nullptr) share_hull_results(shader, options);
  if (shader.stage == Stage::TessControl) split_hull(shader, options);
  if (shader.stage == Stage::Mesh) legalise_mesh(shader, options);
  if (shader.stage == Stage::Task) {
    if (unit.consumer != nullptr) trim_payload(unit);
    legalise_task(shader, options);
  }
  unit.liveness_is_stale |= shader.stage == Stage::TessControl || (ir::mask_of(shader.stage) & kMeshStages) != 0;
  unit.refresh_liveness();
  if (shader.stage == Stage::TessControl) store_missing_tess_factors(options, unit);
  if (shader.stage == Stage::Fragment && options.optimise) move_work_to_producer(pipeline, unit);
  if (shader.stage == Stage::Mesh) check_mesh_views(pipeline.state, unit);
  check_resources(pipeline, unit);
}

}  // namespace

Result link(ir::Arena& arena, std::span<Shader* const> shaders, const Options& options) {
  Result result(arena);
  Pipeline pipeline(arena, options, result);
  gather_units(pipeline, shaders);
  settle_modes(pipeline);
  plan_primitives(pipeline);
  connect_units(pipeline);
  for (Unit& unit : pipeline.units) ir::within_stage(unit.stage(), [&] { emulate_sampling(options, unit); });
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
  if (Unit* geometry = pipeline.find(Stage::Geometry)) {
    ir::within_stage(Stage::Geometry, [&] { spread_geometry(options, *geometry); });
  }
  if (explainer) explainer->finish();

  result.stages.reserve(pipeline.units.size());
  for (Unit& unit : pipeline.units) ir::within_stage(unit.stage(), [&] { finish_stage(pipeline, unit); });
  return result;
}

}  // namespace dovetail::linker
