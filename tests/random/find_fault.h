// The property that random pipelines test: no option changes what a pipeline does.
#pragma once

#include <string>
#include <vector>

#include "tests/random/spirv/pipeline.h"

namespace dovetail::test {

// Each returns the first result that differs, IR that does not verify or container that is not valid; or nothing.
// The seed picks the contents of the buffers.

// Compares each set of options with the modules as they translate, unoptimised and unlinked.
std::string find_fault_in_glsl(const std::vector<Spirv>& modules, uint64_t seed);

// Compares the default options, and one more set that the seed picks, with the reference.
std::string find_fault_in_spirv(const SpirvPipeline& pipeline, uint64_t seed);

}  // namespace dovetail::test
