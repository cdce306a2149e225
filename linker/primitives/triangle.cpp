// All of it comes from determinants of clip coordinates. Unlike projected ones, those hold for corners behind the eye.
#include "linker/primitives/triangle.h"

#include <cmath>

#include "linker/lower/clip_space.h"

namespace dovetail::linker {
namespace {

constexpr uint32_t kFloatDepthBits = 32;
constexpr int kMantissaBits = 23;
constexpr uint32_t kExponentField = 0x7f800000;

Value determinant(Builder& b, const PerCorner& x, const PerCorner& y, const PerCorner& w) {
  PerCorner minors;
  for (uint32_t i = 0; i < 3; ++i) {
    const Value forward = b.fmul(x[(i + 1) % 3], y[(i + 2) % 3]);
    minors[i] = b.fsub(forward, b.fmul(x[(i + 2) % 3], y[(i + 1) % 3]));
  }
  return b.emit(Op::Dot3, Type::F32, {w[0], w[1], w[2], minors[0], minors[1], minors[2]});
}

// The steeper of the two slopes of z / w, for each pixel. 0 for a triangle without area.
Value depth_slope(const Options& options, Builder& b, const Triangle& triangle) {
  const auto& [x, y, z, w] = triangle.position;
  const auto along = [&](Value rise, ViewportField extent) {
    const Value size = b.fabs(rise);
    return b.fdiv(size, viewport_field(options, b, triangle.viewport, extent));
  };
  const Value across = along(determinant(b, z, y, w), ViewportField::Width);
  const Value down = along(determinant(b, x, z, w), ViewportField::Height);
  const Value area = b.fabs(determinant(b, x, y, w));
  const Value slope = b.fdiv(b.fmul(b.binary(Op::FMax, across, down), 2), area);
  return b.select(b.less(0, area), slope, b.f32(0));
}

// The Vulkan specification's r, in Depth Bias Computation.
Value resolvable_difference(Builder& b, uint32_t depth_bits, const PerCorner& depths, Value nearest, Value range) {
  if (depth_bits != kFloatDepthBits) return b.f32(std::ldexp(1.0F, -static_cast<int>(depth_bits)));
  Value farthest = b.binary(Op::FMax, b.binary(Op::FMax, depths[0], depths[1]), depths[2]);
  farthest = b.emit(Op::FMad, Type::F32, {b.unary(Op::Saturate, farthest), range, nearest});
  const Value power = b.with(Op::And, b.bitcast(Type::I32, farthest), kExponentField);
  return b.fmul(b.bitcast(Type::F32, power), std::ldexp(1.0, -kMantissaBits));
}

}  // namespace

// The determinant is positive if the corners run counter-clockwise on the screen.
Value is_front_facing(const PipelineState& state, Builder& b, const Triangle& triangle) {
  const Value area = determinant(b, triangle.position[0], triangle.position[1], triangle.position[3]);
  return state.clockwise_front ? b.less(area, 0) : b.less(0, area);
}

PerCorner biased_z(const Options& options, Builder& b, const Triangle& triangle) {
  const ir::PreciseScope precise(b);
  const DepthBias& bias = *options.state.depth_bias;
  const auto& [x, y, z, w] = triangle.position;
  const Value nearest = viewport_field(options, b, triangle.viewport, ViewportField::MinDepth);
  const Value range = b.fsub(viewport_field(options, b, triangle.viewport, ViewportField::MaxDepth), nearest);
  PerCorner depths;
  for (uint32_t i = 0; i < 3; ++i) depths[i] = b.fdiv(z[i], w[i]);

  Value offset = b.fmul(resolvable_difference(b, bias.depth_bits, depths, nearest, range), bias.constant_factor);
  if (bias.slope_factor != 0) {
    offset = b.fadd(offset, b.fmul(b.fmul(depth_slope(options, b, triangle), range), bias.slope_factor));
  }
  if (std::abs(bias.clamp) > 0) offset = b.binary(bias.clamp > 0 ? Op::FMin : Op::FMax, offset, b.f32(bias.clamp));
  const Value has_range = b.less(0, range);
  offset = b.select(has_range, b.fdiv(offset, range), b.f32(0));

  // Clipping comes before the bias, so that must move no corner into the volume or out of it.
  PerCorner biased;
  for (uint32_t i = 0; i < 3; ++i) {
    const Value moved = b.fmul(b.unary(Op::Saturate, b.fadd(depths[i], offset)), w[i]);
    const Value is_inside = b.binary(Op::FOEq, b.unary(Op::Saturate, depths[i]), depths[i]);
    biased[i] = b.select(is_inside, moved, z[i]);
  }
  return biased;
}

}  // namespace dovetail::linker
