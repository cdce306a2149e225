// What must hold for any input, through the public API.
#pragma once

#include <string>

#include "tests/fuzz/input.h"

namespace dovetail::test {

struct Outcome {
  bool accepted = false;
  std::string message;  // Why it was refused.
  std::string fault;    // Empty if all is well.
};

// A pipeline must give valid DXIL, or a message that is not about a fault of ours. A cache must not change the DXIL.
// Either way, all memory must come back.
Outcome run_target(const FuzzInput& input);

// A cache that holds the input's pipeline.
Spirv save_cache(const FuzzInput& input);

}  // namespace dovetail::test
