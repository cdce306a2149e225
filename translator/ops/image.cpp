#include "translator/ops/image.h"

#include <algorithm>

namespace dovetail::translator {

Image find_image(Context& c, const Value* scalars, Usage usage) {
  const Descriptor descriptor = find_descriptor(c, scalars);
  const Type& type = descriptor.type->kind == TypeKind::SampledImage ? *descriptor.type->element : *descriptor.type;
  if (type.kind != TypeKind::Image) fail(Invalid, c.word(), "an image operation is applied to something else");
  if (usage.writes && !type.image.storage) fail(Invalid, c.word(), "only a storage image can be written");
  const ResourceHandle handle = descriptor_handle(c, descriptor, View::Resource, usage);
  Image image{type.image,
              type.element,
              c.shader.resources[handle.resource],
              handle.value,
              2,
              2,
              descriptor.variable->access_flags};
  using enum ir::ResourceKind;
  const ir::ResourceKind kind = image.resource.kind;
  if (kind == Texture1D || kind == Texture1DArray || kind == TypedBuffer) image.dimensions = 1;
  if (kind == Texture3D || kind == TextureCube || kind == TextureCubeArray) image.dimensions = 3;
  const bool is_arrayed =
      kind == Texture1DArray || kind == Texture2DArray || kind == Texture2DMSArray || kind == TextureCubeArray;
  image.coordinates = image.dimensions + (is_arrayed ? 1 : 0);
  return image;
}

ImageOperands read_image_operands(Context& c, const Instruction& inst, uint32_t first) {
  using enum spv::ImageOperandsMask;
  ImageOperands operands;
  if (first >= inst.size()) return operands;
  const uint32_t mask = inst[first];
  const auto next = [&] { return inst[++first]; };
  if (has_bit(mask, Bias)) operands.bias = c.scalar(next());
  if (has_bit(mask, Lod)) operands.lod = c.scalar(next());
  if (has_bit(mask, Grad)) {
    operands.dx = c.operand(next()).span();
    operands.dy = c.operand(next()).span();
  }
  if (has_bit(mask, ConstOffset)) operands.offset = c.indices(c.fixed(next()));
  if (has_bit(mask, Offset)) operands.offset = c.indices(next());
  if (has_bit(mask, ConstOffsets)) operands.gather_offsets = c.operand(c.fixed(next()), 8).span();
  if (has_bit(mask, Sample)) operands.sample = c.index(next());
  if (has_bit(mask, MinLod)) operands.min_lod = c.scalar(next());
  if (has_bit(mask, MakeTexelAvailable)) next();
  if (has_bit(mask, MakeTexelVisible)) next();
  if (has_bit(mask, Offsets)) operands.gather_offsets = c.operand(next(), 8).span();
  if (has_bit(mask, NonPrivateTexel)) operands.access_flags |= ir::kCoherent;
  if (has_bit(mask, VolatileTexel)) operands.access_flags |= ir::kVolatile;
  return operands;
}

std::span<const Value> leading(Context& c, std::span<const Value> scalars, uint32_t count) {
  if (scalars.size() < count)
    fail(Invalid, c.word(), "this image needs %u coordinates, not %u", count, size32(scalars));
  return scalars.first(count);
}

// The validator wants the status word tested where it is extracted, so the code is the outcome and not the word.
Value residency(Builder& b, Value tuple) { return b.unary(Op::IsResident, b.extract(tuple, ir::kStatusElement)); }

void define_texel(Context& c, const Instruction& inst, std::span<const Value> texel, Value is_resident) {
  std::span<Value> scalars = c.result(inst);
  if (is_resident && !scalars.empty()) {
    scalars[0] = c.b().convert(Op::ZExt, ir::Type::I32, is_resident);
    scalars = scalars.subspan(1);
  }
  if (scalars.size() > texel.size()) fail(Invalid, inst.word(), "a texel has at most %u components", size32(texel));
  std::copy_n(texel.begin(), scalars.size(), scalars.begin());
}

}  // namespace dovetail::translator
