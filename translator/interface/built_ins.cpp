// Which built-ins each stage has. Most become ports, which keep Vulkan's meaning until the linker lowers them.
#include <algorithm>
#include <array>

#include "translator/rays/tracing.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using ir::Stage;
using Ours = ir::BuiltIn;
using Theirs = spv::BuiltIn;

constexpr ir::StageMask kVertex = ir::mask_of(Stage::Vertex), kControl = ir::mask_of(Stage::TessControl),
                        kEvaluation = ir::mask_of(Stage::TessEval), kGeometry = ir::mask_of(Stage::Geometry),
                        kTask = ir::mask_of(Stage::Task), kMesh = ir::mask_of(Stage::Mesh),
                        kFragment = ir::mask_of(Stage::Fragment), kGroups = ir::kWorkgroupStages,
                        kReadsVertices = kControl | kEvaluation | kGeometry,
                        kWritesVertices = kVertex | kReadsVertices | kMesh, kGraphics = kWritesVertices | kFragment;

struct Row {
  Theirs theirs;
  Ours ours;
  ir::Type type;
  uint8_t scalars;
  ir::StageMask read_by;
  ir::StageMask written_by;
};

constexpr ir::Type kF32 = ir::Type::F32, kI32 = ir::Type::I32, kBool = ir::Type::Bool;

// From the Built-In Variables chapter of the Vulkan specification.
constexpr std::array kRows = {
    Row{Theirs::Position, Ours::Position, kF32, 4, kReadsVertices, kWritesVertices},
    Row{Theirs::PointSize, Ours::PointSize, kF32, 1, kReadsVertices, kWritesVertices},
    Row{Theirs::ClipDistance, Ours::ClipDistance, kF32, 8, kReadsVertices | kFragment, kWritesVertices},
    Row{Theirs::CullDistance, Ours::CullDistance, kF32, 8, kReadsVertices | kFragment, kWritesVertices},
    Row{Theirs::VertexIndex, Ours::VertexIndex, kI32, 1, kVertex, 0},
    Row{Theirs::InstanceIndex, Ours::InstanceIndex, kI32, 1, kVertex, 0},
    Row{Theirs::FragCoord, Ours::FragCoord, kF32, 4, kFragment, 0},
    Row{Theirs::Layer, Ours::Layer, kI32, 1, kFragment, kWritesVertices & ~kControl},
    Row{Theirs::ViewportIndex, Ours::ViewportIndex, kI32, 1, kFragment, kWritesVertices & ~kControl},
    Row{Theirs::PrimitiveId, Ours::PrimitiveId, kI32, 1, kReadsVertices | kFragment, kGeometry | kMesh},
    Row{Theirs::PrimitiveShadingRateKHR, Ours::ShadingRate, kI32, 1, 0, kVertex | kGeometry | kMesh},
    Row{Theirs::ShadingRateKHR, Ours::ShadingRate, kI32, 1, kFragment, 0},
    Row{Theirs::TessLevelOuter, Ours::TessLevelOuter, kF32, 4, kEvaluation, kControl},
    Row{Theirs::TessLevelInner, Ours::TessLevelInner, kF32, 2, kEvaluation, kControl},
    Row{Theirs::PrimitiveLineIndicesEXT, Ours::PrimitiveIndex, kI32, 2, 0, kMesh},
    Row{Theirs::PrimitiveTriangleIndicesEXT, Ours::PrimitiveIndex, kI32, 3, 0, kMesh},
    Row{Theirs::CullPrimitiveEXT, Ours::CullPrimitive, kBool, 1, 0, kMesh},
    Row{Theirs::FragDepth, Ours::FragDepth, kF32, 1, 0, kFragment},
    Row{Theirs::FragStencilRefEXT, Ours::FragStencilRef, kI32, 1, 0, kFragment},
    Row{Theirs::SampleMask, Ours::SampleMask, kI32, 1, kFragment, kFragment},
    Row{Theirs::BaseVertex, Ours::BaseVertex, kI32, 1, kVertex, 0},
    Row{Theirs::BaseInstance, Ours::BaseInstance, kI32, 1, kVertex, 0},
    Row{Theirs::DrawIndex, Ours::DrawIndex, kI32, 1, kVertex | kTask | kMesh, 0},
    Row{Theirs::ViewIndex, Ours::ViewIndex, kI32, 1, kGraphics | kTask, 0},
    Row{Theirs::InvocationId, Ours::InvocationId, kI32, 1, kControl | kGeometry, 0},
    Row{Theirs::PatchVertices, Ours::PatchVertices, kI32, 1, kControl | kEvaluation, 0},
    Row{Theirs::TessCoord, Ours::TessCoord, kF32, 3, kEvaluation, 0},
    Row{Theirs::PointCoord, Ours::PointCoord, kF32, 2, kFragment, 0},
    Row{Theirs::FrontFacing, Ours::FrontFacing, kBool, 1, kFragment, 0},
    Row{Theirs::SampleId, Ours::SampleId, kI32, 1, kFragment, 0},
    Row{Theirs::SamplePosition, Ours::SamplePosition, kF32, 2, kFragment, 0},
    Row{Theirs::FullyCoveredEXT, Ours::FullyCovered, kBool, 1, kFragment, 0},
    Row{Theirs::BaryCoordKHR, Ours::BaryCoord, kF32, 3, kFragment, 0},
    Row{Theirs::BaryCoordNoPerspKHR, Ours::BaryCoordNoPerspective, kF32, 3, kFragment, 0},
    Row{Theirs::NumWorkgroups, Ours::NumWorkgroups, kI32, 3, kGroups, 0},
    Row{Theirs::WorkgroupId, Ours::WorkgroupId, kI32, 3, kGroups, 0},
    Row{Theirs::LocalInvocationId, Ours::LocalInvocationId, kI32, 3, kGroups, 0},
    Row{Theirs::GlobalInvocationId, Ours::GlobalInvocationId, kI32, 3, kGroups, 0},
    Row{Theirs::LocalInvocationIndex, Ours::LocalInvocationIndex, kI32, 1, kGroups, 0},
    Row{Theirs::SubgroupId, Ours::SubgroupId, kI32, 1, kGroups, 0},
    Row{Theirs::NumSubgroups, Ours::NumSubgroups, kI32, 1, kGroups, 0},
};

