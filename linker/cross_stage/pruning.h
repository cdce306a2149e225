// Decides which outputs are needed. Liveness does the rest, and its verdict on the inputs carries on to the stage
// before.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// From the pipeline's state alone.
void prune_fragment_outputs(const PipelineState& state, Shader& shader);

// For a stage before the rasteriser. Requires the consumer's last liveness.
void prune_outputs(const Pipeline& pipeline, Unit& unit);

}  // namespace dovetail::linker
