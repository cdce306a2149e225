// Reads a dovetail_ray_tracing_desc: checks it, and says what it means to the linker and to the cache.
#pragma once

#include <dovetail.h>

#include <span>

#include "linker/rays/ray_link.h"
#include "service/cache/key.h"

namespace dovetail::service {

// Checked, and all zero if the description has none.
dovetail_ray_tracing_desc read_ray_desc(const dovetail_pipeline_desc& desc);

inline std::span<const dovetail_pipeline* const> libraries_of(const dovetail_ray_tracing_desc& rays) {
  return {rays.pipeline_libraries, rays.pipeline_library_count};
}

linker::RayOptions ray_options(ir::Arena& arena, const dovetail_pipeline_desc& desc);

// Covers all that `desc.ray_tracing` points to.
Key ray_key(const dovetail_pipeline_desc& desc);

}  // namespace dovetail::service
