#include "service/api/boundary.h"

#include <cstdio>
#include <new>
#include <stdexcept>

namespace dovetail::service {
namespace {

constexpr auto kPublicStages = [] {
  ir::PerStage<dovetail_stage> bits;
  bits[ir::Stage::Vertex] = DOVETAIL_STAGE_VERTEX;
  bits[ir::Stage::TessControl] = DOVETAIL_STAGE_TESS_CONTROL;
  bits[ir::Stage::TessEval] = DOVETAIL_STAGE_TESS_EVAL;
  bits[ir::Stage::Geometry] = DOVETAIL_STAGE_GEOMETRY;
  bits[ir::Stage::Task] = DOVETAIL_STAGE_TASK;
  bits[ir::Stage::Mesh] = DOVETAIL_STAGE_MESH;
  bits[ir::Stage::Fragment] = DOVETAIL_STAGE_FRAGMENT;
  bits[ir::Stage::Compute] = DOVETAIL_STAGE_COMPUTE;
  bits[ir::Stage::RayGeneration] = DOVETAIL_STAGE_RAYGEN;
  bits[ir::Stage::AnyHit] = DOVETAIL_STAGE_ANY_HIT;
  bits[ir::Stage::ClosestHit] = DOVETAIL_STAGE_CLOSEST_HIT;
  bits[ir::Stage::Miss] = DOVETAIL_STAGE_MISS;
  bits[ir::Stage::Intersection] = DOVETAIL_STAGE_INTERSECTION;
  bits[ir::Stage::Callable] = DOVETAIL_STAGE_CALLABLE;
  return bits;
}();
static_assert(std::ranges::count(kPublicStages, 0U) == 0, "a stage has no public bit");

dovetail_status status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::Invalid: return DOVETAIL_ERROR_INVALID;
    case ErrorKind::Unsupported: return DOVETAIL_ERROR_UNSUPPORTED;
    case ErrorKind::OverLimit: return DOVETAIL_ERROR_OVER_LIMIT;
    case ErrorKind::Internal: break;
  }
  return DOVETAIL_ERROR_INTERNAL;
}

}  // namespace

dovetail_status report_current_exception(dovetail_error* error) noexcept {
  dovetail_error found{};
  const auto describe = [&](dovetail_status kind, const char* message) {
    found.kind = kind;
    std::snprintf(found.message, sizeof found.message, "%s", message);
  };
  try {
    throw;
  } catch (const ir::Error& thrown) {
    describe(status_of(thrown.kind), thrown.what());
    found.stage = public_stage(thrown.stage);
    found.library = thrown.library ? *thrown.library + 1 : 0;
    found.stage_index = thrown.shader ? *thrown.shader + 1 : 0;
    found.word_offset = thrown.word;
  } catch (const std::bad_alloc&) {
    describe(DOVETAIL_ERROR_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& thrown) {
    describe(DOVETAIL_ERROR_INTERNAL, thrown.what());
  } catch (...) {
    describe(DOVETAIL_ERROR_INTERNAL, "a callback threw an exception");
  }
  if (error != nullptr) *error = found;
  return found.kind;
}

uint32_t checked_choice(uint32_t value, uint32_t last, const char* name) {
  if (value > last) ir::fail(ErrorKind::Invalid, 0, "`%s` has the unknown value %u", name, value);
  return value;
}

ir::MemorySource memory_source(const dovetail_allocator& allocator) {
  if ((allocator.allocate == nullptr) != (allocator.release == nullptr)) {
    ir::fail(ErrorKind::Invalid, 0, "`allocator` needs both of its functions or neither");
  }
  if (allocator.allocate == nullptr) return ir::MemorySource::system();
  return {allocator.user, allocator.allocate, allocator.release};
}

void* allocate(const ir::MemorySource& source, size_t bytes) {
  void* memory = source.allocate(source.user, bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

dovetail_stage public_stage(ir::Stage stage) { return kPublicStages[stage]; }

dovetail_stage public_stage(std::optional<ir::Stage> stage) { return stage ? public_stage(*stage) : 0; }

std::optional<ir::Stage> internal_stage(dovetail_stage stage) {
  for (const ir::Stage known : ir::kStagesInOrder) {
    if (kPublicStages[known] == stage) return known;
  }
  return std::nullopt;
}

ir::StageMask internal_stages(dovetail_stage stages) {
  ir::StageMask mask = 0;
  for (const ir::Stage stage : ir::kStagesInOrder) {
    if ((stages & kPublicStages[stage]) != 0) mask |= ir::mask_of(stage);
  }
  return mask;
}

}  // namespace dovetail::service

const char* dovetail_stage_name(dovetail_stage stage) {
  const auto known = dovetail::service::internal_stage(stage);
  return known ? name_of(*known) : nullptr;
}
