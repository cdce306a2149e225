#include "tests/support/dxil.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "cli/dxil_validator.h"
#include "dxil_emit/emit.h"
#include "tests/support/system.h"

namespace dovetail::test {
namespace {

std::span<const uint8_t> slice(std::span<const uint8_t> bytes, size_t offset, size_t size) {
  if (offset + size > bytes.size()) throw std::runtime_error("the container is cut short");
  return bytes.subspan(offset, size);
}

size_t word_at(std::span<const uint8_t> bytes, size_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, slice(bytes, offset, sizeof word).data(), sizeof word);
  return word;
}

// The offsets are those of DxilContainer.h.
std::span<const uint8_t> bitcode_of(std::span<const uint8_t> container) {
  const std::span<const uint8_t> program = find_part(container, "DXIL");
  return slice(program, 8 + word_at(program, 16), word_at(program, 20));
}

ProgramResult run_llvm_dis(std::span<const uint8_t> container) {
  const TemporaryFolder folder;
  write_file(folder.file("module.bc"), as_text(bitcode_of(container)));
  return run_program({DOVETAIL_LLVM_DIS, folder.file("module.bc"), "-o", "-"});
}

}  // namespace

std::span<const uint8_t> find_part(std::span<const uint8_t> container, std::string_view four_cc) {
  for (size_t i = 0; i < word_at(container, 28); ++i) {
    const size_t start = word_at(container, 32 + 4 * i);
    if (as_text(slice(container, start, 4)) == four_cc)
      return slice(container, start + 8, word_at(container, start + 4));
  }
  return {};
}

// NOLINTNEXTLINE(concurrency-mt-unsafe): no test sets the environment.
bool has_validator() { return std::getenv("DXIL_LIBRARY") != nullptr; }

std::string validator_problems(std::span<const uint8_t> container) {
  if (!has_validator()) {
    if (!::testing::Test::IsSkipped()) [] { GTEST_SKIP() << "DXIL_LIBRARY is not set: only the other checks ran"; }();
    return "";
  }
  std::vector<uint8_t> bytes(container.begin(), container.end());
  const bool is_signed = std::ranges::any_of(slice(container, 4, 16), [](uint8_t byte) { return byte != 0; });
  if (!is_signed) dxil::sign(std::array{std::span(bytes)});
  return cli::dxil_problems(as_text(bytes));
}

std::string disassemble_dxil(std::span<const uint8_t> container) {
  ProgramResult result = run_llvm_dis(container);
  if (result.status != 0) throw std::runtime_error(result.error);
  return std::move(result.out);
}

std::string container_problems(std::span<const uint8_t> container) {
  const ProgramResult parsed = run_llvm_dis(container);
  if (parsed.status != 0) return "LLVM refuses it: " + parsed.error;
  return has_validator() ? validator_problems(container) : "";
}

}  // namespace dovetail::test
