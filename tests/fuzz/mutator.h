// Damages SPIR-V in ways that get past the first checks, which random bytes rarely do.
#pragma once

#include "tests/support/dice.h"
#include "tests/support/spirv.h"

namespace dovetail::test {

enum class Focus : uint8_t {
  Anywhere,
  Interface,  // Decorations, execution modes and types.
  Words,      // For data that is not SPIR-V.
};

// Makes one change: to a word, an operand, an opcode, or the list of instructions.
void mutate(Spirv& module, Focus focus, Dice& dice);

}  // namespace dovetail::test
