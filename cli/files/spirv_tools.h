// What we ask of SPIRV-Tools. None of it is on the way from a binary module to success.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace dovetail::cli {

// Both throw a Failure that names `path`. With `linkage`, which Vulkan forbids, only SPIR-V's own rules are checked.
std::string assemble_spirv(const std::string& path, std::string_view text);
void validate_spirv(const std::string& path, std::string_view binary, bool linkage);

// The instruction at a word offset, as assembly where SPIRV-Tools can read it. Empty if there is none.
std::string show_instruction(std::string_view binary, uint32_t word_offset);

}  // namespace dovetail::cli
