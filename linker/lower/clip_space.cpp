// The arithmetic is precise, so that it leaves the shader's own as it is and an invariant position stays invariant.
#include "linker/lower/clip_space.h"

#include "linker/lower/lower_resources.h"

namespace dovetail::linker {
namespace {

Value is_flipped(const Options& options, Builder& b, Flip flip, uint32_t runtime_shift, Value viewport) {
  if (!depends_on_viewport(flip)) return b.boolean(flip.viewports != 0);
  const Value mask =
      flip.from_runtime_data ? load_runtime_word(options, b, RuntimeWord::FlipMask) : b.i32(flip.viewports);
  const Value first = b.i32(flip.from_runtime_data ? 1U << runtime_shift : 1U);
  const Value bit = viewport ? b.binary(Op::Shl, first, b.binary(Op::And, viewport, b.i32(kViewports - 1))) : first;
  const Value masked = b.binary(Op::And, mask, bit);
  return b.binary(Op::INe, masked, b.i32(0));
}

}  // namespace

Value viewport_field(const Options& options, Builder& b, Value viewport, ViewportField field) {
  const std::span<const Viewport> given = options.state.viewports;
  const auto index = static_cast<uint32_t>(field);
  const bool is_depth = field == ViewportField::MinDepth || field == ViewportField::MaxDepth;
  if (is_depth && given.empty()) return b.f32(field == ViewportField::MinDepth ? 0 : 1);
  if (!is_depth && !viewport) {
    const bool is_origin = field == ViewportField::X || field == ViewportField::Y;
    const RuntimeWord pair = is_origin ? RuntimeWord::ViewportOrigin : RuntimeWord::ViewportWidth;
    return load_runtime_word(options, b, pair, index % 2, Type::F32);
  }
  if (given.empty()) {
    fail(ErrorKind::Unsupported, b.word(),
         "points that choose their ViewportIndex need the viewports for their size, coordinates or depth bias");
  }
  Value value = b.f32(given[0][index]);
  for (uint32_t i = 1; viewport && i < given.size(); ++i) {
    const Value is_chosen = b.with(Op::IEq, viewport, i);
    value = b.select(is_chosen, b.f32(given[i][index]), value);
  }
  return value;
}

Value adjust_y(const Options& options, Builder& b, Value y, Value viewport) {
  if (!may_flip(options.state.flip_y)) return y;
  const Value flipped = is_flipped(options, b, options.state.flip_y, 0, viewport);
  return b.select(flipped, b.emit(Op::FNeg, Type::F32, {y}, 0, ir::kPrecise), y);
}

Value adjust_z(const Options& options, Builder& b, Value z, Value w, Value viewport) {
  const auto precise = [&](Op op, Value x, Value y) { return b.emit(op, Type::F32, {x, y}, 0, ir::kPrecise); };
  if (options.state.depth_minus_one_to_one) {
    const Value sum = precise(Op::FAdd, z, w);
    z = precise(Op::FMul, sum, b.f32(0.5F));
  }
  if (!may_flip(options.state.flip_z)) return z;
  const Value flipped = is_flipped(options, b, options.state.flip_z, kViewports, viewport);
  return b.select(flipped, precise(Op::FSub, w, z), z);
}

}  // namespace dovetail::linker
