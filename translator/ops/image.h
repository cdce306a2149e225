// What the instructions on images share: the image, the optional operands, and the shape of the result.
#pragma once

#include <span>

#include "translator/memory/resources.h"

namespace dovetail::translator {

// Everything here comes from the variable's own type, so that operation and declaration cannot disagree.
struct Image {
  ImageType type;
  const Type* number;
  ir::Resource resource;
  Value handle;
  uint32_t dimensions;   // Of a place in it, without the layer. A cube that is sampled has three.
  uint32_t coordinates;  // With the layer.
  uint8_t access_flags;  // Of its variable.

  ir::Type overload() const { return number->kind == TypeKind::Float ? ir::Type::F32 : ir::Type::I32; }
  bool is_cube() const { return type.dimension == spv::Dim::Cube; }
};
Image find_image(Context& c, const Value* scalars, Usage usage = {});

struct ImageOperands {
  Value bias;
  Value lod;
  Value sample;
  Value min_lod;
  std::span<const Value> dx;
  std::span<const Value> dy;
  std::span<const Value> offset;
  std::span<const Value> gather_offsets;
  uint8_t access_flags = 0;
};
ImageOperands read_image_operands(Context& c, const Instruction& inst, uint32_t first);

// The first `count` scalars of an operand, which may have more.
std::span<const Value> leading(Context& c, std::span<const Value> scalars, uint32_t count);

// Whether the texels of a load or sample were resident, as the residency code that our sparse results carry.
Value residency(Builder& b, Value tuple);
// Defines a result from as many of `texel` as it has, after a residency code if there is one.
void define_texel(Context& c, const Instruction& inst, std::span<const Value> texel, Value is_resident);

}  // namespace dovetail::translator
