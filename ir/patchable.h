// Specialization constants that keep a place in the DXIL, so that their values can be changed after translation.
#pragma once

#include <cstdint>

namespace dovetail::ir {

// The values are stored in containers.
enum class ConstantKind : uint8_t { Bool = 1, Signed, Unsigned, Float };

// One OpSpecConstant with an id; several may share that. Code reads number N of a shader's table in 32-bit words:
// `patchable 2N` is the low one, and `patchable 2N+1` the high one of a 64-bit type.
struct PatchableConstant {
  uint64_t value = 0;  // Zero-extended. A boolean is 0 or 1.
  uint32_t id = 0;
  ConstantKind kind = ConstantKind::Bool;
  uint8_t bits = 32;
  bool fixed = false;  // The value has shaped the shader, so no other will do.
};

}  // namespace dovetail::ir
