// Vulkan's vertex formats: how D3D12 fetches each, and what is left for the shader to do.
#pragma once

#include <dovetail.h>

#include "linker/link.h"

namespace dovetail::service {

// Checks the attributes, and tells the linker which to convert.
void set_vertex_conversions(const dovetail_pipeline_desc& desc, linker::PipelineState& state);

dovetail_input_element describe_vertex_input(const linker::VertexInput& input, const dovetail_pipeline_desc& desc);

}  // namespace dovetail::service
