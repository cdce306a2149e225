// A stage's branches and loops are planned on its source, before linking has told what its inputs are and which outputs
// matter. Where that news changes the plan, the stage is copied once more. Straight code costs nothing here.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// After lowering: an input that became a constant may be a loop's bound, or fold most of an arm away.
void replan_with_constant_inputs(const Pipeline& pipeline, Unit& unit);

// After pruning: a branch may have been too large to flatten only through code that is now dead. This depends on the
// stages that follow, while a position must be computed alike in every pipeline. So it is done only to the last stage
// before the rasteriser, only if no branch leads to the position, and float arithmetic stays as it is.
void replan_without_pruned_outputs(const Pipeline& pipeline, Unit& unit);

}  // namespace dovetail::linker
