// Decides which root parameter serves each binding. One procedure serves a layout and a pipeline without one.
//
// Push constants, runtime data and heap tables come first, a parameter each. Then each set has up to three tables:
// views, samplers and dynamic buffers. An unbounded array has a table of its own, since nothing can follow it.
#pragma once

#include <dovetail.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>

#include "ir/base/vec.h"

namespace dovetail::service {

// D3D12_DESCRIPTOR_RANGE_FLAGS.
constexpr uint32_t kVolatileDescriptors = 0x1;
constexpr uint32_t kVolatileData = 0x2;
constexpr uint32_t kAnyDataFlag = 0xe;

// A description's DOVETAIL_DESCRIPTOR_FLAGS as D3D12 has them. Throws if they contradict each other.
std::optional<uint32_t> read_descriptor_flags(uint32_t given);

// What the root signature needs to know of a binding besides what the caller is told.
struct RootDetail {
  bool dynamic = false;
  bool shares_place = false;    // With the binding before it: another class of a mutable descriptor.
  uint32_t constant_words = 0;  // Of root constants; 0 makes a binding that is placed in the root a root descriptor.
  dovetail_static_sampler sampler{};
  uint32_t range_flags = kVolatileDescriptors | kVolatileData;
};

// Registers through which shaders reach a binding. An alias adds a second range over the same descriptors.
struct RootRange {
  uint32_t binding;  // An index into RootPlan::bindings.
  uint32_t space;
  uint32_t base_register;
  uint32_t count;
};

struct RootPlan {
  explicit RootPlan(ir::Arena& arena) : bindings(arena), details(arena), parameters(arena) {}

  // Add them in `binding_order`, with a `placement`, and with an `offset` if that is the heap.
  void add(const dovetail_root_binding& binding, const RootDetail& detail = {});
  // Makes the parameters, and tells each binding its own. Throws if they cannot fit in 64 words.
  void place();

  ir::Vec<dovetail_root_binding> bindings;
  ir::Vec<RootDetail> details;  // One for each binding.
  ir::Vec<dovetail_root_parameter> parameters;
  uint32_t words = 0;
};

// The order of both root bindings and resources.
template <class Binding>
auto binding_order(const Binding& binding) {
  return std::tuple(binding.origin, binding.set, binding.binding, binding.resource_class);
}

// "set 1, binding 2", "the push constants" and so on, for messages.
struct BindingName {
  BindingName(dovetail_origin origin, uint32_t set, uint32_t binding);
  template <class Binding>
  explicit BindingName(const Binding& named) : BindingName(named.origin, named.set, named.binding) {}

  std::array<char, 48> text{};
};

// D3D12_ROOT_SIGNATURE_FLAGS. root_signature_format.cpp checks them against the header, which is slow to compile.
constexpr uint32_t kAllowInputLayout = 0x1;
constexpr uint32_t kAllowStreamOutput = 0x40;
constexpr uint32_t kViewHeapIndexed = 0x400;
constexpr uint32_t kSamplerHeapIndexed = 0x800;
constexpr uint32_t kRootWords = 64;

// The result points into `plan` and `arena`, and its container is left for dxil::sign. Throws if registers overlap.
dovetail_root_signature write_root_signature(ir::Arena& arena, const RootPlan& plan, std::span<const RootRange> aliases,
                                             uint32_t flags);

// For dxil::sign.
inline std::span<uint8_t> container_of(const dovetail_root_signature& written) {
  return {static_cast<uint8_t*>(const_cast<void*>(written.data)), written.size};
}

}  // namespace dovetail::service
