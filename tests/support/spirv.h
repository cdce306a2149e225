// Makes SPIR-V for tests. A source that the tool refuses throws std::runtime_error with the tool's message.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/stage.h"

namespace dovetail::test {

using Spirv = std::vector<uint32_t>;

inline std::span<const std::byte> bytes_of(const Spirv& module) { return std::as_bytes(std::span(module)); }
Spirv words_of(std::string_view bytes);

// SPIR-V 1.`minor`. It is not validated, so that tests can make bad modules.
Spirv assemble(std::string_view text, uint32_t minor = 3);
std::string disassemble(const Spirv& module);

// A source that has no #version gets 460. `flags` go to glslangValidator after a default of Vulkan 1.1, or of 1.2 for
// task and mesh shaders.
Spirv compile_glsl(ir::Stage stage, std::string_view source, const std::vector<std::string>& flags = {});

// After `spirv-opt -O`.
Spirv optimise_spirv(const Spirv& module);

// "vert", "tesc" and so on.
std::string_view glsl_suffix(ir::Stage stage);

}  // namespace dovetail::test
