// Links the stages of a ray-tracing pipeline. docs/ray-tracing.md has the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "linker/link.h"

namespace dovetail::linker {

enum class GroupType : uint8_t { General, Triangles, Procedural };

// The places of a group. Only a general group has the first, and it has no other.
enum class Role : uint8_t { General, ClosestHit, AnyHit, Intersection };
constexpr std::array kRoles = {Role::General, Role::ClosestHit, Role::AnyHit, Role::Intersection};

struct RayGroup {
  std::optional<uint32_t>& operator[](Role role) { return members[static_cast<size_t>(role)]; }
  const std::optional<uint32_t>& operator[](Role role) const { return members[static_cast<size_t>(role)]; }

  GroupType type = GroupType::General;
  std::array<std::optional<uint32_t>, kRoles.size()> members;
};

struct RayOptions {
  // Their members index the shaders. If there are none, they follow from the order of the shaders.
  std::span<const RayGroup> groups;
  Register record_register{31, 1};
  uint32_t recursion_depth = 0;    // 0 leaves it to the shaders.
  bool is_open = false;            // It is or uses a pipeline library, so some of the shaders are unknown.
  uint32_t max_payload_bytes = 0;  // These two count only if it is open.
  uint32_t max_attribute_bytes = 0;
  bool no_null_closest_hit = false;
  bool no_null_miss = false;
};

// One function of a stage's library.
struct RayExport {
  uint32_t stage;
  const LinkedStage* code;  // Exports of one stage number their resources alike.
  uint32_t record_words;    // Of its local root signature.
};

struct RayResult {
  explicit RayResult(ir::Arena& arena) : common(arena), exports(arena), groups(arena) {}

  Result common;               // A stage for each shader, in their order. Its resources are those of all its exports.
  ir::Vec<RayExport> exports;  // By stage. Each stage has at least one.
  ir::Vec<RayGroup> groups;    // Their members index the exports.
  uint32_t payload_bytes = 0;
  uint32_t attribute_bytes = 0;
  uint32_t recursion_depth = 0;
};

// Changes the shaders in place. They must all live in `arena`, as the result does. Throws ir::Error.
RayResult link_rays(ir::Arena& arena, std::span<ir::Shader* const> shaders, const Options& options,
                    const RayOptions& rays);

}  // namespace dovetail::linker
