// Linked IR to a DXIL container.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "dxil_emit/container/hash.h"
#include "ir/analysis/liveness.h"
#include "ir/base/vec.h"
#include "ir/shader.h"
#include "ir/source_map.h"

namespace dovetail::dxil {

// Minor versions.
struct Target {
  uint32_t max_shader_model = 8;
  std::optional<uint32_t> validator;      // By default, the oldest that describes the shader truly: at least 4.
  bool patchable = false;                 // Add the table that the patcher reads.
  const ir::SourceMap* source = nullptr;  // Add names, and debug information from this.
};

struct Container {
  ir::Vec<uint8_t> bytes;
  uint32_t shader_model;  // The lowest minor version that the shader needs.
  uint64_t features;      // D3D_SHADER_REQUIRES_* bits: those of the SFI0 part, and any that it cannot list.
};

// Writes the live part of a shader that the linker has laid out, leaving the digest for `sign`. Throws ir::Error,
// naming the feature and the version, if the shader needs more than the target allows.
Container emit(const ir::Shader& shader, const ir::Liveness& liveness, const Target& target);

// One function of a DXIL library.
struct Export {
  const ir::Shader* shader;
  const ir::Liveness* liveness;
  std::string_view name;  // An identifier.
};

// The same for a ray-tracing stage. The exports must all be linked from one shader, and there must be at least one.
Container emit_library(std::span<const Export> exports, const Target& target);

// What signatures call it, as a string literal. D3D12 ignores case.
const char* semantic_name(ir::Semantic semantic);

// Wraps one part, such as a root signature, in a container of its own, leaving the digest for `sign`.
ir::Vec<uint8_t> wrap_part(ir::Arena& arena, const char* four_cc, std::span<const uint8_t> part);

}  // namespace dovetail::dxil
