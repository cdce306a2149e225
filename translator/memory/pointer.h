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
  Payload,        // A task payload: an array for each member.
  Ports,          // Inputs, and the outputs of tessellation control and mesh shaders.
  Computed,       // A built-in input that we work out ourselves.
  UniformBuffer,  // Push constants too.
  StorageBuffer,
  Address,     // Whatever a buffer address points into.
  Descriptor,  // Images, samplers and acceleration structures.
  Chosen,      // One of several variables, as a variable pointer decides at run time.
};

// Which of a descriptor's views an operation needs.
enum class View : uint8_t { Resource, Sampler, ComparisonSampler };

constexpr uint16_t kNoPort = 0xffff;

struct Variable {
  const Module* module = nullptr;
  const VariableUse* use = nullptr;
  const Type* type = nullptr;
  uint32_t number = 0;  // One past its place among the globals, so that a null pointer names none.
  Home home = Home::Slots;
  Layout layout = Layout::Scalars;
  uint8_t outer_levels = 0;         // Of arrays whose indices pick a descriptor or vertex and not a place in memory.
  uint32_t first = 0;               // Its first slot or array; for Computed, the spv::BuiltIn.
  uint32_t wide_array = kAbsent;    // Holds the 64-bit scalars of a workgroup variable of words, for their atomics.
  uint32_t carried_by = 0;          // The last loop that made params for it.
  std::span<const uint16_t> ports;  // One for each word of an input or output.
  std::array<uint32_t, 3> resources{kAbsent, kAbsent, kAbsent};  // By View, made on first use.
};

// An index that is not constant. `count` is 0 if it has no bound.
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
  bool is_coherent = false;  // For Address: it leads through a struct with Coherent members.
};

}  // namespace dovetail::translator
