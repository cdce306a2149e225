// SPIR-V types, with their sizes worked out. They belong to a translation, since specialization can change them.
#pragma once

#include <cstdint>
#include <span>

#include "translator/scan/spirv.h"

namespace dovetail::translator {

enum class TypeKind : uint8_t {
  Void,
  Bool,
  Int,
  Float,
  Pointer,
  Image,
  Sampler,
  SampledImage,
  AccelerationStructure,
  RayQuery,
  HitObject,
  Function,
  // Composites come last.
  Vector,
  Matrix,
  Array,  // A runtime array has length 0.
  Struct,
};

// The unit in which the parts of a variable are placed.
enum class Layout : uint8_t {
  Scalars,  // As in a value.
  Words,    // The same, but a 64-bit scalar takes two.
  Bytes,    // As the decorations say.
  Packed,   // In bytes too, each scalar aligned to its own size.
};

constexpr bool counts_bytes(Layout layout) { return layout == Layout::Bytes || layout == Layout::Packed; }

// A struct's member decides how the matrices inside it are laid out.
struct MatrixLayout {
  uint32_t stride = 0;
  bool row_major = false;
};

struct Type;

struct Member {
  const Type* type = nullptr;
  uint32_t first_scalar = 0;
  uint32_t first_word = 0;
  uint32_t offset = 0;
  uint32_t packed_offset = 0;
  MatrixLayout matrix;

  uint32_t start(Layout layout) const {
    return layout == Layout::Scalars ? first_scalar
           : layout == Layout::Words ? first_word
           : layout == Layout::Bytes ? offset
                                     : packed_offset;
  }
};

struct ImageType {
  spv::Dim dimension = spv::Dim::Dim2D;
  spv::ImageFormat format = spv::ImageFormat::Unknown;
  bool arrayed = false;
  bool multisampled = false;
  bool storage = false;
};

// Every value is a flat list of scalars. An image, sampler or acceleration structure is two: its variable's number and
// its element. A sampled image is an image and a sampler. A buffer address is its two halves, and a logical pointer is
// a variable's number, an element and an offset. So all of them pass through variables and phis like numbers.
constexpr uint32_t kDescriptorScalars = 2;
constexpr uint32_t kAddressScalars = 2;
constexpr uint32_t kPointerScalars = 3;

struct Type {
  Id id = 0;
  TypeKind kind = TypeKind::Void;
  ir::Type scalar = ir::Type::Void;  // What all its scalars are, or Void if they differ.
  uint8_t bits = 32;                 // Of a number, or of the numbers in a vector or matrix.
  uint8_t depth = 0;
  uint8_t alignment = 1;  // When packed.
  bool is_signed = false;
  bool is_plain = true;  // Holds only numbers, booleans and buffer addresses.
  bool has_ray_query = false;
  bool is_buffer_block = false;
  bool is_block = false;
  bool is_read_only = false;  // Every member is NonWritable.
  uint8_t access_flags = 0;   // ir::kCoherent and ir::kVolatile, if some member is decorated so.
  // Sizes saturate, so a type may be too large to use without being an error to declare.
  uint32_t scalars = 0;
  uint32_t words = 0;
  uint32_t bytes = 0;
  uint32_t packed_bytes = 0;
  uint32_t length = 0;
  uint32_t stride = 0;              // ArrayStride.
  const Type* element = nullptr;    // Also what a pointer points to, an image samples, and a function returns.
  std::span<const Member> members;  // Also a function's parameters.
  spv::StorageClass storage = spv::StorageClass::Function;
  ImageType image;

  bool is_composite() const { return kind >= TypeKind::Vector; }
  // Its numbers are narrower than any type that the device has, so each is the low bits of an I32.
  bool is_widened() const { return bits < 32 && scalar == ir::Type::I32; }
  uint64_t mask() const { return ~uint64_t{0} >> (64 - bits); }
  bool is_address() const { return kind == TypeKind::Pointer && storage == spv::StorageClass::PhysicalStorageBuffer; }
  uint32_t size(Layout layout) const {
    return layout == Layout::Scalars ? scalars
           : layout == Layout::Words ? words
           : layout == Layout::Bytes ? bytes
                                     : packed_bytes;
  }
};

// How far apart the elements of a vector, matrix or array are. `matrix` is for a matrix or one of its columns.
inline uint32_t element_stride(const Type& type, Layout layout, const MatrixLayout& matrix) {
  if (layout != Layout::Bytes) return type.element->size(layout);
  if (type.kind == TypeKind::Array) return type.stride;
  return (type.kind == TypeKind::Matrix) != matrix.row_major ? matrix.stride : type.bits / 8U;
}

}  // namespace dovetail::translator
