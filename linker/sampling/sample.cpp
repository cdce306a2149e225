#include "linker/sampling/sample.h"

#include <algorithm>
#include <utility>

namespace dovetail::linker {
namespace {

// The length of a gradient in texels, squared. On a cube that is the change of s/m and t/m across the face, whose
// major axis is m.
Value footprint(Builder& b, const Sample& sample, const std::array<Value, 3>& gradient) {
  std::array<Value, 3> texels;
  const uint32_t count = sample.shape.directions();
  if (!sample.shape.is_cube) {
    for (uint32_t i = 0; i < count; ++i) texels[i] = b.fmul(gradient[i], texture_extent(b, sample, b.i32(0), i));
  } else {
    Value major = sample.coordinates[2];
    Value major_change = gradient[2];
    for (const uint32_t i : {1U, 0U}) {
      const Value length = b.fabs(sample.coordinates[i]);
      const Value is_larger = b.less(b.fabs(major), length);
      major = b.select(is_larger, sample.coordinates[i], major);
      major_change = b.select(is_larger, gradient[i], major_change);
    }
    const Value growth = b.fdiv(major_change, major);
    const Value scale = b.fdiv(b.fmul(texture_extent(b, sample, b.i32(0), 0), 0.5), major);
    for (uint32_t i = 0; i < count; ++i) {
      texels[i] = b.fmul(b.fsub(gradient[i], b.fmul(sample.coordinates[i], growth)), scale);
    }
  }
  Value sum = b.fmul(texels[0], texels[0]);
  for (uint32_t i = 1; i < count; ++i) sum = b.emit(Op::FMad, Type::F32, {texels[i], texels[i], sum});
  return sum;
}

ResourceId data_beside(Shader& shader, const ir::Resource& sampler) {
  for (uint32_t i = size32(shader.resources); i-- > 0;) {
    ir::Resource& known = shader.resources[ResourceId(i)];
    if (known.view == ir::SpecialView::SamplerData && known.set == sampler.set && known.binding == sampler.binding) {
      if (known.count != ir::kUnbounded && (sampler.count == ir::kUnbounded || sampler.count > known.count)) {
        known.count = sampler.count;
      }
      return ResourceId(i);
    }
  }
  return shader.resources.add({.view = ir::SpecialView::SamplerData,
                               .set = sampler.set,
                               .binding = sampler.binding,
                               .count = sampler.count,
                               .bytes = sizeof(SamplerData),
                               .name = sampler.name,
                               .word = sampler.word});
}

}  // namespace

TextureShape texture_shape(ir::ResourceKind kind) {
  using enum ir::ResourceKind;
  const uint32_t axes = kind == Texture1D || kind == Texture1DArray ? 1 : kind == Texture3D ? 3 : 2;
  return {.axes = axes,
          .is_cube = kind == TextureCube || kind == TextureCubeArray,
          .is_arrayed = kind == Texture1DArray || kind == Texture2DArray || kind == TextureCubeArray};
}

Sample::Sample(Op op, std::span<const Value> operands, TextureShape its_shape) : shape(its_shape) {
  const auto take = [&] { return std::exchange(operands, operands.subspan(1)).front(); };
  const auto take_all = [&](std::span<Value> values) { std::ranges::generate(values, take); };
  texture = take();
  sampler = take();
  take_all(std::span(coordinates).first(op == Op::CalculateLod ? 3 : 4));
  if (op == Op::CalculateLod) return;
  if (op == Op::Gather || op == Op::GatherCmp) {
    take_all(std::span(offsets).first(2));
    component = take();
    return;
  }
  take_all(offsets);
  if (ir::has_any(op, ir::kCompares)) reference = take();
  if (op == Op::SampleLevel || op == Op::SampleCmpLevel) level = take();
  if (op == Op::SampleBias || op == Op::SampleCmpBias) bias = take();
  if (op == Op::SampleGrad || op == Op::SampleCmpGrad) {
    take_all(dx);
    take_all(dy);
  }
  if (!operands.empty()) least_level = take();
}

std::array<Value, 11> Sample::comparison_operands(Value last) const {
  const auto [s, t, r, q] = coordinates;
  return {texture, sampler, s, t, r, q, offsets[0], offsets[1], offsets[2], reference, last};
}

Value texture_extent(Builder& b, const Sample& sample, Value level, uint32_t axis) {
  return b.emit(Op::UToF, Type::F32, {b.extract(b.emit(Op::Dimensions, Type::Void, {sample.texture, level}), axis)});
}

Value base_level(Builder& b, const Sample& sample) {
  if (sample.level) return sample.level;
  std::array<Value, 3> dx = sample.dx;
  std::array<Value, 3> dy = sample.dy;
  for (uint32_t i = 0; i < sample.shape.directions() && !sample.dx[0]; ++i) {
    dx[i] = b.unary(Op::DdxCoarse, sample.coordinates[i]);
    dy[i] = b.unary(Op::DdyCoarse, sample.coordinates[i]);
  }
  const Value across = footprint(b, sample, dx);
  return b.fmul(b.unary(Op::Log2, b.binary(Op::FMax, across, footprint(b, sample, dy))), 0.5);
}

Value SamplerState::has(SamplerFlag flag) const {
  return b_.with(Op::INe, b_.with(Op::And, word(kSamplerFlags), flag), 0);
}

Value SamplerState::read(uint32_t index, Type type) const {
  const Inst handle = b_.function()[sampler_];
  const Value element = handle.operands[0];
  const std::span<const SamplerData> immutable = samplers_.immutable;
  if (immutable.empty()) {
    const ResourceId data = data_beside(b_.shader(), ir::Resource(b_.shader().resources[handle.resource()]));
    const Value buffer = b_.emit(Op::Handle, Type::Void, {element}, data, handle.flags);
    return b_.extract(b_.emit(Op::LoadConstants, type, {buffer, b_.i32(index / 4)}), index % 4);
  }
  if (element.is_constant()) {
    return b_.constant(type, immutable[std::min<uint64_t>(b_.bits(element), immutable.size() - 1)][index]);
  }
  Value chosen = b_.constant(type, immutable[0][index]);
  for (size_t i = 1; i < immutable.size(); ++i) {
    if (immutable[i][index] == immutable[0][index]) continue;
    chosen = b_.select(b_.with(Op::IEq, element, i), b_.constant(type, immutable[i][index]), chosen);
  }
  return chosen;
}

}  // namespace dovetail::linker
