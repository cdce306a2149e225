// The data that ray-tracing shaders pass to each other: payloads, callable data and hit attributes.
//
// A shader works on its own copy of such data, and exchanges it as 32-bit fields. Each field is an array of one
// element, with the storage RayField:
//
//   %depth = load_array @in.depth, 0       a callee loads its fields first,
//   store_array @out.depth, 0, %next       a caller stores them just before a call,
//   trace_ray @0, ...
//   %colour = load_array @out.colour, 0    and loads them just after it,
//   store_array @in.colour, 0, %colour     and a callee stores those that it has changed just before it ends.
//
// So no outgoing field keeps a value from one call to the next.
#pragma once

#include <cstdint>

#include "ir/id.h"
#include "ir/interface.h"

namespace dovetail::ir {

constexpr uint32_t kMostRayFields = 1U << 12;  // Of one variable. docs/limits.md lists it.

enum class RayChannel : uint8_t { Payload, Callable, Attributes };

// For Array::access: who reads and who writes a field of a payload. The order is DXIL's.
enum class PayloadUser : uint8_t { Caller, ClosestHit, Miss, AnyHit };
constexpr uint8_t read_by(PayloadUser user) { return static_cast<uint8_t>(1U << 2 * static_cast<unsigned>(user)); }
constexpr uint8_t written_by(PayloadUser user) { return static_cast<uint8_t>(read_by(user) << 1); }

// One variable. Once linked, its fields are exactly the members of a struct, and a callee has the incoming variables
// that DXR gives its stage.
struct RayVariable {
  RayChannel channel = RayChannel::Payload;
  bool incoming = false;  // It is a parameter of the entry point.
  uint16_t layout = 0;    // The linker's: variables of one channel share a struct if this is equal.
  uint32_t first_field = 0;
  uint32_t fields = 0;
  NameId name{};
  uint32_t word = 0;  // Of its declaration.

  ArrayId field(uint32_t position) const { return ArrayId(first_field + position); }
};

}  // namespace dovetail::ir
