// One run of a fuzz target, and how to derive another from it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/dice.h"
#include "tests/support/spirv.h"

namespace dovetail::test {

enum class FuzzTarget : uint8_t {
  Reader,  // Damaged modules, through the whole pipeline.
  Linker,  // Stages that do not belong together.
  Cache,   // A damaged saved cache.
  Patch,   // A damaged patchable container.
};

struct FuzzInput {
  FuzzTarget target = FuzzTarget::Reader;
  uint32_t options = 0;  // The seed of the pipeline's options; 0 for the defaults.
  Spirv stored;          // A saved cache, or a container after its size.
  std::vector<Spirv> modules;
};

// A later module without an entry point serves as a library.
bool is_library(const FuzzInput& input, const Spirv& module);

// Any bytes decode to some input.
FuzzInput decode(std::string_view bytes);
std::string encode(const FuzzInput& input);

// Makes one change of the kind that the target is about.
void mutate(FuzzInput& input, Dice& dice);

// Takes one of `other`'s modules, mostly in place of the one for the same stage.
void mix_stages(FuzzInput& input, const FuzzInput& other, Dice& dice);

}  // namespace dovetail::test