const Row* find_row(Theirs built_in) {
  const auto* row = std::ranges::find(kRows, built_in, &Row::theirs);
  return row != kRows.end() ? &*row : nullptr;
}

bool is_in_stage(const Row& row, Stage stage, bool is_output) {
  return ((is_output ? row.written_by : row.read_by) & ir::mask_of(stage)) != 0;
}

Value subgroup_mask(Context& c, Theirs built_in, uint32_t word) {
  Builder& b = c.b();
  const Value lane = b.emit(Op::WaveLane, ir::Type::Void, {});
  const bool counts_own = built_in == Theirs::SubgroupLeMask || built_in == Theirs::SubgroupGtMask;
  const Value below = lanes_below(b, b.plus(lane, counts_own ? 1 : 0), word);
  if (built_in == Theirs::SubgroupLtMask || built_in == Theirs::SubgroupLeMask) return below;
  const Value end = built_in == Theirs::SubgroupEqMask ? b.plus(lane, 1) : subgroup_size(c);
  return b.binary(Op::Xor, lanes_below(b, end, word), below);
}

// For a workgroup that runs as one row of invocations.
Value unflattened_id(Context& c, Theirs built_in, uint32_t axis) {
  Builder& b = c.b();
  const std::array<uint32_t, 3>& size = c.modes.declared_workgroup_size;
  Value local = load_built_in(c, Ours::LocalInvocationIndex, kI32);
  for (uint32_t i = 0; i < axis; ++i) local = b.with(Op::UDiv, local, size[i]);
  local = b.with(Op::URem, local, size[axis]);
  if (built_in == Theirs::LocalInvocationId) return local;
  return b.iadd(b.times(load_built_in(c, Ours::WorkgroupId, kI32, axis), size[axis]), local);
}

}  // namespace

