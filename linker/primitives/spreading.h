// Spreads a geometry shader's vertices over several instances, where what the linker has added takes them past the
// 1,024 scalars that one instance may emit. D3D12 keeps the instances' primitives in order.
//
//   emit_vertex    ->    if (count / span == instance) emit_vertex
//                        count += 1
//
// Only the first instance writes storage, and the vertices may depend on nothing that it could change. If other code
// does, the further instances get a copy without it. Cost: one copy, or two.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

constexpr uint32_t kGeometryScalars = 1024;

// Requires the unit's signatures and liveness, and keeps that up to date.
void spread_geometry(const Options& options, Unit& geometry);

}  // namespace dovetail::linker
