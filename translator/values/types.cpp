#include "translator/values/types.h"

#include <algorithm>

#include "ir/limits.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;

constexpr uint32_t kHuge = 1U << 30;

uint32_t saturate(uint64_t size) { return static_cast<uint32_t>(std::min<uint64_t>(size, kHuge)); }

uint32_t round_up(uint32_t size, uint32_t alignment) { return (size + alignment - 1) / alignment * alignment; }

void make_leaf(Type& type, TypeKind kind, ir::Type scalar, uint32_t scalars) {
  type.kind = kind;
  type.scalar = scalar;
  type.scalars = scalars;
  type.words = type.bits == 64 ? 2 : scalars;
  type.bytes = type.packed_bytes = scalars * type.bits / 8;
  type.alignment = type.bits / 8;
}

void make_opaque(Type& type, TypeKind kind, uint32_t scalars) {
  make_leaf(type, kind, ir::Type::I32, scalars);
  type.is_plain = false;
}

// Halves that are only stored and converted need no 16-bit operations either.
bool widens(const Context& c, bool is_float) {
  const auto computes_halves = [](const TranslationUnit& unit) { return unit.module->capabilities.float16; };
  return !c.options.native_16_bit && (!is_float || std::ranges::none_of(c.units, computes_halves));
}

void make_number(const Context& c, Type& type, const Instruction& inst) {
  const bool is_float = inst.opcode() == OpTypeFloat;
  const uint32_t bits = inst[op_type_number::kWidth];
  if ((bits != 16 && bits != 32 && bits != 64 && (bits != 8 || is_float)) ||
      (is_float && inst.size() > op_type_number::kSignedness)) {
    fail(Unsupported, inst.word(), "this %u-bit %s type is not supported", bits, is_float ? "float" : "integer");
  }
  type.bits = static_cast<uint8_t>(bits);
  type.is_signed = !is_float && inst[op_type_number::kSignedness] != 0;
  const ir::Type native = is_float ? ir::float_type(bits) : ir::integer_type(bits);
  make_leaf(type, is_float ? TypeKind::Float : TypeKind::Int,
            bits == 16 && widens(c, is_float) ? ir::Type::I32 : native, 1);
}

const Type* nest(Context& c, Type& type, const Type& part) {
  if (part.depth >= ir::limits::kTypeDepth) {
    fail(OverLimit, c.word(), "types nest deeper than the limit of %u", ir::limits::kTypeDepth);
  }
  type.depth = std::max<uint8_t>(type.depth, part.depth + 1);
  return &part;
}

void contain(Context& c, Type& type, const Type& part) {
  if (part.kind == TypeKind::Void || part.kind == TypeKind::Function) {
    fail(Invalid, c.word(), "a composite cannot hold the type %%%u", part.id);
  }
  nest(c, type, part);
  type.alignment = std::max(type.alignment, part.alignment);
  type.is_plain &= part.is_plain;
  type.has_ray_query |= part.has_ray_query;
  type.access_flags |= part.access_flags;
}

void make_sequence(Context& c, Type& type, TypeKind kind, const Type& element, uint32_t length) {
  contain(c, type, element);
  type.kind = kind;
  type.element = &element;
  type.length = length;
  type.scalar = element.scalar;
  type.bits = element.bits;
  type.is_signed = element.is_signed;
  if (kind == TypeKind::Array)
    type.stride = c.module().decoration_value(type.id, spv::Decoration::ArrayStride).value_or(0);
  const uint64_t count = length == 0 ? kHuge : length;
  type.scalars = saturate(count * element.scalars);
  type.words = saturate(count * element.words);
  type.packed_bytes = saturate(count * element.packed_bytes);
  type.bytes = saturate(count * (kind == TypeKind::Array ? type.stride : element.bytes));
}

void make_vector_or_matrix(Context& c, Type& type, const Instruction& inst) {
  const Type& element = c.type(inst[op_type_sequence::kElement]);
  const bool is_vector = inst.opcode() == OpTypeVector;
  const bool fits = is_vector ? element.kind >= TypeKind::Bool && element.kind <= TypeKind::Float
                              : element.kind == TypeKind::Vector && element.element->kind == TypeKind::Float;
  if (!fits || inst[op_type_sequence::kLength] < 2 || inst[op_type_sequence::kLength] > 4) {
    fail(Invalid, inst.word(), "a vector has 2 to 4 scalars, and a matrix 2 to 4 vectors of floats");
  }
  make_sequence(c, type, is_vector ? TypeKind::Vector : TypeKind::Matrix, element, inst[op_type_sequence::kLength]);
}

