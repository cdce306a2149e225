// Shader stages and their properties, expanded from stages.def. Nothing depends on an enumerator's number: whatever
// needs an order, a bit or a slot takes the stage's position.
#pragma once

#include <array>
#include <cstdint>

namespace dovetail::ir {

enum class Stage : uint8_t {
#define STAGE(name, ...) name,
#include "ir/stages.def"
#undef STAGE
};

enum StageTrait : uint8_t {
  kNoStageTraits = 0,
  kBeforeRasteriser = 1 << 0,  // A graphics stage that feeds another, or the rasteriser.
  kHasWorkgroups = 1 << 1,
  kRegroupsLanes = 1 << 2,  // An invocation may move to another wave while it runs.
  kRayTracing = 1 << 3,     // A pipeline may have many shaders of it.
  kIsCalled = 1 << 4,       // It takes a payload or callable data.
  kTakesAttributes = 1 << 5,
};

struct StageInfo {
  const char* name;
  uint8_t position;
  uint8_t traits;
  uint8_t dxil_kind;
  const char* dxil_profile;
};

inline constexpr std::array kStageRows = {
#define STAGE(name, ...) StageInfo{__VA_ARGS__},
#include "ir/stages.def"
#undef STAGE
};
constexpr uint32_t kStageCount = static_cast<uint32_t>(kStageRows.size());

constexpr const StageInfo& info(Stage stage) { return kStageRows[static_cast<size_t>(stage)]; }
constexpr const char* name_of(Stage stage) { return info(stage).name; }
constexpr bool has_any(Stage stage, unsigned traits) { return (info(stage).traits & traits) != 0; }
constexpr bool has_workgroups(Stage stage) { return has_any(stage, kHasWorkgroups); }
constexpr bool is_ray_tracing(Stage stage) { return has_any(stage, kRayTracing); }

// All stages, in the order in which data flows through them.
inline constexpr auto kStagesInOrder = [] {
  std::array<Stage, kStageCount> stages{};
  for (uint32_t row = 0; row < kStageCount; ++row) stages[kStageRows[row].position] = static_cast<Stage>(row);
  return stages;
}();

// One T for each stage. A loop over it follows kStagesInOrder.
template <class T>
struct PerStage {
  constexpr T& operator[](Stage stage) { return items[info(stage).position]; }
  constexpr const T& operator[](Stage stage) const { return items[info(stage).position]; }
  constexpr auto begin() const { return items.begin(); }
  constexpr auto end() const { return items.end(); }

  std::array<T, kStageCount> items{};
};

using StageMask = uint32_t;
static_assert(kStageCount < 8 * sizeof(StageMask));

template <class... Stages>
constexpr StageMask mask_of(Stages... stages) {
  return ((StageMask{1} << info(stages).position) | ...);
}

constexpr StageMask stages_with(unsigned traits) {
  StageMask mask = 0;
  for (const Stage stage : kStagesInOrder) mask |= has_any(stage, traits) ? mask_of(stage) : 0;
  return mask;
}

constexpr StageMask kAllStages = (StageMask{1} << kStageCount) - 1;
constexpr StageMask kWorkgroupStages = stages_with(kHasWorkgroups);

static_assert(
    [] {
      StageMask positions = 0;
      for (const StageInfo& row : kStageRows) positions |= StageMask{1} << row.position;
      return positions == kAllStages;
    }(),
    "each position must be used once");

}  // namespace dovetail::ir
