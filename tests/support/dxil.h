// Checks DXIL containers with other people's tools.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace dovetail::test {

// Empty for a good container. LLVM 14 always parses its bitcode, and Microsoft's validator also judges it
// when DXIL_LIBRARY names that library.
std::string container_problems(std::span<const uint8_t> container);

// The second of those checks alone, which starts no program. It includes the digest, unless that is all zero.
// Without the validator it is empty and marks the running test as skipped. The test goes on, and can still fail.
std::string validator_problems(std::span<const uint8_t> container);
bool has_validator();

// The bitcode as LLVM's text. Throws std::runtime_error if LLVM refuses it.
std::string disassemble_dxil(std::span<const uint8_t> container);

// The contents of a part such as "PSV0"; empty if there is none.
std::span<const uint8_t> find_part(std::span<const uint8_t> container, std::string_view four_cc);

}  // namespace dovetail::test