uint32_t array_length(Context& c, Id id) {
  const Value length = c.scalar(c.fixed(id));
  if (!length.is_constant() || !ir::is_integer(length.type()) || c.b().bits(length) == 0) {
    fail(Invalid, c.word(), "an array's length is not a positive integer constant");
  }
  return saturate(c.b().bits(length));
}

void read_struct_decorations(const Module& module, Type& type, std::span<Member> members) {
  uint32_t read_only = 0;
  module.for_each_decoration(type.id, [&](const Decoration& decoration) {
    type.is_buffer_block |= decoration.kind == spv::Decoration::BufferBlock;
    type.is_block |= decoration.kind == spv::Decoration::Block;
    if (decoration.member >= members.size()) return;
    Member& member = members[decoration.member];
    switch (decoration.kind) {
      case spv::Decoration::Offset: member.offset = module.operand(decoration); break;
      case spv::Decoration::MatrixStride: member.matrix.stride = module.operand(decoration); break;
      case spv::Decoration::RowMajor: member.matrix.row_major = true; break;
      case spv::Decoration::NonWritable: ++read_only; break;
      case spv::Decoration::Coherent: type.access_flags |= ir::kCoherent; break;
      case spv::Decoration::Volatile: type.access_flags |= ir::kVolatile; break;
      default: break;
    }
  });
  type.is_read_only = read_only >= members.size();
}

void make_struct(Context& c, Type& type, const Instruction& inst) {
  const std::span<Member> members = c.arena.make_span<Member>(inst.from(op_type_struct::kMembers).size());
  type.kind = TypeKind::Struct;
  type.members = members;
  type.length = size32(members);
  read_struct_decorations(c.module(), type, members);
  for (uint32_t i = 0; i < members.size(); ++i) {
    Member& member = members[i];
    const Type& part = c.type(inst[op_type_struct::kMembers + i]);
    contain(c, type, part);
    member.type = &part;
    member.first_scalar = type.scalars;
    member.first_word = type.words;
    member.packed_offset = round_up(type.packed_bytes, part.alignment);
    type.packed_bytes = saturate(uint64_t{member.packed_offset} + part.packed_bytes);
    const Type* inner = &part;
    while (inner->kind == TypeKind::Array) inner = inner->element;
    // Some compilers decorate every member of a row-major block, matrix or not.
    if (inner->kind != TypeKind::Matrix) member.matrix = {};
    uint64_t bytes = part.bytes;
    if (part.kind == TypeKind::Matrix) {
      bytes = uint64_t{member.matrix.stride} * (member.matrix.row_major ? part.element->length : part.length);
    }
    type.scalar = i == 0 || type.scalar == part.scalar ? part.scalar : ir::Type::Void;
    type.scalars = saturate(uint64_t{type.scalars} + part.scalars);
    type.words = saturate(uint64_t{type.words} + part.words);
    type.bytes = std::max(type.bytes, saturate(member.offset + bytes));
  }
  type.packed_bytes = round_up(type.packed_bytes, type.alignment);
}

void make_pointer(Context& c, Type& type, const Instruction& inst) {
  type.storage = spv::StorageClass{inst[op_type_pointer::kStorage]};
  if (type.storage == spv::StorageClass::PhysicalStorageBuffer) {
    make_leaf(type, TypeKind::Pointer, ir::Type::I32, kAddressScalars);
  } else {
    make_opaque(type, TypeKind::Pointer, kPointerScalars);
  }
  type.stride = c.module().decoration_value(type.id, spv::Decoration::ArrayStride).value_or(0);
  if (inst.opcode() == OpTypeForwardPointer) return;
  // Nothing that walks a type follows an address, so linked structures may be of any depth.
  type.element = type.is_address() ? &c.type(inst[op_type_pointer::kPointee])
                                   : nest(c, type, c.type(inst[op_type_pointer::kPointee]));
}

void make_image(Context& c, Type& type, const Instruction& inst) {
  make_opaque(type, TypeKind::Image, kDescriptorScalars);
  type.element = &c.type(inst[op_type_image::kSampledType]);
  if (type.element->kind != TypeKind::Int && type.element->kind != TypeKind::Float) {
    fail(Invalid, inst.word(), "an image's sampled type is not a number");
  }
  const spv::Dim dimension{inst[op_type_image::kDimension]};
  constexpr uint32_t kUsedWithoutSampler = 2;
  type.image = {.dimension = dimension,
                .format = spv::ImageFormat{inst[op_type_image::kFormat]},
                .arrayed = inst[op_type_image::kArrayed] != 0,
                .multisampled = inst[op_type_image::kMultisampled] != 0,
                .storage = inst[op_type_image::kSampled] == kUsedWithoutSampler && dimension != spv::Dim::SubpassData};
}

