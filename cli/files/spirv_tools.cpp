#include "cli/files/spirv_tools.h"

#include <algorithm>
#include <array>
#include <span>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp11>
#include <vector>

#include "cli/failure.h"

namespace dovetail::cli {
namespace {

constexpr uint32_t kNewestMinor = 6;
constexpr size_t kHeaderWords = 5;
constexpr std::array<spv_target_env, kNewestMinor + 1> kUniversal = {
    SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2, SPV_ENV_UNIVERSAL_1_3,
    SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5, SPV_ENV_UNIVERSAL_1_6};
constexpr std::array<spv_target_env, kNewestMinor + 1> kVulkan = {
    SPV_ENV_VULKAN_1_1,           SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_1,
    SPV_ENV_VULKAN_1_1_SPIRV_1_4, SPV_ENV_VULKAN_1_2, SPV_ENV_VULKAN_1_3};

// In this machine's byte order.
std::vector<uint32_t> words_of(std::string_view binary) {
  constexpr uint32_t kSwappedMagic = 0x03022307;
  std::vector<uint32_t> words(binary.size() / 4);
  std::ranges::copy(binary.substr(0, words.size() * 4), reinterpret_cast<char*>(words.data()));
  if (words.empty() || words[0] != kSwappedMagic) return words;
  for (uint32_t& word : words) word = word >> 24 | (word >> 8 & 0xff00) | (word & 0xff00) << 8 | word << 24;
  return words;
}

// spirv-dis records the version in a comment.
uint32_t minor_version_of(std::string_view assembly) {
  for (uint32_t minor = 0; minor < kNewestMinor; ++minor) {
    if (assembly.find(concat("; Version: 1.", minor)) != std::string_view::npos) return minor;
  }
  return kNewestMinor;
}

// A module that ends in one instruction, with only what its literals need before it. That is quick however large the
// original is, and leaves out whatever else SPIRV-Tools may be too old to read.
std::vector<uint32_t> excerpt(std::span<const uint32_t> words, size_t first, size_t end) {
  std::vector<uint32_t> kept(words.begin(), words.begin() + kHeaderWords);
  const auto keep = [&](std::span<const uint32_t> some) { kept.insert(kept.end(), some.begin(), some.end()); };
  for (size_t at = kHeaderWords; at < first;) {
    const size_t length = std::clamp<size_t>(words[at] >> 16, 1, first - at);
    const auto op = static_cast<spv::Op>(words[at] & 0xffff);
    if (op == spv::Op::OpExtInstImport || op == spv::Op::OpTypeInt || op == spv::Op::OpTypeFloat)
      keep(words.subspan(at, length));
    at += length;
  }
  keep(words.subspan(first, end - first));
  return kept;
}

}  // namespace

std::string assemble_spirv(const std::string& path, std::string_view text) {
  spvtools::SpirvTools tools(kUniversal[minor_version_of(text)]);
  std::string problem = ": it is not SPIR-V assembly";
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t& at, const char* message) {
    problem = concat(":", at.line + 1, ":", at.column + 1, ": ", message);
  });
  std::vector<uint32_t> words;
  if (!tools.Assemble(text.data(), text.size(), &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS))
    fail_input(path, problem);
  return {reinterpret_cast<const char*>(words.data()), words.size() * 4};
}

void validate_spirv(const std::string& path, std::string_view binary, bool linkage) {
  const std::vector<uint32_t> words = words_of(binary);
  const uint32_t minor = words.size() > 1 ? std::min(words[1] >> 8 & 0xff, kNewestMinor) : kNewestMinor;
  spvtools::SpirvTools tools(linkage ? kUniversal[minor] : kVulkan[minor]);
  std::string problems;
  tools.SetMessageConsumer([&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
    if (level <= SPV_MSG_ERROR) problems += message;
  });
  // These are device features in Vulkan, and we have them all.
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  options.SetWorkgroupScalarBlockLayout(true);
  options.SetAllowLocalSizeId(true);
  if (!tools.Validate(words.data(), words.size(), options))
    fail_input(path, ": the SPIR-V validator refuses it: ", problems);
}

std::string show_instruction(std::string_view binary, uint32_t word_offset) {
  constexpr size_t kMaxShown = 200;
  const std::vector<uint32_t> words = words_of(binary);
  if (word_offset < kHeaderWords || word_offset >= words.size()) return {};
  const size_t end = std::min<size_t>(word_offset + (words[word_offset] >> 16), words.size());

  const spvtools::SpirvTools tools(kUniversal.back());
  std::string text;
  if (end > word_offset &&
      tools.Disassemble(excerpt(words, word_offset, end), &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER) &&
      !text.empty()) {
    text.pop_back();
    return text.substr(text.rfind('\n') + 1, kMaxShown);
  }
  text = concat("opcode ", words[word_offset] & 0xffff, ", operands:");
  for (size_t i = word_offset + 1; i < end && text.size() < kMaxShown; ++i) text += concat(" ", words[i]);
  return text;
}

}  // namespace dovetail::cli
