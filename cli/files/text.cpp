#include "cli/files/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdio>
#include <utility>

#include "cli/failure.h"

namespace dovetail::cli {
namespace {

// The bytes of the character that `text` starts with, or 0 if that is a control character or not UTF-8.
size_t character_length(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const auto length = static_cast<size_t>(std::countl_one(lead));
  if (length == 0) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  uint32_t code = lead & 0x7fU >> length;
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3fU);
  }
  constexpr std::array<uint32_t, 3> kSmallest = {0xa0, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return code >= kSmallest[length - 2] && code <= 0x10ffff && !surrogate ? length : 0;
}

}  // namespace

std::optional<uint64_t> parse_unsigned(std::string_view text) {
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (hexadecimal) text.remove_prefix(2);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, hexadecimal ? 16 : 10);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

dovetail_stage parse_stage(std::string_view name) {
  for (dovetail_stage stage = 1; dovetail_stage_name(stage) != nullptr; stage <<= 1) {
    if (name == dovetail_stage_name(stage)) return stage;
  }
  return 0;
}

uint32_t parse_descriptor_flags(std::span<const std::string> names) {
  constexpr auto kFlags = std::to_array<std::pair<std::string_view, uint32_t>>({
      {"descriptors-static", 0},
      {"descriptors-volatile", 0x1},
      {"data-volatile", 0x2},
      {"data-static-while-set", 0x4},
      {"data-static", 0x8},
      {"descriptors-static-keeping-bounds-checks", 0x10000},
  });
  uint32_t flags = 0;
  std::string_view of_descriptors;
  for (const std::string& name : names) {
    const auto known = std::ranges::find(kFlags, name, &std::pair<std::string_view, uint32_t>::first);
    if (known == kFlags.end()) return 0;
    // The library would not see that one of them is "static", which has no bit.
    if (name.starts_with("descriptors-")) {
      if (!of_descriptors.empty() && of_descriptors != name) return 0;
      of_descriptors = name;
    }
    flags |= known->second;
  }
  return DOVETAIL_DESCRIPTOR_FLAGS(flags);
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    size_t length = character_length(text);
    if (length != 0) {
      result += text.substr(0, length);
    } else {
      std::array<char, 5> escape{};
      std::snprintf(escape.data(), escape.size(), "\\x%02x", static_cast<uint8_t>(text[0]));
      result += escape.data();
      length = 1;
    }
    text.remove_prefix(length);
  }
  return result;
}

std::string version_text(uint32_t version) { return concat(version >> 4, ".", version & 0xf); }

}  // namespace dovetail::cli
