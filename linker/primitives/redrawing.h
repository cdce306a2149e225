// Puts the primitives of a geometry shader's strips together in the shader, and draws each anew: with the flat outputs
// of its last vertex, or as its corners.
//
//   emit_vertex    ->    if (count >= 2) { draw (kept[0], kept[1], this vertex) }
//                        kept[count % 2] = this vertex; count += 1
//
// So an odd triangle n has the order (n + 1, n, n + 2), and the winding of an even one. In straight code, such as an
// added stage, the builder sees through all of it. Cost: one copy, with the outputs up to three times at each vertex.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Requires the unit's forward copy, so that positions are D3D12's and every vertex is whole.
void redraw_primitives(const Pipeline& pipeline, Unit& geometry);

}  // namespace dovetail::linker
