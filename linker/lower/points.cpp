#include "linker/lower/points.h"

#include <algorithm>

#include "linker/lower/lower_resources.h"

namespace dovetail::linker {
namespace {

constexpr uint64_t kOne = 0x3f800000;

Value viewport_extent(const Options& options, Builder& b, uint32_t axis) {
  return load_runtime_word(options, b, RuntimeWord::ViewportWidth, axis, Type::F32);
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

Value single_pixel_coordinate(const Options& options, Builder& b, const Position& position, uint32_t axis) {
  const Value device = b.binary(Op::FDiv, position[axis], position[3]);
  const Value backward = b.emit(Op::FMad, Type::F32, {device, b.f32(axis == 0 ? -0.5F : 0.5F), b.f32(-0.5F)});
  const Value extent = viewport_extent(options, b, axis);
  const Value origin = load_runtime_word(options, b, RuntimeWord::ViewportOrigin, axis, Type::F32);
  return b.emit(Op::FMad, Type::F32, {backward, extent, b.binary(Op::FSub, b.f32(0.5F), origin)});
}

Value point_corner(const Options& options, Builder& b, const Position& position, Value size, uint32_t axis, bool far) {
  const Value reach = b.binary(Op::FMul, size, position[3]);
  const Value half = b.binary(Op::FDiv, reach, viewport_extent(options, b, axis));
  // Clip space has y up, and PointCoord has it down.
  return b.binary(far == (axis == 0) ? Op::FAdd : Op::FSub, position[axis], half);
}

}  // namespace dovetail::linker
