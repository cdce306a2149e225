// The geometry shader that the linker adds where D3D12's rasteriser cannot do what Vulkan's does. It is written as
// the translator would write it, and then linked like any other stage.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Passes each primitive of `previous` on unchanged.
Shader* make_passing_stage(const Shader& previous, Topology topology);

}  // namespace dovetail::linker
