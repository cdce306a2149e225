#include "tests/support/fixed_function.h"

namespace dovetail::test {
namespace {

uint32_t value_or(const Values& values, const std::string& name, uint32_t otherwise) {
  const auto found = values.find(name);
  return found != values.end() ? found->second : otherwise;
}

}  // namespace

std::string key(std::string_view name, uint64_t component) {
  return std::string(name) + "." + std::to_string(component);
}

uint32_t count_lanes(ir::Stage stage, const ir::Modes& modes) {
  const auto [x, y, z] = modes.workgroup_size;
  if (ir::has_workgroups(stage)) return x * y * z;
  if (stage == ir::Stage::TessControl) return modes.output_vertices;
  return stage == ir::Stage::Fragment ? kWaveLanes : 1;
}

Values system_values(ir::Stage stage, const ir::Modes& modes, const StageInputs& inputs, uint32_t lane) {
  Values values = inputs.system;
  if (stage == ir::Stage::TessControl) values["invocation_id.0"] = lane;
  if (stage == ir::Stage::Fragment) {
    const float x = float_of(value_or(values, "frag_coord.0", 0)) + static_cast<float>(lane & 1);
    const float y = float_of(value_or(values, "frag_coord.1", 0)) + static_cast<float>(lane >> 1);
    const std::array<float, 4> position = {x, y, 0.75F, 2};
    for (size_t i = 0; i < 4; ++i) values[key("frag_coord", i)] = values[key("sv_position", i)] = bits_of(position[i]);
    values["frag_coord.3"] = bits_of(1 / position[3]);
  }
  if (!ir::has_workgroups(stage)) return values;
  values["local_invocation_index.0"] = lane;
  values["subgroup_id.0"] = lane / kWaveLanes;
  values["num_subgroups.0"] = (count_lanes(stage, modes) + kWaveLanes - 1) / kWaveLanes;
  for (uint32_t axis = 0, rest = lane; axis < 3; rest /= modes.workgroup_size[axis++]) {
    const uint32_t size = modes.workgroup_size[axis];
    values[key("local_invocation_id", axis)] = rest % size;
    values[key("global_invocation_id", axis)] = value_or(values, key("workgroup_id", axis), 0) * size + rest % size;
  }
  return values;
}

int32_t place_in_pixel(ir::Interpolation mode) {
  switch (mode) {
    case ir::Interpolation::Linear: return 0;
    case ir::Interpolation::LinearCentroid: return kCentroidPlace;
    case ir::Interpolation::LinearSample: return kSamplePlace;
    case ir::Interpolation::NoPerspectiveCentroid: return kPlacesInMode + kCentroidPlace;
    case ir::Interpolation::NoPerspectiveSample: return kPlacesInMode + kSamplePlace;
    default: return kPlacesInMode;
  }
}

uint32_t interpolate(const std::vector<Values>& vertices, const std::string& name, uint32_t lane, int32_t place,
                     uint32_t if_unwritten) {
  if (vertices.empty()) return if_unwritten;
  const float first = float_of(value_or(vertices[0], name, if_unwritten));
  float value = first;
  for (size_t i = 1; i < vertices.size(); ++i) {
    const float weight = 0.125F + 0.125F * static_cast<float>(lane >> (i - 1) & 1) + static_cast<float>(place) / 256;
    value += weight * (float_of(value_or(vertices[i], name, if_unwritten)) - first);
  }
  return bits_of(value);
}

}  // namespace dovetail::test
