// Transform feedback, as the list of declarations that D3D12's stream output takes.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// For the last stage before the rasteriser, once its signature is laid out.
void declare_stream_outputs(const Unit& unit, Result& result);

}  // namespace dovetail::linker
