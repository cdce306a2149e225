#include "linker/cross_stage/modes.h"

#include <algorithm>
#include <array>
#include <bit>

#include "linker/ports.h"

namespace dovetail::linker {
namespace {

constexpr uint32_t kMaxPatchSize = 32;
// glslang gives unsized per-vertex inputs the length gl_MaxPatchVertices.
constexpr uint32_t kPlaceholderLength = 32;
constexpr uint32_t kNativeViews = 4;

template <class Mode>
void merge_mode(Mode& control, Mode& evaluation, const char* what) {
  if (control != Mode{} && evaluation != Mode{} && control != evaluation) {
    fail(ErrorKind::Invalid, 0, "the tessellation control and evaluation shaders declare different %s", what);
  }
  control = evaluation = control != Mode{} ? control : evaluation;
}

// Vulkan lets either stage declare each of these.
void merge_tessellation(Pipeline& pipeline, ir::Modes& control, ir::Modes& evaluation) {
  // Slang declares equal spacing in every evaluation shader, whatever the source asks of the control shader.
  if (evaluation.spacing == ir::TessSpacing::Equal && control.spacing > ir::TessSpacing::Equal) {
    evaluation.spacing = control.spacing;
    pipeline.add_notice() =
        "the evaluation shader declares equal spacing; took the control shader's fractional spacing";
  }
  merge_mode(control.domain, evaluation.domain, "domains");
  merge_mode(control.spacing, evaluation.spacing, "spacings");
  merge_mode(control.winding, evaluation.winding, "vertex orders");
  merge_mode(control.output_vertices, evaluation.output_vertices, "output patch sizes");
  control.point_mode = evaluation.point_mode = control.point_mode || evaluation.point_mode;
}

// The smallest domain that has all the levels that the shader stores.
ir::TessDomain guess_domain(const Shader& control) {
  ir::TessDomain domain = ir::TessDomain::Isolines;
  for (const Inst& inst : control.entry().code) {
    if (inst.op != Op::StoreOutput || !is_tess_level(control.outputs[inst.port()].built_in)) continue;
    const Port& level = control.outputs[inst.port()];
    if (level.component >= tess_factor_count(ir::TessDomain::Triangles, level.built_in)) return ir::TessDomain::Quads;
    if (level.component >= tess_factor_count(domain, level.built_in)) domain = ir::TessDomain::Triangles;
  }
  return domain;
}

// The state speaks for the stage that is not given.
void merge_with_absent_stage(Pipeline& pipeline, Shader& shader) {
  const TessellationModes& given = pipeline.state.tessellation;
  ir::Modes absent{
      .domain = given.domain, .spacing = given.spacing, .winding = given.winding, .point_mode = given.point_mode};
  const bool is_control = shader.stage == Stage::TessControl;
  merge_tessellation(pipeline, is_control ? shader.modes : absent, is_control ? absent : shader.modes);
  if (!is_control || !given.guess_domain || shader.modes.domain != ir::TessDomain::None) return;
  constexpr std::array kNames = {"", "isolines", "triangles", "quads"};
  shader.modes.domain = guess_domain(shader);
  ir::append_format(pipeline.add_notice(),
                    "the evaluation shader's modes were not given; took %s from the levels that are stored, and equal "
                    "spacing and counter-clockwise order where nothing says otherwise",
                    kNames[static_cast<size_t>(shader.modes.domain)]);
}

uint32_t infer_patch_size(const Shader& shader, uint32_t likely) {
  const uint32_t declared = shader.modes.input_vertices;
  uint32_t size = declared != 0 && declared != kPlaceholderLength ? declared : likely;
  for (const Inst& inst : shader.entry().code) {
    if (inst.op != Op::LoadInput || !inst.operands[0].is_constant()) continue;
    const uint64_t vertex = shader.constants.bits(inst.operands[0]);
    if (vertex < kMaxPatchSize) size = std::max(size, static_cast<uint32_t>(vertex) + 1);
  }
  return size;
}

void settle_patch_size(Pipeline& pipeline, Shader& shader, uint32_t likely) {
  uint32_t size = pipeline.state.patch_size;
  if (size == 0) fail(ErrorKind::Invalid, 0, "tessellation needs the patch size, from the pipeline's state");
  if (size == kInferPatchSize) {
    size = infer_patch_size(shader, likely);
    ir::append_format(pipeline.add_notice(), "no patch size was given; took %u from the %s shader", size,
                      name_of(shader.stage));
  }
  shader.modes.input_vertices = size;
}

void settle_control(Pipeline& pipeline, Shader& shader) {
  ir::Modes& modes = shader.modes;
  if (modes.output_vertices == 0 || modes.output_vertices > kMaxPatchSize) {
    fail(ErrorKind::Invalid, 0, "a tessellation stage must declare OutputVertices, from 1 to %u", kMaxPatchSize);
  }
  settle_patch_size(pipeline, shader, modes.output_vertices);
  if (modes.spacing == ir::TessSpacing::None) modes.spacing = ir::TessSpacing::Equal;
  // With Vulkan's default origin, the upper left, the two APIs mean the same by clockwise.
  const bool clockwise = (modes.winding == ir::TessWinding::Clockwise) != pipeline.state.lower_left_domain;
  modes.winding = clockwise ? ir::TessWinding::Clockwise : ir::TessWinding::CounterClockwise;
}

void settle_evaluation(Pipeline& pipeline, Shader& shader) {
  ir::Modes& modes = shader.modes;
  if (modes.output_vertices != 0) {
    modes.input_vertices = modes.output_vertices;
  } else {
    settle_patch_size(pipeline, shader, tess_factor_count(modes.domain, BuiltIn::TessLevelOuter));
  }
}

void settle_tessellation(Pipeline& pipeline, Shader& shader) {
  if (shader.modes.domain == ir::TessDomain::None) {
    fail(ErrorKind::Invalid, 0,
         "no tessellation stage declares Triangles, Quads or Isolines; link the control and evaluation shaders "
         "together, or give the other's modes");
  }
  if (shader.stage == Stage::TessControl) {
    settle_control(pipeline, shader);
  } else {
    settle_evaluation(pipeline, shader);
  }
  if (shader.modes.input_vertices > kMaxPatchSize) {
    fail(ErrorKind::OverLimit, 0, "a patch of %u control points is over D3D12's limit of %u",
         shader.modes.input_vertices, kMaxPatchSize);
  }
}

void check_state(const PipelineState& state) {
  if (state.view_source == ViewSource::Native && static_cast<uint32_t>(std::popcount(state.view_mask)) > kNativeViews) {
    fail(ErrorKind::Unsupported, 0, "view instancing has at most %u views; take the view index from runtime data",
         kNativeViews);
  }
}

}  // namespace

void settle_modes(Pipeline& pipeline) {
  if (pipeline.units[0].stage() != Stage::Compute) check_state(pipeline.state);
  const Unit* control = pipeline.find(Stage::TessControl);
  const Unit* evaluation = pipeline.find(Stage::TessEval);
  if (control != nullptr && evaluation != nullptr)
    merge_tessellation(pipeline, control->shader->modes, evaluation->shader->modes);
  for (const Unit& unit : pipeline.units) {
    if (const uint32_t required = pipeline.state.subgroup_size[unit.stage()]) unit.shader->modes.wave_size = required;
    if (&unit != control && &unit != evaluation) continue;
    ir::within_stage(unit.stage(), [&] {
      if (control == nullptr || evaluation == nullptr) merge_with_absent_stage(pipeline, *unit.shader);
      settle_tessellation(pipeline, *unit.shader);
    });
  }
}

}  // namespace dovetail::linker