bool is_computed(const Context& c, Theirs built_in) {
  if (ir::is_ray_tracing(c.shader.stage) && is_ray_built_in(built_in)) return true;
  switch (built_in) {
    case Theirs::HelperInvocation:
    case Theirs::DeviceIndex:
    case Theirs::WorkgroupSize:
    case Theirs::SubgroupSize:
    case Theirs::SubgroupLocalInvocationId: return true;
    case Theirs::LocalInvocationId:
    case Theirs::GlobalInvocationId: return c.modes.linear_derivatives && ir::has_workgroups(c.shader.stage);
    default: return built_in >= Theirs::SubgroupEqMask && built_in <= Theirs::SubgroupLtMask;
  }
}

Value compute_built_in(Context& c, Theirs built_in, uint32_t component) {
  Builder& b = c.b();
  const uint32_t axis = std::min(component, 2U);
  switch (built_in) {
    case Theirs::HelperInvocation: return b.emit(Op::IsHelper, kBool, {});
    case Theirs::DeviceIndex: return b.i32(0);
    case Theirs::WorkgroupSize: return b.i32(c.modes.declared_workgroup_size[axis]);
    case Theirs::SubgroupSize: return subgroup_size(c);
    case Theirs::SubgroupLocalInvocationId: return b.emit(Op::WaveLane, ir::Type::Void, {});
    case Theirs::LocalInvocationId:
    case Theirs::GlobalInvocationId: return unflattened_id(c, built_in, axis);
    default:
      return is_ray_built_in(built_in) ? compute_ray_built_in(c, built_in, component)
                                       : subgroup_mask(c, built_in, component);
  }
}

bool is_for_this_stage(const Context& c, const Variable& variable) {
  const auto built_in = variable.module->decoration_value(variable.use->id, spv::Decoration::BuiltIn);
  if (ir::is_ray_tracing(c.shader.stage)) return built_in && is_computed(c, Theirs{*built_in});
  const Row* row = built_in ? find_row(Theirs{*built_in}) : nullptr;
  if (row != nullptr) return is_in_stage(*row, c.shader.stage, variable.use->storage == spv::StorageClass::Output);
  return built_in.has_value() || c.shader.stage != Stage::Compute;
}

BuiltInPorts built_in_ports(Context& c, Theirs built_in, bool is_output) {
  const Row* row = find_row(built_in);
  const Stage stage = c.shader.stage;
  if (row == nullptr) fail(Unsupported, c.word(), "the built-in %s is not supported", name_of(built_in).c_str());
  if (!is_in_stage(*row, stage, is_output)) {
    fail(Invalid, c.word(), "a %s shader has no %s %s", name_of(stage), is_output ? "output" : "input",
         name_of(built_in).c_str());
  }
  ir::Port port{row->ours, row->type};
  const bool is_per_vertex = row->ours == Ours::Position || row->ours == Ours::PointSize ||
                             row->ours == Ours::ClipDistance || row->ours == Ours::CullDistance;
  port.arrayed = stage == Stage::Mesh
                     ? is_output
                     : is_per_vertex && (ir::mask_of(stage) & (is_output ? kControl : kReadsVertices)) != 0;
  if (row->ours == Ours::TessLevelOuter || row->ours == Ours::TessLevelInner) port.rate = ir::Rate::Patch;
  if (stage == Stage::Mesh && is_output && !is_per_vertex) port.rate = ir::Rate::Primitive;
  return {port, row->scalars};
}

Value load_built_in(Context& c, Ours built_in, ir::Type type, uint32_t component) {
  ir::Ports& inputs = c.shader.inputs;
  const auto found = std::ranges::find_if(
      inputs, [&](const ir::Port& port) { return port.built_in == built_in && port.component == component; });
  const PortId index(static_cast<uint32_t>(found - inputs.begin()));
  if (found == inputs.end()) {
    inputs.push_back({.built_in = built_in,
                      .type = type,
                      .component = static_cast<uint8_t>(component),
                      .interpolation = type == kF32 ? ir::Interpolation::Linear : ir::Interpolation::Constant,
                      .declared_float = type == kF32,
                      .word = c.word()});
  }
  return c.b().emit(Op::LoadInput, type, {}, index);
}

}  // namespace dovetail::translator
