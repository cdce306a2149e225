// Decides which part of a tessellation control shader each function of the hull shader runs, and how.
#pragma once

#include <cstdint>
#include <span>

#include "ir/analysis/liveness.h"
#include "ir/shader.h"

namespace dovetail::linker {

struct HullPart {
  ir::Rate rate;  // Of the outputs that it stores.
  ir::Marks slice;
  // A leaf among these reads the final value of a per-vertex output, which the patch function gets from D3D12.
  ir::Vec<ir::Seed> seeds;
  // Whether it must simulate all invocations. If not, the control-point function runs as its own invocation and the
  // patch function as invocation 0.
  bool simulated = false;
};

struct HullPlan {
  HullPart control_point;
  HullPart patch;
};

// In order, the scalars outside loops that the patch function needs and only the control-point function may make.
ir::Vec<uint32_t> find_results_to_share(const ir::Shader& shader);

// Barriers must have kSyncGroup to count as phase boundaries. Throws if no split keeps the shader's meaning.
HullPlan plan_hull(const ir::Shader& shader);

}  // namespace dovetail::linker
