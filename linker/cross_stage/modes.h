// Completes each stage's execution modes from its neighbour and from the pipeline's state.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

void settle_modes(Pipeline& pipeline);

}  // namespace dovetail::linker
