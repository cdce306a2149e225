#include "cli/archive/record.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace dovetail::cli {

Record::Record(const EntryName& name, std::string payload, Lookup lookup)
    : name_(name), payload_(std::move(payload)), lookup_(std::move(lookup)) {
  const std::string_view all = payload_;
  const size_t end = std::min(all.find('\0'), all.size());
  binary_ = all.substr(std::min(end + 1, all.size()));
  // Each takes up to a hundred bytes once it is parsed, and a module's entry may be large.
  constexpr ptrdiff_t kMaxValues = ptrdiff_t{1} << 20;
  const auto precedes_value = [](char letter) { return letter == '[' || letter == '{' || letter == ','; };
  if (end > kMaxValues && std::ranges::count_if(all.substr(0, end), precedes_value) > kMaxValues) {
    fail_input(text_of(name), " is over the limit of ", kMaxValues, " values");
  }
  document_ = Node::parse(all.substr(0, end));
  // Version 6 differs from 5 only in what its hashes cover.
  if (const uint32_t version = word_at(document_, "version"); version != 5 && version != 6) {
    fail_input(text_of(name), " has version ", version, " of Fossilize's format, and only 5 and 6 are known");
  }
}

uint64_t Record::hash_in(const std::string& text) {
  uint64_t hash = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), hash, 16);
  if (error != std::errc() || end != text.data() + text.size()) fail_input("a hash is not hexadecimal");
  return hash;
}

const Node* Record::find_in(const char* section) const {
  const auto objects = document_.find(section);
  if (objects == document_.end()) return nullptr;
  for (const auto& [hash, object] : objects->get_ref<const Node::object_t&>()) {
    if (hash_in(hash) == name_.hash) return &object;
  }
  return nullptr;
}

const Node& Record::in(const char* section) const {
  const Node* found = find_in(section);
  if (found == nullptr) fail_input(text_of(name_), " is damaged: its entry does not describe it");
  return *found;
}

std::span<const char> Record::decode_base64(const Node& text, size_t bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string_view digits = text.get_ref<const std::string&>();
  if (bytes > digits.size() / 4 * 3) fail_input(text_of(name_), " is damaged: it has less data than it says");
  const std::span<char> data = make_array<char>(bytes);
  for (size_t i = 0; i < bytes; ++i) {
    const size_t first = i * 8 / 6;
    const size_t high = kDigits.find(digits[first]);
    const size_t low = kDigits.find(digits[first + 1]);
    if (std::max(high, low) >= kDigits.size()) fail_input(text_of(name_), " is damaged: its data is not base 64");
    data[i] = static_cast<char>((high << 6 | low) >> (4 - i % 3 * 2));
  }
  return data;
}

std::span<const Node> list_at(const Node& parent, const char* key) {
  const auto list = parent.find(key);
  if (list == parent.end()) return {};
  return list->get_ref<const Node::array_t&>();
}

float float_at(const Node& parent, const char* key) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(parent.at(key).get<double>(), -kLargest, kLargest));
}

uint32_t word_of(const Node& node) {
  const uint64_t number = node.get_ref<const Node::number_unsigned_t&>();
  if (number > UINT32_MAX) fail_input(number, " does not fit in 32 bits");
  return static_cast<uint32_t>(number);
}

}  // namespace dovetail::cli
