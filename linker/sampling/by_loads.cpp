#include "linker/sampling/by_loads.h"

#include <algorithm>

namespace dovetail::linker {
namespace {

using Triple = std::array<Value, 3>;

constexpr uint32_t kLevelCount = 3;  // Among the dimensions.
constexpr uint32_t kFaces = 6;
constexpr float kLeastBias = -16.0F, kMostBias = 15.99F;

Value dimension(Builder& b, const Sample& sample, Value level, uint32_t which) {
  return b.extract(b.emit(Op::Dimensions, Type::Void, {sample.texture, level}), which);
}

Value clamp(Builder& b, Value x, Value low, Value high) { return b.binary(Op::FMin, b.binary(Op::FMax, x, low), high); }
Value to_integer(Builder& b, Op rounding, Value x) { return b.emit(Op::FToS, Type::I32, {b.unary(rounding, x)}); }

Value clamp_to_edge(Builder& b, Value texel, Value size) {
  const Value last = b.with(Op::ISub, size, 1);
  return b.binary(Op::SMin, b.with(Op::SMax, texel, 0), last);
}

// Levels.

Value biased_level(Builder& b, const Sample& sample, const SamplerState& state) {
  Value bias = state.real(kLevelBias);
  if (sample.bias) bias = b.fadd(bias, sample.bias);
  bias = clamp(b, bias, b.f32(kLeastBias), b.f32(kMostBias));
  return b.fadd(base_level(b, sample), bias);
}

Value clamped_level(Builder& b, const Sample& sample, const SamplerState& state) {
  const Value level = biased_level(b, sample, state);
  Value least = state.real(kLeastLevel);
  if (sample.least_level) least = b.binary(Op::FMax, least, sample.least_level);
  return clamp(b, level, least, state.real(kGreatestLevel));
}

Value within_view(Builder& b, const Sample& sample, Value level) {
  const Value last = b.emit(Op::SToF, Type::F32, {b.with(Op::ISub, dimension(b, sample, b.i32(0), kLevelCount), 1)});
  return clamp(b, level, b.f32(0), last);
}

Value nearest_level(Builder& b, Value level) { return b.unary(Op::Ceil, b.fadd(level, -0.5)); }

// Places.

Value layer_of(Builder& b, const Sample& sample) {
  if (!sample.shape.is_arrayed) return {};
  Value layers = dimension(b, sample, b.i32(0), sample.shape.axes);
  if (sample.shape.is_cube) layers = b.with(Op::UDiv, layers, kFaces);
  const Value last = b.emit(Op::SToF, Type::F32, {b.with(Op::ISub, layers, 1)});
  return to_integer(b, Op::RoundEven, clamp(b, sample.coordinates[sample.shape.directions()], b.f32(0), last));
}

// A border texel stays outside, where a load gives zero.
Value wrap(Builder& b, Value texel, Value size, Value mode) {
  const auto is = [&](AddressMode wanted) { return b.with(Op::IEq, mode, wanted); };
  const Value twice = b.iadd(size, size);
  const Value period = b.select(is(kRepeat), size, twice);
  const Value remainder = b.binary(Op::SRem, texel, period);
  const Value is_negative = b.with(Op::SLt, remainder, 0);
  const Value repeated = b.select(is_negative, b.iadd(remainder, period), remainder);
  const Value mirrored = b.binary(Op::SMin, repeated, b.iadd(twice, b.invert(repeated)));

  const Value mirrored_once = b.binary(Op::SMax, texel, b.invert(texel));
  Value wrapped = clamp_to_edge(b, b.select(is(kMirrorClampToEdge), mirrored_once, texel), size);
  wrapped = b.select(is(kClampToBorder), texel, wrapped);
  wrapped = b.select(is(kMirroredRepeat), mirrored, wrapped);
  return b.select(is(kRepeat), repeated, wrapped);
}

struct Loaded {
  Value tuple;
  Value is_border;
};

Loaded load_wrapped(Builder& b, const Sample& sample, const SamplerState& state, Type type, Value level, Triple texel) {
  Value is_border;
  for (uint32_t axis = 0; axis < sample.shape.axes; ++axis) {
    const Value size = dimension(b, sample, level, axis);
    const Value mode = state.word(kAddressModes + axis);
    if (sample.offsets[axis]) texel[axis] = b.iadd(texel[axis], sample.offsets[axis]);
    const Value is_outside = b.binary(Op::ULe, size, texel[axis]);
    const Value here = b.select(b.with(Op::IEq, mode, kClampToBorder), is_outside, b.boolean(false));
    is_border = is_border ? b.bit_or(is_border, here) : here;
    texel[axis] = wrap(b, texel[axis], size, mode);
  }
  if (sample.shape.is_arrayed) texel[sample.shape.axes] = layer_of(b, sample);
  return {b.emit(Op::LoadTexel, type, {sample.texture, level, texel[0], texel[1], texel[2]}), is_border};
}

// Cubes.

struct FacePlace {
  Value is_z;
  Value is_y;
  Value sign;                  // Of the major axis.
  std::array<Value, 2> place;  // From -1 to 1.
};

FacePlace project(Builder& b, const Triple& direction) {
  const auto [x, y, z] = direction;
  const Triple size{b.fabs(x), b.fabs(y), b.fabs(z)};
  FacePlace face;
  face.is_z = b.binary(Op::FOLe, b.binary(Op::FMax, size[0], size[1]), size[2]);
  face.is_y = b.binary(Op::FOLe, size[0], size[1]);
  const auto by_axis = [&](const Triple& choices) {
    return b.select(face.is_z, choices[2], b.select(face.is_y, choices[1], choices[0]));
  };
  const Value major = by_axis(direction);
  face.sign = b.select(b.less(major, 0.0), b.f32(-1), b.f32(1));
  const Value length = b.fabs(major);
  face.place[0] = b.fdiv(by_axis({b.fneg(b.fmul(face.sign, z)), x, b.fmul(face.sign, x)}), length);
  face.place[1] = b.fdiv(by_axis({b.fneg(y), b.fmul(face.sign, z), b.fneg(y)}), length);
  return face;
}

Triple direction_of(Builder& b, const FacePlace& face) {
  const auto [s, t] = face.place;
  const Triple along_x{face.sign, b.fneg(t), b.fneg(b.fmul(face.sign, s))};
  const Triple along_y{s, face.sign, b.fmul(face.sign, t)};
  const Triple along_z{b.fmul(face.sign, s), b.fneg(t), face.sign};
  Triple direction;
  for (size_t i = 0; i < direction.size(); ++i) {
    direction[i] = b.select(face.is_z, along_z[i], b.select(face.is_y, along_y[i], along_x[i]));
  }
  return direction;
}

Value in_texels(Builder& b, Value place, Value extent) { return b.fmul(b.fadd(b.fmul(place, 0.5), 0.5), extent); }

// Of the texel `step` places after `first`. Beyond the face it lies just over the edge, so that projecting it again
// finds the neighbour's texel in the same row, however large the cube.
Value texel_centre(Builder& b, Value first, uint32_t step, Value extent) {
  constexpr float kOverTheEdge = 1 + 0x1p-20F;
  const Value centre = b.fadd(b.fdiv(b.fmul(b.fadd(first, step + 0.5), 2.0), extent), -1.0);
  return clamp(b, centre, b.f32(-kOverTheEdge), b.f32(kOverTheEdge));
}

Value load_from_cube(Builder& b, const Sample& sample, Type type, Value level, const Triple& direction) {
  const FacePlace face = project(b, direction);
  const Value size = dimension(b, sample, level, 0);
  const Value extent = texture_extent(b, sample, level, 0);
  Triple texel;
  for (size_t i = 0; i < 2; ++i) {
    texel[i] = clamp_to_edge(b, to_integer(b, Op::Floor, in_texels(b, face.place[i], extent)), size);
  }
  const Value axis = b.select(face.is_z, b.i32(4), b.select(face.is_y, b.i32(2), b.i32(0)));
  texel[2] = b.iadd(axis, b.convert(Op::ZExt, Type::I32, b.less(face.sign, 0.0)));
  if (sample.shape.is_arrayed) texel[2] = b.iadd(texel[2], b.times(layer_of(b, sample), kFaces));
  return b.emit(Op::LoadTexel, type, {sample.texture, level, texel[0], texel[1], texel[2]});
}

Triple direction_of(const Sample& sample) {
  return {sample.coordinates[0], sample.coordinates[1], sample.coordinates[2]};
}

// Comparison.

Value passes(Builder& b, Value reference, Value depth, Value op) {
  constexpr uint32_t kLess = 1, kEqual = 2, kGreater = 4;  // The bits of a VkCompareOp.
  const Value unless_less = b.select(b.binary(Op::FOEq, reference, depth), b.i32(kEqual), b.i32(kGreater));
  const Value relation = b.select(b.less(reference, depth), b.i32(kLess), unless_less);
  return b.select(b.with(Op::INe, b.bit_and(relation, op), 0), b.f32(1), b.f32(0));
}

// `second` is not called if the weight is known to be 0.
template <class Second>
Value blend(Builder& b, Value first, Value weight, Second&& second) {
  if (b.known_bits(weight) == 0U) return first;
  return b.emit(Op::FMad, Type::F32, {weight, b.fsub(second(), first), first});
}

// The filter reaches across edges. Beyond a corner there is no texel, and the other three share its weight.
Value compare_in_cube(Builder& b, const Sample& sample, const SamplerState& state, Value level, Value is_linear) {
  const FacePlace face = project(b, direction_of(sample));
  const Value extent = texture_extent(b, sample, level, 0);
  std::array<Value, 2> first;
  std::array<Value, 2> weights;
  for (size_t i = 0; i < 2; ++i) {
    const Value scaled = in_texels(b, face.place[i], extent);
    const Value place = b.select(is_linear, b.fadd(scaled, -0.5), clamp(b, scaled, b.f32(0), b.fadd(extent, -1.0)));
    first[i] = b.unary(Op::Floor, place);
    weights[i] = b.select(is_linear, b.fsub(place, first[i]), b.f32(0));
  }
  const uint32_t taps = b.known_bits(is_linear) == 0U ? 1 : 4;
  Value filtered = b.f32(0);
  Value sum = b.f32(0);
  Value spare_weight = b.f32(0);
  for (uint32_t tap = 0; tap < taps; ++tap) {
    FacePlace centre = face;
    Value weight = b.f32(1);
    for (uint32_t i = 0; i < 2; ++i) {
      const uint32_t step = tap >> i & 1;
      centre.place[i] = texel_centre(b, first[i], step, extent);
      weight = b.fmul(weight, step != 0 ? weights[i] : b.fsub(b.f32(1), weights[i]));
    }
    const Value is_missing = b.less(1.0, b.binary(Op::FMin, b.fabs(centre.place[0]), b.fabs(centre.place[1])));
    const Value depth = b.extract(load_from_cube(b, sample, Type::F32, level, direction_of(b, centre)), 0);
    const Value passed = b.select(is_missing, b.f32(0), passes(b, sample.reference, depth, state.word(kCompareOp)));
    filtered = b.emit(Op::FMad, Type::F32, {weight, passed, filtered});
    sum = b.fadd(sum, passed);
    spare_weight = b.select(is_missing, weight, spare_weight);
  }
  return b.emit(Op::FMad, Type::F32, {b.fmul(spare_weight, 1.0 / 3), sum, filtered});
}

Value compare_in_level(Builder& b, const Sample& sample, const SamplerState& state, Value level, Value is_linear) {
  if (sample.shape.is_cube) return compare_in_cube(b, sample, state, level, is_linear);
  Triple first;
  std::array<Value, 2> weights{b.f32(0), b.f32(0)};
  for (uint32_t axis = 0; axis < sample.shape.axes; ++axis) {
    const Value scaled = b.fmul(sample.coordinates[axis], texture_extent(b, sample, level, axis));
    const Value place = b.select(is_linear, b.fadd(scaled, -0.5), scaled);
    first[axis] = to_integer(b, Op::Floor, place);
    weights[axis] = b.select(is_linear, b.unary(Op::Fract, place), b.f32(0));
  }
  const auto at = [&](uint32_t right, uint32_t down) {
    const Triple texel{b.plus(first[0], right), b.plus(first[1], down)};
    const Loaded loaded = load_wrapped(b, sample, state, Type::F32, level, texel);
    const Value inside = b.extract(loaded.tuple, 0);
    const Value depth = b.select(loaded.is_border, state.real(kBorderColour), inside);
    return passes(b, sample.reference, depth, state.word(kCompareOp));
  };
  const auto row = [&](uint32_t down) { return blend(b, at(0, down), weights[0], [&] { return at(1, down); }); };
  return blend(b, row(0), weights[1], [&] { return row(1); });
}

}  // namespace

Texel sample_integers(Builder& b, const Sample& sample, const SamplerState& state) {
  const ir::PreciseScope precise(b);
  const Value chosen = nearest_level(b, within_view(b, sample, clamped_level(b, sample, state)));
  const Value level = b.emit(Op::FToS, Type::I32, {chosen});
  Loaded loaded;
  if (sample.shape.is_cube) {
    loaded.tuple = load_from_cube(b, sample, Type::I32, level, direction_of(sample));
  } else {
    Triple texel;
    for (uint32_t axis = 0; axis < sample.shape.axes; ++axis) {
      Value place = b.fmul(sample.coordinates[axis], texture_extent(b, sample, level, axis));
      if (sample.level) place = b.select(state.has(kUnnormalised), sample.coordinates[axis], place);
      texel[axis] = to_integer(b, Op::Floor, place);
    }
    loaded = load_wrapped(b, sample, state, Type::I32, level, texel);
  }
  Texel result;
  for (uint32_t i = 0; i < result.size(); ++i) {
    result[i] = b.extract(loaded.tuple, i);
    if (i == ir::kStatusElement || !loaded.is_border || b.known_bits(loaded.is_border) == 0U) continue;
    // The load has given an alpha of 1 if the format has none, which then holds for the border too.
    result[i] = b.bit_or(result[i], b.select(loaded.is_border, state.word(kBorderColour + i), b.i32(0)));
  }
  return result;
}

// A texel beyond the face's edge is found by projecting its centre again. For the one beyond a corner that gives one of
// the three that meet there.
Texel gather_from_integer_cube(Builder& b, const Sample& sample) {
  constexpr std::array<std::array<uint32_t, 2>, 4> kSteps = {{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
  const ir::PreciseScope precise(b);
  const FacePlace face = project(b, direction_of(sample));
  const Value extent = texture_extent(b, sample, b.i32(0), 0);
  Texel result;
  for (size_t corner = 0; corner < kSteps.size(); ++corner) {
    FacePlace centre = face;
    for (size_t i = 0; i < 2; ++i) {
      const Value first = b.unary(Op::Floor, b.fadd(in_texels(b, face.place[i], extent), -0.5));
      centre.place[i] = texel_centre(b, first, kSteps[corner][i], extent);
    }
    const Value tuple = load_from_cube(b, sample, Type::I32, b.i32(0), direction_of(b, centre));
    result[corner] = b.extract(tuple, static_cast<uint32_t>(b.bits(sample.component)));
  }
  return result;
}

Value query_integer_level(Builder& b, const Sample& sample, const SamplerState& state, bool is_clamped) {
  const ir::PreciseScope precise(b);
  if (!is_clamped) return biased_level(b, sample, state);
  return nearest_level(b, within_view(b, sample, clamped_level(b, sample, state)));
}

Texel compare_depths(Builder& b, const Sample& given, const SamplerState& state) {
  const ir::PreciseScope precise(b);
  Sample sample = given;
  const Value saturated = b.unary(Op::Saturate, given.reference);
  sample.reference = b.select(state.has(kFixedPointDepth), saturated, given.reference);

  const Value unbounded = clamped_level(b, sample, state);
  const Value minifies_linearly = state.has(kLinearMinification);
  Value is_linear = state.has(kLinearMagnification);
  if (is_linear != minifies_linearly) is_linear = b.select(b.less(0.0, unbounded), minifies_linearly, is_linear);

  const Value level = within_view(b, sample, unbounded);
  const Value blends = state.has(kLinearLevels);
  const Value nearest = nearest_level(b, level);
  const Value first = b.select(blends, b.unary(Op::Floor, level), nearest);
  const Value weight = b.select(blends, b.fsub(level, first), b.f32(0));
  const auto in_level = [&](Value whole) {
    return compare_in_level(b, sample, state, b.emit(Op::FToS, Type::I32, {whole}), is_linear);
  };
  return {blend(b, in_level(first), weight, [&] { return in_level(b.unary(Op::Ceil, level)); })};
}

}  // namespace dovetail::linker
