// Decides how the primitives of the last stage before the rasteriser get there, where D3D12 cannot take them as they
// are: large points, point polygon mode, the last provoking vertex, and a stream other than 0.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// The last stage given before the rasteriser, or null.
Unit* find_last_before_rasterizer(Pipeline& pipeline);

// Before the units are connected. It may add a geometry stage.
void plan_primitives(Pipeline& pipeline);

// What leaves that stage, as far as the stage and the state say.
Topology output_topology(const PipelineState& state, const Shader& last);

// Whether it is a geometry shader whose triangles come from the input assembler.
bool takes_assembled_triangles(const Pipeline& pipeline, const Unit& unit);

// The fragment shader that will read the outputs, if it is known.
const Shader* known_fragment_shader(const Pipeline& pipeline);
// Whether all of a primitive gets the output from its provoking vertex.
bool is_flat(const Port& output, const Shader* fragment);
// Whether it matters to the picture which vertex that is.
bool has_flat_varyings(const Shader& last, const Shader* fragment);
// Whether it is known, and has barycentrics or inputs for each vertex.
bool tells_vertices_apart(const Shader* fragment);

}  // namespace dovetail::linker
