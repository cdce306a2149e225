#include "linker/sampling/ycbcr.h"

#include <algorithm>

namespace dovetail::linker {
namespace {

using Colour = std::array<Value, 4>;
using Model = YcbcrConversion::Model;
using Swizzle = YcbcrConversion::Swizzle;

enum Channel : uint8_t { kCr, kLuma, kCb, kAlpha };

Colour read_planes(Builder& b, const Inst& inst, std::span<Value> operands, const YcbcrConversion& conversion) {
  constexpr size_t kTexture = 0, kCoordinates = 2;
  const Value first = b.emit(inst.op, inst.type, operands, {}, inst.flags);
  if (conversion.planes == 1)
    return {b.extract(first, 0), b.extract(first, 1), b.extract(first, 2), b.extract(first, 3)};

  // A cosited chroma sample lies on the even luma sample, half a luma texel before where its texture has it.
  const Sample luma(inst.op, operands, texture_shape(ir::ResourceKind::Texture2D));
  for (uint32_t axis = 0; axis < 2; ++axis) {
    Value& coordinate = operands[kCoordinates + axis];
    if (conversion.is_cosited[axis])
      coordinate = b.fadd(coordinate, b.fdiv(0.5, texture_extent(b, luma, b.i32(0), axis)));
  }
  const Inst handle = b.function()[luma.texture];
  const auto plane = [&](uint32_t number) {
    operands[kTexture] = b.emit(Op::Handle, Type::Void, {b.plus(handle.operands[0], number)}, handle.resource());
    return b.emit(inst.op, inst.type, operands, {}, inst.flags);
  };
  const Value second = plane(1);
  const Value cr = conversion.planes == 2 ? b.extract(second, 1) : b.extract(plane(2), 0);
  return {cr, b.extract(first, 0), b.extract(second, 0), b.f32(1)};
}

Colour swizzled(Builder& b, const Colour& colour, const std::array<Swizzle, 4>& components) {
  const std::array by_swizzle{Value(), b.f32(0), b.f32(1), colour[0], colour[1], colour[2], colour[3]};
  Colour result;
  for (size_t i = 0; i < result.size(); ++i) {
    result[i] = components[i] == Swizzle::Identity ? colour[i] : by_swizzle[static_cast<size_t>(components[i])];
  }
  return result;
}

void expand_range(Builder& b, Colour& colour, const YcbcrConversion& conversion) {
  const double levels = 1U << conversion.bits;
  const double largest = levels - 1;
  const double step = levels / 256;
  for (const Channel channel : {kCr, kLuma, kCb}) {
    const bool is_luma = channel == kLuma;
    if (conversion.is_narrow) {
      const double span = (is_luma ? 219 : 224) * step;
      colour[channel] = b.fadd(b.fmul(colour[channel], largest / span), -(is_luma ? 16 : 128) * step / span);
    } else if (!is_luma) {
      colour[channel] = b.fadd(colour[channel], -levels / 2 / largest);
    }
  }
}

// From the shares of red and blue in luma, as each standard gives them.
Colour to_rgb(Builder& b, const Colour& colour, Model model) {
  const double red = model == Model::Bt709 ? 0.2126 : model == Model::Bt601 ? 0.299 : 0.2627;
  const double blue = model == Model::Bt709 ? 0.0722 : model == Model::Bt601 ? 0.114 : 0.0593;
  const double green = 1 - red - blue;
  const auto add = [&](Value sum, Channel channel, double weight) {
    return b.emit(Op::FMad, Type::F32, {colour[channel], b.real(Type::F32, weight), sum});
  };
  const Value luma = colour[kLuma];
  return {add(luma, kCr, 2 * (1 - red)),
          add(add(luma, kCr, -2 * red * (1 - red) / green), kCb, -2 * blue * (1 - blue) / green),
          add(luma, kCb, 2 * (1 - blue)), colour[kAlpha]};
}

}  // namespace

Texel sample_ycbcr(Builder& b, const Inst& inst, std::span<Value> operands, const YcbcrConversion& conversion) {
  Colour colour = read_planes(b, inst, operands, conversion);
  if (conversion.is_padded) {
    // D3D12 views the planes as 16-bit, so the largest value is a little short of 1.
    const double scale = 65535.0 / (65536 - (65536U >> conversion.bits));
    for (Value& channel : colour) channel = b.unary(Op::Saturate, b.fmul(channel, scale));
  }
  colour = swizzled(b, colour, conversion.components);
  if (conversion.model != Model::Rgb) expand_range(b, colour, conversion);
  if (conversion.model != Model::Rgb && conversion.model != Model::Ycbcr) colour = to_rgb(b, colour, conversion.model);
  return {colour[0], colour[1], colour[2], colour[3]};
}

}  // namespace dovetail::linker
