#include "dxil_emit/lower/op_features.h"

namespace dovetail::dxil {
namespace {

using ir::Stage;

const char* feature_name(Op op) {
  switch (op) {
    case Op::ViewId: return "the view index";
    case Op::StartVertex: return "the draw's base vertex";
    case Op::StartInstance: return "the draw's base instance";
    case Op::IsHelper: return "the test for a helper invocation";
    case Op::SampleCmpLevel: return "a depth comparison at an explicit level of detail";
    case Op::SampleCmpGrad: return "a depth comparison with gradients";
    case Op::SampleCmpBias: return "a depth comparison with a bias";
    case Op::HitGeometry: return "the index of a hit's geometry";
    default:
      if (ir::has_any(op, ir::kOnHitObject)) return "invocation reordering";
      return ir::has_any(op, ir::kOnRayQuery) ? "a ray query" : ir::info(op).name;
  }
}

}  // namespace

void note_features(FunctionContext& f, const Inst& inst) {
  Flags& flags = f.description.flags;
  if (ir::info(inst.op).shader_model > f.description.module.model) {
    f.description.need_model(ir::info(inst.op).shader_model, feature_name(inst.op), inst.word);
  }
  if (ir::has_any(inst.op, ir::kDerivative) && f.shader.stage != Stage::Fragment) {
    constexpr const char* kFeature = "a derivative outside a fragment shader";
    f.description.need_model(6, kFeature, inst.word);
    // In a module marked 1.6 or 1.7, Microsoft's current validator allows derivatives only in a pixel shader.
    f.description.module.need_validator(8, kFeature, inst.word);
    check_quad_layout(f.shader.modes, inst.word);
    flags.set(Flag::MeshDerivatives, f.shader.stage != Stage::Compute);
  }
  if (ir::has_any(inst.op, ir::kWave)) {
    flags.set(Flag::WaveOps);
    // The 6.6 derivatives specification, 2D Quads: older models promise no place in its wave to any invocation.
    if (f.shader.modes.derivative_groups)
      f.description.need_model(6, "a subgroup operation on derivative groups", inst.word);
    if (f.shader.modes.helpers_in_wave_ops && f.shader.stage == Stage::Fragment) {
      f.description.need_model(7, "a subgroup operation that includes helper invocations", inst.word);
      f.module.helpers_in_wave_ops = true;
    }
  }
  switch (inst.op) {
    case Op::Fma: flags.set(Flag::DoubleExtensions); break;
    case Op::InnerCoverage: flags.set(Flag::InnerCoverage); break;
    case Op::ViewId: flags.set(Flag::ViewId); break;
    case Op::StartVertex:
    case Op::StartInstance: flags.set(Flag::CommandInfo); break;
    case Op::IsResident: flags.set(Flag::TiledResources); break;
    case Op::HitGeometry:
    case Op::RayQuery: flags.set(Flag::RayQueries); break;
    default: break;
  }
}

}  // namespace dovetail::dxil
