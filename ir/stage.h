// Shader stages, in the order in which data flows through them.
#pragma once

#include <array>
#include <cstdint>

namespace dovetail::ir {

enum class Stage : uint8_t { Vertex, TessControl, TessEval, Geometry, Task, Mesh, Fragment, Compute };
constexpr uint32_t kStageCount = 8;

constexpr const char* name_of(Stage stage) {
  constexpr std::array<const char*, kStageCount> kNames = {"vertex", "tess-ctrl", "tess-eval", "geometry",
                                                           "task",   "mesh",      "fragment",  "compute"};
  return kNames[static_cast<size_t>(stage)];
}

using StageMask = uint8_t;

template <class... Stages>
constexpr StageMask mask_of(Stages... stages) {
  return static_cast<StageMask>(((1U << static_cast<unsigned>(stages)) | ...));
}

constexpr StageMask kAllStages = 0xff;
constexpr StageMask kWorkgroupStages = mask_of(Stage::Task, Stage::Mesh, Stage::Compute);

constexpr bool has_workgroups(Stage stage) { return (mask_of(stage) & kWorkgroupStages) != 0; }

}  // namespace dovetail::ir
