// What the interpreter makes up around shaders, for whatever else runs a stage and must agree with it.
#pragma once

#include <functional>
#include <string_view>

#include "tests/support/interpreter.h"

namespace dovetail::test {

// The name of a scalar in Values.
std::string key(std::string_view name, uint64_t component);

uint32_t count_lanes(ir::Stage stage, const ir::Modes& modes);
// `inputs.system`, and the ids and coordinates that tell the lanes apart.
Values system_values(ir::Stage stage, const ir::Modes& modes, const StageInputs& inputs, uint32_t lane);

// Every mode, pixel and place within it has weights of its own, so that a mix-up shows. They have eight bits.
constexpr int32_t kCentroidPlace = 8, kSamplePlace = 16, kPlacesInMode = 32;
int32_t place_in_pixel(ir::Interpolation mode);
uint32_t interpolate(const std::vector<Values>& vertices, const std::string& name, uint32_t lane, int32_t place,
                     uint32_t if_unwritten);

struct RunnableStage {
  ir::Stage stage;
  ir::Modes modes;
  std::vector<ir::Port> inputs;  // Only a vertex stage's attributes matter.
  std::function<StageOutputs(const StageInputs&, Device&)> run;
};

Frame run_stages(const std::vector<RunnableStage>& stages, Device device, const Draw& draw);

}  // namespace dovetail::test
