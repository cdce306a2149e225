// Moves arithmetic from a fragment shader into the vertex or evaluation shader before it, which runs less often.
//
//   vertex:    store_output a, %x   store_output b, %y    ->    store_output c, (fadd %x, %y)
//   fragment:  fadd (load_input a), (load_input b)        ->    load_input c
//
// Any pure function of flat inputs may move: it meets the same operands there. Of interpolated inputs only what
// commutes with interpolation may. For floats that is negating and scaling by a power of two, since any other result
// would be rounded at the vertices and not at the fragment. With fast math it is all that commutes for real numbers:
// sums of inputs with one mode, scaled or offset by uniform values that cannot blow up. Inputs that arithmetic ties
// together move as a group, and only if no more scalars cross afterwards, so no row is added.
// Cost: two scans of the fragment shader, and a copy of the producer if something moves.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Requires the fragment shader's liveness, and keeps it up to date.
void move_work_to_producer(const Pipeline& pipeline, Unit& fragment);

}  // namespace dovetail::linker
