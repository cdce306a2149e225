// SPIR-V to IR. A module is scanned once, and can then be translated many times, from many threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "ir/base/arena.h"
#include "ir/shader.h"

namespace dovetail::translator {

struct Module;

struct EntryPoint {
  std::string_view name;  // Followed by a NUL.
  ir::Stage stage;
};

// Copies and indexes a module of either byte order and any alignment. The result lives as long as the arena.
// Throws ir::Error.
const Module& scan_module(ir::Arena& arena, std::span<const std::byte> bytes);

// In this machine's byte order.
std::span<const uint32_t> words(const Module& module);

// A library has none. A module whose entry points are all of stages that we refuse fails to scan.
std::span<const EntryPoint> entry_points(const Module& module);

// Whether the module has a specialization constant with this id, and how a caller should encode its value.
enum class SpecializationType : uint8_t { Absent, Bool, Signed, Unsigned, Float };
struct SpecializationInfo {
  SpecializationType type = SpecializationType::Absent;
  uint32_t bits = 0;
};
SpecializationInfo find_specialization(const Module& module, uint32_t id);

// Bit n is set if anything may refer to a specialization constant whose id is n modulo 64. It reads the whole module.
uint64_t find_used_specializations(const Module& module);

// The bytes of a VkSpecializationMapEntry, zero-extended.
struct Specialization {
  uint32_t id;
  uint64_t bits;
};

// Everything that the IR depends on besides the module and the entry point.
struct Options {
  std::span<const Specialization> specializations;
  std::span<const Module* const> libraries;  // Their exports resolve the imports of the module and of each other.
  uint32_t max_shader_model = 8;             // The minor version. Some operations have an older, longer form.
  uint32_t subgroup_size = 0;        // Unless 0, the SubgroupSize of a module before SPIR-V 1.6. No wave may be larger.
  uint32_t shader_record_bytes = 0;  // Unless 0, the bound of a runtime array in a shader record.
  bool opacity_micromaps = false;    // Any ray query may meet them.
  bool native_16_bit = true;
  bool optimise = true;
  bool strict_float = false;
  bool fast_math = false;  // Unless `strict_float`.
  bool keep_functions = false;
  bool relaxed_precision = false;  // With `native_16_bit`.
  bool patchable = false;
};

// `entry` indexes `entry_points(module)`. Throws ir::Error.
ir::Shader translate(ir::Arena& arena, const Module& module, uint32_t entry, const Options& options);

}  // namespace dovetail::translator
