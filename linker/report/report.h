// What linking did, for people to read. Made only on request.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ir/base/vec.h"
#include "ir/stage.h"

namespace dovetail::linker {

enum class Fate : uint8_t { Kept, Dropped, Zero, Constant, Uniform, Merged, Moved };

constexpr const char* name_of(Fate fate) {
  constexpr std::array<const char*, 7> kNames = {"kept", "dropped", "zero", "constant", "uniform", "merged", "moved"};
  return kNames[static_cast<size_t>(fate)];
}

// Neighbouring components of one variable that share a fate.
struct VaryingReport {
  explicit VaryingReport(ir::Arena& arena) : name(arena), declared(arena), placed(arena), reason(arena) {}

  ir::String name;      // From the source, so any bytes. Never empty.
  ir::String declared;  // Such as "location 2.xy", "patch 0.x", "built-in" or "payload".
  Fate fate = Fate::Kept;
  ir::String placed;  // Such as "r1.zw"; empty unless it crosses the edge.
  ir::String reason;
};

struct EdgeReport {
  explicit EdgeReport(ir::Arena& arena) : varyings(arena) {}

  std::optional<ir::Stage> producer;  // Absent for the vertex buffers, or a stage that was not given.
  std::optional<ir::Stage> consumer;  // Absent for the render targets or the rasteriser, or a stage not given.
  uint32_t rows_before = 0;           // Of the payload after a task shader: 16 bytes to a row.
  uint32_t rows_after = 0;
  ir::Vec<VaryingReport> varyings;
};

struct StageReport {
  explicit StageReport(ir::Arena& arena) : notes(arena) {}

  ir::Stage stage = ir::Stage::Vertex;
  uint32_t operations_before = 0;
  uint32_t operations_after = 0;
  ir::Vec<ir::String> notes;  // A line each: resources that were dropped, moved or need special care.
};

// One class of the data that ray-tracing shaders pass. Shaders are named by their index.
struct RayDataReport {
  explicit RayDataReport(ir::Arena& arena) : callers(arena), callees(arena), fields(arena) {}

  const char* channel = "";
  ir::Vec<uint32_t> callers;
  ir::Vec<uint32_t> callees;
  uint32_t bytes_before = 0;
  uint32_t bytes_after = 0;
  ir::Vec<VaryingReport> fields;
};

// Stages and edges run from the first stage to the last.
struct Report {
  explicit Report(ir::Arena& arena) : stages(arena), edges(arena), ray_data(arena) {}

  ir::Vec<StageReport> stages;
  ir::Vec<EdgeReport> edges;
  ir::Vec<RayDataReport> ray_data;
};

}  // namespace dovetail::linker
