// Makes a failing pipeline smaller, by leaving out or simplifying the choices that made it.
#pragma once

#include <functional>

#include "tests/random/spirv/pipeline.h"

namespace dovetail::test {

// The pipeline of `seed` must fail. So does the result.
SpirvPipeline shrink(uint64_t seed, Runner runner, const std::function<bool(const SpirvPipeline&)>& fails);

}  // namespace dovetail::test
