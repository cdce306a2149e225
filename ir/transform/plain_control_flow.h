// The last word on a shader's control flow, which makes it mean the same to a driver that sees only a graph: code is
// held in its loops (convergence.cpp), and jumps are untangled (untangle.h). Both are needed for right results, so no
// option turns them off. They come last because any other step may add a jump, or fold a way back into a loop away.
#pragma once

#include "ir/analysis/liveness.h"
#include "ir/transform/pass.h"

namespace dovetail::ir {

// Keeps `liveness` up to date.
void make_control_flow_plain(Shader& shader, Liveness& liveness, const PassWatch& watch);

// The first half. Returns whether any function had to change, which outdates `liveness`.
bool hold_in_loops(Shader& shader, const Liveness& liveness, const PassWatch& watch);

}  // namespace dovetail::ir
