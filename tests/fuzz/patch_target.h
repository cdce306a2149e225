// The fuzz target of the patcher.
#pragma once

#include "tests/fuzz/targets.h"

namespace dovetail::test {

// Damage must give a message. Past the digest, which a forger can mend, it must give a message or a container that
// opens again. Whole containers must give valid DXIL for any values.
Outcome run_patch_target(const FuzzInput& input);

// A stage of the input's pipeline as a patchable container, after its size; empty if the pipeline is refused.
Spirv bake_container(const FuzzInput& input);

}  // namespace dovetail::test
