// What each output may depend on: the view index, and which registers of the inputs. It errs toward more.
//
// Cost: one walk over the entry and patch-constant functions, and a second over their loops.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "ir/passes/liveness.h"
#include "ir/shader.h"

namespace dovetail::dxil {

// A set of the bits below.
using Sources = uint64_t;

constexpr Sources kViewSource = Sources{1} << 63;
constexpr Sources input_source(uint32_t row) { return Sources{1} << std::min(row, 31U); }
// The last two registers share a bit.
constexpr Sources patch_source(uint32_t row) { return Sources{1} << (32 + std::min(row, 30U)); }

// For each output port. Every port that live code reads must have its place in a signature.
std::span<Sources> find_dependences(const ir::Shader& shader, const ir::Liveness& liveness);

}  // namespace dovetail::dxil