void make_function(Context& c, Type& type, const Instruction& inst) {
  type.kind = TypeKind::Function;
  type.is_plain = false;
  type.element = nest(c, type, c.type(inst[op_type_function::kReturn]));
  const std::span<Member> parameters = c.arena.make_span<Member>(inst.size() - op_type_function::kParameters);
  for (uint32_t i = 0; i < parameters.size(); ++i)
    parameters[i].type = nest(c, type, c.type(inst[op_type_function::kParameters + i]));
  type.members = parameters;
}

void make_type(Context& c, Type& type, const Instruction& inst) {
  switch (inst.opcode()) {
    case OpTypeVoid: return;
    case OpTypeBool: return make_leaf(type, TypeKind::Bool, ir::Type::Bool, 1);
    case OpTypeInt:
    case OpTypeFloat: return make_number(c, type, inst);
    case OpTypeVector:
    case OpTypeMatrix: return make_vector_or_matrix(c, type, inst);
    case OpTypeArray:
      return make_sequence(c, type, TypeKind::Array, c.type(inst[op_type_sequence::kElement]),
                           array_length(c, inst[op_type_sequence::kLength]));
    case OpTypeRuntimeArray:
      return make_sequence(c, type, TypeKind::Array, c.type(inst[op_type_sequence::kElement]), 0);
    case OpTypeStruct: return make_struct(c, type, inst);
    case OpTypePointer:
    case OpTypeForwardPointer: return make_pointer(c, type, inst);
    case OpTypeImage: return make_image(c, type, inst);
    case OpTypeSampler: return make_opaque(type, TypeKind::Sampler, kDescriptorScalars);
    case OpTypeSampledImage:
      type.element = &c.type(inst[op_type_sampled_image::kImage]);
      if (type.element->kind != TypeKind::Image)
        fail(Invalid, inst.word(), "%%%u is not an image type", inst[op_type_sampled_image::kImage]);
      return make_opaque(type, TypeKind::SampledImage, 2 * kDescriptorScalars);
    case OpTypeAccelerationStructureKHR: return make_opaque(type, TypeKind::AccelerationStructure, kDescriptorScalars);
    case OpTypeRayQueryKHR: type.has_ray_query = true; return make_opaque(type, TypeKind::RayQuery, 1);
    case OpTypeFunction: return make_function(c, type, inst);
    default:
      if (inst.opcode() != OpTypeHitObjectNV && inst.opcode() != newer::kOpTypeHitObject) refuse(inst);
      return make_opaque(type, TypeKind::HitObject, 1);
  }
}

}  // namespace

void declare_type(Context& c, const Instruction& inst) {
  Definition& definition = c.definition(inst[op_type::kResult]);
  if (definition.kind == Definition::Kind::None) {
    Type& type = *c.arena.make<Type>(inst[op_type::kResult]);
    make_type(c, type, inst);
    definition = {&type, Definition::Kind::Type};
    return;
  }
  if (inst.opcode() != OpTypePointer || definition.kind != Definition::Kind::Type || !definition.type->is_address() ||
      definition.type->element != nullptr) {
    fail(Invalid, inst.word(), "%%%u is defined twice", inst[op_type::kResult]);
  }
  // Completes an OpTypeForwardPointer, which is the one change that a type ever sees.
  const_cast<Type*>(definition.type)->element = &c.type(inst[op_type_pointer::kPointee]);
}

bool types_match(Context& c, const Type& a, const Type& b) {
  c.spend(1);
  if (&a == &b) return true;
  if (a.kind != b.kind || a.scalar != b.scalar || a.bits != b.bits || a.length != b.length ||
      a.members.size() != b.members.size() || a.storage != b.storage || a.image.dimension != b.image.dimension ||
      a.image.arrayed != b.image.arrayed || a.image.multisampled != b.image.multisampled) {
    return false;
  }
  if (a.is_address()) return true;  // What it points to may hold it in turn.
  for (size_t i = 0; i < a.members.size(); ++i) {
    if (!types_match(c, *a.members[i].type, *b.members[i].type)) return false;
  }
  return a.element == nullptr || b.element == nullptr || types_match(c, *a.element, *b.element);
}

}  // namespace dovetail::translator
