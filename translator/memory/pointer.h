// Variables and pointers exist only while we translate: a pointer is a description, which a load or store turns into
// whatever its variable's home calls for.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "translator/scan/module.h"
#include "translator/values/types.h"

namespace dovetail::translator {

enum class Home : uint8_t {
  Slots,          // SSA values.
  Constant,       // An array that only ever holds one constant, so its one store is skipped.
  Array,          // Indexed variables, and all workgroup memory.
  Split,          // A struct whose members have homes of their own.
  Payload,        // A task payload: an array for each member.
  Ports,          // Inputs, and the outputs of tessellation control and mesh shaders.
  Computed,       // A built-in input that we work out ourselves.
  UniformBuffer,  // Push constants and shader records too.
  StorageBuffer,
  Address,     // Whatever a buffer address points into.
  Descriptor,  // Images, samplers and acceleration structures.
  Chosen,      // One of several variables, as a variable pointer decides at run time.
};

// Which of a descriptor's views an operation needs.
enum class View : uint8_t { Resource, Sampler, ComparisonSampler };

// Past this, carrying a variable's scalars through loops and merges costs more than an array does.
constexpr uint32_t kMostSlots = 1024;

struct RayFields;
struct Snapshot;

struct Variable {
  const Module* module = nullptr;
  const VariableUse* use = nullptr;
  const Type* type = nullptr;
  uint32_t number = 0;  // One past its place among the globals, so that a null pointer names none.
  Home home = Home::Slots;
  Layout layout = Layout::Scalars;
  uint8_t outer_levels = 0;  // Of arrays whose indices pick a descriptor or vertex and not a place in memory.
  uint8_t access_flags = 0;  // Of every access to it.
  uint32_t first_slot = kAbsent;
  ArrayId array;            // The first, for a payload.
  uint32_t first_byte = 0;  // In an array that it shares.
  ArrayId wide_array;       // Holds the 64-bit scalars of a workgroup variable of words, for their atomics.
  spv::BuiltIn computed = spv::BuiltIn::Max;
  std::span<const PortId> ports;  // One for each word of an input or output; none for a word that means nothing.
  std::array<ResourceId, 3> resources{};  // By View, made on first use.
  std::span<Variable> members;            // For Split.
  const Snapshot* snapshot = nullptr;     // If it is the copy of a large value.
  RayFields* ray_fields = nullptr;        // Of ray data, made on first use.

  bool has_mirror() const { return home == Home::Array && first_slot != kAbsent; }
  bool is_in(spv::StorageClass storage) const { return use != nullptr && use->storage == storage; }
  // D3D12 does not promise to index those dynamically.
  bool is_root_constants() const {
    return is_in(spv::StorageClass::PushConstant) || is_in(spv::StorageClass::ShaderRecordBufferKHR);
  }
};

// An index that is not folded into the offset. `count` is 0 if it has no bound.
struct Term {
  Value index;
  uint32_t stride;
  uint32_t count;
  const Term* next;
};

// The place `offset + the sum of index * stride over the terms`, in the units of the variable's layout.
struct Pointer {
  Variable* variable = nullptr;
  const Type* type = nullptr;  // What it points to.
  const Term* terms = nullptr;
  uint32_t offset = 0;
  Value element;        // The descriptor or vertex; for Address, the high half.
  Value choice;         // For Chosen, the variable's number.
  uint32_t stride = 0;  // Of the array or vector whose element it points to, if that is known.
  MatrixLayout matrix;
  uint8_t outer_levels = 0;  // Still to be indexed.
  uint8_t access_flags = 0;  // Of the structs that it leads through.
};

}  // namespace dovetail::translator
