#include "linker/lower/points.h"

#include <algorithm>

#include "linker/lower/clip_space.h"

namespace dovetail::linker {
namespace {

constexpr uint64_t kOne = 0x3f800000;

Value viewport_extent(const Options& options, Builder& b, const Point& point, uint32_t axis) {
  return viewport_field(options, b, point.viewport, axis == 0 ? ViewportField::Width : ViewportField::Height);
}

}  // namespace

bool draws_points(const PipelineState& state, const Shader& last) {
  if (last.stage == Stage::Vertex) return state.point_topology;
  if (last.stage == Stage::TessEval) return last.modes.point_mode;
  return last.modes.output_primitive == ir::OutputPrimitive::Points;
}

bool may_size_points(const Shader& shader) {
  return std::ranges::any_of(shader.entry().code, [&](const Inst& inst) {
    if (inst.op != Op::StoreOutput || shader.outputs[inst.port()].built_in != BuiltIn::PointSize) return false;
    return !inst.operands[0].is_constant() || shader.constants.bits(inst.operands[0]) != kOne;
  });
}

bool needs_point_coordinates(const PipelineState& state, const Unit& unit) {
  const bool points = draws_points(state, *unit.shader) || unit.redrawing == Redrawing::AsCorners;
  if (unit.consumer == nullptr) return unit.open_outputs && points;
  // A vertex shader's topology may be dynamic, or simply not given.
  return (points || unit.stage() == Stage::Vertex) &&
         std::ranges::count(unit.consumer->shader->inputs, BuiltIn::PointCoord, &Port::built_in) != 0;
}

// The device's range starts at 1.
Value clamped_point_size(const PipelineState& state, Builder& b, Value given) {
  if (!given) return b.f32(1);
  const Value size = b.binary(Op::FMax, given, b.f32(1));
  return state.max_point_size != 0 ? b.binary(Op::FMin, size, b.f32(static_cast<float>(state.max_point_size))) : size;
}

Value single_pixel_coordinate(const Options& options, Builder& b, const Point& point, uint32_t axis) {
  const Value device = b.binary(Op::FDiv, point.position[axis], point.position[3]);
  const Value backward = b.emit(Op::FMad, Type::F32, {device, b.f32(axis == 0 ? -0.5F : 0.5F), b.f32(-0.5F)});
  const Value extent = viewport_extent(options, b, point, axis);
  const Value origin = viewport_field(options, b, point.viewport, axis == 0 ? ViewportField::X : ViewportField::Y);
  return b.emit(Op::FMad, Type::F32, {backward, extent, b.binary(Op::FSub, b.f32(0.5F), origin)});
}

Value point_corner(const Options& options, Builder& b, const Point& point, Value size, uint32_t axis, bool far) {
  const Value reach = b.binary(Op::FMul, size, point.position[3]);
  const Value half = b.binary(Op::FDiv, reach, viewport_extent(options, b, point, axis));
  // Clip space has y up, and PointCoord has it down.
  return b.binary(far == (axis == 0) ? Op::FAdd : Op::FSub, point.position[axis], half);
}

}  // namespace dovetail::linker
