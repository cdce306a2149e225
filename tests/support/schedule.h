// Inside the IR interpreter: where lanes wait for each other, and which go first.
//
// It asks the op table's effects as little as it can, since a wrong row there is a fault that it should show.
#pragma once

#include <vector>

#include "tests/support/interpreter.h"

namespace dovetail::test {

struct Step {
  // Lanes meet again if the least rank goes first. In the source, that is the order of the code. In DXIL, code that
  // cannot reach a loop's back edge comes after the loop, when the lanes of all iterations have left it.
  uint32_t rank;
  bool waits;
};

// For each instruction of each function.
std::vector<std::vector<Step>> plan_steps(const Program& program);

// Whether D3D12 needs the index of this operand, if it is a handle, to be the same in all active lanes.
bool is_uniform_descriptor(const ir::Function& function, ir::Value operand);

}  // namespace dovetail::test
