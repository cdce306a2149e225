// Images without a sampler: loads, stores, texel pointers and size queries.
#include <algorithm>

#include "translator/memory/memory.h"
#include "translator/ops/image.h"
#include "translator/values/numbers.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;
using enum ir::Type;
using Coordinates = std::array<Value, 3>;

const Value* image_scalars(Context& c, Id id) { return leading(c, c.operand(id).span(), kDescriptorScalars).data(); }

Coordinates texel_coordinates(Context& c, const Image& image, std::span<const Value> given) {
  Builder& b = c.b();
  if (image.is_cube() && !image.type.storage) fail(Invalid, c.word(), "a sampled cube image has no texel coordinates");
  if (image.resource.input_attachment && c.shader.stage != ir::Stage::Fragment) {
    fail(Invalid, c.word(), "only a fragment shader has input attachments");
  }
  Coordinates coordinates;
  given = leading(c, given, image.resource.input_attachment ? 2 : image.coordinates);
  for (uint32_t i = 0; i < given.size(); ++i) {
    coordinates[i] = given[i];
    if (image.resource.input_attachment) {
      coordinates[i] =
          b.iadd(b.emit(Op::FToS, I32, {load_built_in(c, ir::BuiltIn::FragCoord, F32, i)}), coordinates[i]);
    }
  }
  if (image.resource.input_attachment) coordinates[2] = load_built_in(c, ir::BuiltIn::AttachmentLayer, I32);
  return coordinates;
}

Coordinates texel_offset(Context& c, const Image& image, std::span<const Value> given) {
  Coordinates offset;
  if (given.empty()) return offset;
  given = leading(c, given, image.dimensions);
  for (uint32_t i = 0; i < given.size(); ++i) offset[i] = c.b().resize(I32, given[i], true);
  return offset;
}

Value sample_number(Context& c, const Image& image, const ImageOperands& operands) {
  if (image.type.multisampled != static_cast<bool>(operands.sample)) {
    fail(Invalid, c.word(), "a multisampled image needs the Sample operand, and no other image may have it");
  }
  return operands.sample;
}

uint8_t access_flags(const Context& c, const Image& image, const ImageOperands& operands) {
  if (!image.type.storage) return 0;
  return image.access_flags | operands.access_flags | (c.in_critical_section ? ir::kCoherent : 0);
}

bool has_levels(const Image& image) { return !image.type.multisampled && image.type.dimension != spv::Dim::Buffer; }

}  // namespace

void translate_texel_load(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const ImageOperands operands = read_image_operands(c, inst, op_image_read::kOperands);
  const Image image =
      find_image(c, image_scalars(c, inst[op_image_read::kImage]), {.is_coherent = operands.access_flags != 0});
  const Coordinates at = texel_coordinates(c, image, c.indices(inst[op_image_read::kCoordinate]));
  const Coordinates offset = texel_offset(c, image, operands.offset);
  Value level = sample_number(c, image, operands);
  if (has_levels(image) && !image.type.storage) level = operands.lod ? b.resize(I32, operands.lod, true) : b.i32(0);
  const Value tuple = b.emit(Op::LoadTexel, image.overload(),
                             {image.handle, level, at[0], at[1], at[2], offset[0], offset[1], offset[2]}, 0,
                             access_flags(c, image, operands));

  std::array<Value, 4> texel;
  for (uint32_t i = 0; i < texel.size(); ++i) {
    const ir::Type type = image.number->scalar;
    const uint32_t absent = i == 3 ? 1 : 0;
    if (i >= image.resource.components) {
      texel[i] = type == F32 ? b.real(type, absent) : b.constant(type, absent);
    } else {
      texel[i] = b.extract(tuple, i);
      if (type == I64) texel[i] = join_words(b, I64, texel[i], b.extract(tuple, 1));
    }
  }
  const bool is_sparse = inst.opcode() == OpImageSparseFetch || inst.opcode() == OpImageSparseRead;
  define_texel(c, inst, texel, is_sparse ? residency(b, tuple) : Value());
}

void translate_texel_store(Context& c, const Instruction& inst) {
  const ImageOperands operands = read_image_operands(c, inst, op_image_write::kOperands);
  const Image image = find_image(c, image_scalars(c, inst[op_image_write::kImage]),
                                 {.writes = true, .is_coherent = operands.access_flags != 0});
  const Coordinates at = texel_coordinates(c, image, c.indices(inst[op_image_write::kCoordinate]));
  std::span<const Value> texel = c.operand(inst[op_image_write::kTexel]).span();
  if (texel.empty()) fail(Invalid, inst.word(), "a texel has no components");
  std::array<Value, 2> halves;
  if (image.number->bits == 64) texel = halves = split_words(c.b(), texel[0]);
  // A typed store must write all four components, whatever the format.
  const auto component = [&](size_t i) { return texel[i < texel.size() ? i : 0]; };
  c.b().emit(Op::StoreTexel, image.overload(),
             {image.handle, at[0], at[1], at[2], component(0), component(1), component(2), component(3),
              sample_number(c, image, operands)},
             {}, access_flags(c, image, operands));
}

void translate_texel_pointer(Context& c, const Instruction& inst) {
  const Value* image = leading(c, load(c, c.pointer(inst[op_image_read::kImage])), kDescriptorScalars).data();
  Definition made{&c.type(inst.result_type()), Definition::Kind::Texel};
  made.texel = c.arena.make<TexelPointer>(TexelPointer{image, c.indices(inst[op_image_read::kCoordinate])});
  c.define(inst.result(), made);
}

Location locate_texel(Context& c, const TexelPointer& texel, const Type& type) {
  const Image image = find_image(c, texel.image, {.writes = true});
  if (image.type.multisampled) fail(Unsupported, c.word(), "D3D12 has no atomics on multisampled images");
  if (image.resource.components != 1 || image.number->scalar != type.scalar) {
    fail(Invalid, c.word(), "an atomic operation needs an image with one component of its type");
  }
  return {image.handle, texel_coordinates(c, image, texel.coordinates)};
}

void translate_size_query(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const Image image = find_image(c, image_scalars(c, inst[op_image_query::kImage]));
  Value level;
  if (has_levels(image))
    level =
        inst.opcode() == OpImageQuerySizeLod && !image.type.storage ? c.index(inst[op_image_query::kLevel]) : b.i32(0);
  const Value sizes = b.emit(Op::Dimensions, Void, {image.handle, level});
  std::array<Value, 3> results;
  uint32_t count = 1;
  if (inst.opcode() == OpImageQueryLevels || inst.opcode() == OpImageQuerySamples) {
    if (image.type.dimension == spv::Dim::Buffer) fail(Invalid, inst.word(), "a buffer has neither levels nor samples");
    results[0] = b.extract(sizes, 3);
  } else {
    count = image.is_cube() ? (image.type.arrayed ? 3 : 2) : image.coordinates;
    for (uint32_t i = 0; i < count; ++i) results[i] = b.extract(sizes, i);
    // A cube storage image is an array of its faces.
    if (image.is_cube() && image.type.storage && count == 3) results[2] = b.with(Op::UDiv, results[2], 6);
  }
  for (uint32_t i = 0; i < count; ++i) results[i] = b.resize(c.type(inst.result_type()).scalar, results[i], false);
  c.result(inst, std::span(results).first(count));
}

}  // namespace dovetail::translator
