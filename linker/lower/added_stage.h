// The geometry shader that the linker adds where D3D12's rasteriser cannot do what Vulkan's does. It is written as
// the translator would write it, and then linked like any other stage.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Passes each point of `previous` on unchanged, so that it can be expanded.
Shader* make_point_stage(const Shader& previous);

// Point polygon mode: turns each triangle that is not culled into its three corners. `fragment` may be null.
Shader* make_corner_stage(const Options& options, const Shader& previous, const Shader* fragment);

}  // namespace dovetail::linker
