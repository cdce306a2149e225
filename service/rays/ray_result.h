// From a linked ray-tracing pipeline to all that CreateStateObject needs.
#pragma once

#include <dovetail.h>

#include "ir/base/arena.h"
#include "linker/rays/ray_link.h"

namespace dovetail::service {

// Emits, describes and signs. The result points into all of the arguments, and into the description's libraries.
dovetail_pipeline make_ray_pipeline(ir::Arena& arena, const dovetail_pipeline_desc& desc,
                                    const linker::RayOptions& options, const linker::RayResult& linked);

}  // namespace dovetail::service
