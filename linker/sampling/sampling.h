// Does in the shader what the device's samplers cannot: integer textures, comparison at any level, unnormalised
// coordinates and YCbCr conversion. docs/sampling.md says when.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Before bindings are assigned, since it may declare more. A stage that needs none of it costs a look at its resources.
void emulate_sampling(const Options& options, Unit& unit);
// After the last liveness: a notice for each buffer of sampler data that no layout asked for.
void announce_sampler_data(const Options& options, const Unit& unit, Result& result);

}  // namespace dovetail::linker
