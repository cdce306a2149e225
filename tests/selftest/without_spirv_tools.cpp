// Debian has no SPIRV-Tools for MinGW, and the self-test's modules are binaries that need none.
#include "cli/failure.h"
#include "cli/files/spirv_tools.h"

namespace dovetail::cli {

std::string assemble_spirv(const std::string& path, std::string_view /*text*/) {
  fail_input(path, ": the self-test has no SPIR-V assembler");
}

void validate_spirv(const std::string& path, std::string_view /*binary*/, bool /*linkage*/) {
  fail_input(path, ": the self-test has no SPIR-V validator");
}

std::string show_instruction(std::string_view /*binary*/, uint32_t /*word_offset*/) { return {}; }

}  // namespace dovetail::cli
