// What each output may depend on: the view index, and which registers of the inputs. It errs toward more.
//
// Cost: one walk over the entry and patch-constant functions, and at most five over their loops.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "ir/analysis/liveness.h"
#include "ir/shader.h"

namespace dovetail::ir {

// A set of the bits below.
using Sources = uint64_t;

constexpr Sources kViewSource = Sources{1} << 63;
constexpr Sources input_source(uint32_t row) { return Sources{1} << std::min(row, 31U); }
// The last two registers share a bit.
constexpr Sources patch_source(uint32_t row) { return Sources{1} << (32 + std::min(row, 30U)); }

struct Dependences {
  Table<PortId, Sources> outputs;
  Sources topology = 0;  // Of a mesh shader: its counts and indices, and which vertex or primitive it writes.
};

// Every input that live code reads must have its place in a signature.
Dependences find_dependences(const Shader& shader, const Liveness& liveness);

}  // namespace dovetail::ir
