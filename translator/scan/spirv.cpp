#include "translator/scan/spirv.h"

#include <bit>
#include <cstdio>

#include "ir/limits.h"
#include "translator/scan/newer_capabilities.h"

namespace dovetail::translator {
namespace {

static_assert(std::endian::native == std::endian::little, "literal strings are read in place");

// Each table is one string of " number=name" entries.
#include "spirv_names.inc"

template <class Enumerant>
EnumerantName look_up(std::string_view table, Enumerant value) {
  EnumerantName name{};
  const auto number = static_cast<unsigned>(value);
  const auto key_size = static_cast<size_t>(std::snprintf(name.text.data(), name.text.size(), " %u=", number));
  const size_t key = table.find(name.c_str());
  if (key == std::string_view::npos) {
    std::snprintf(name.text.data(), name.text.size(), "number %u", number);
  } else {
    table.remove_prefix(key + key_size);
    std::snprintf(name.text.data(), name.text.size(), "%.*s", static_cast<int>(table.find(' ')), table.data());
  }
  return name;
}

}  // namespace

EnumerantName name_of(spv::BuiltIn value) { return look_up(kBuiltInNames, value); }
EnumerantName name_of(spv::Capability value) {
  const EnumerantName name = look_up(kCapabilityNames, value);
  return std::string_view(name.c_str()).starts_with("number ") ? look_up(newer::kCapabilityNames, value) : name;
}
EnumerantName name_of(spv::ExecutionMode value) { return look_up(kExecutionModeNames, value); }
EnumerantName name_of(spv::ExecutionModel value) { return look_up(kExecutionModelNames, value); }
EnumerantName name_of(spv::Op value) { return look_up(kOpNames, value); }
EnumerantName name_of(spv::StorageClass value) { return look_up(kStorageClassNames, value); }

std::string_view Instruction::string(uint32_t index) const {
  const std::span<const uint32_t> rest = from(index);
  const std::string_view bytes(reinterpret_cast<const char*>(rest.data()), rest.size_bytes());
  const size_t end = bytes.find('\0');
  if (end == std::string_view::npos) fail(Invalid, word_, "a string in %s has no end", name_of(opcode()).c_str());
  return bytes.substr(0, end);
}

std::string_view Instruction::name(uint32_t index) const {
  const std::span<const uint32_t> rest = from(index);
  const std::string_view bytes(reinterpret_cast<const char*>(rest.data()), rest.size_bytes());
  size_t end = ir::limits::kNameBytes;
  if (bytes.size() <= end || bytes.substr(0, end).find('\0') != std::string_view::npos) return string(index);
  while (end > 0 && (bytes[end] & 0xc0) == 0x80) --end;  // Not inside a character of UTF-8.
  return bytes.substr(0, end);
}

void Instruction::fail_too_short() const { fail(Invalid, word_, "%s has too few operands", name_of(opcode()).c_str()); }

}  // namespace dovetail::translator
