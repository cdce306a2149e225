// One entry's JSON (Fossilize's fossilize.cpp), and the memory for the Vulkan structures that are made from it.
// Whatever the JSON says, each array is as long as its count, so the adapter never reads past one.
#pragma once

#include <dovetail_vulkan.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <memory>
#include <memory_resource>
#include <nlohmann/json.hpp>
#include <span>

#include "cli/archive/index.h"
#include "cli/failure.h"

namespace dovetail::cli {

using VulkanObject = std::shared_ptr<dovetail_vk_object>;
using Node = nlohmann::json;

// Empty if it is absent.
std::span<const Node> list_at(const Node& parent, const char* key);

class Record {
 public:
  // Gives the object of another entry.
  using Lookup = std::function<VulkanObject(const EntryName&)>;

  Record(const EntryName& name, std::string payload, Lookup lookup);

  // The JSON under the entry's hash, in this section; null if it is not there.
  const Node* find_in(const char* section) const;
  const Node& in(const char* section) const;

  // What follows the JSON.
  std::string_view binary() const { return binary_; }

  template <class T>
  std::span<T> make_array(size_t count) {
    if (count == 0) return {};
    T* items = std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <class T>
  T* make(const T& value) {
    return &(make_array<T>(1)[0] = value);
  }

  // The elements of a list that may be absent, each through `read`.
  template <class Count, class T, class Read>
  void read_list(const Node& parent, const char* key, Count& count, const T*& pointer, Read read) {
    if (!parent.contains(key)) return;
    const std::span<const Node> nodes = list_at(parent, key);
    const std::span<T> items = make_array<T>(nodes.size());
    for (size_t i = 0; i < nodes.size(); ++i) items[i] = static_cast<T>(read(nodes[i]));
    count = static_cast<Count>(items.size());
    pointer = items.data();
  }

  // An object that may be absent, through `read`.
  template <class T, class Read>
  void read_optional(const Node& parent, const char* key, const T*& pointer, Read read) {
    if (const auto node = parent.find(key); node != parent.end()) pointer = make<T>(read(*this, *node));
  }

  // The object lives as long as the record.
  template <class Handle>
  Handle handle_of(VulkanObject object) {
    return std::bit_cast<Handle>(uint64_t{std::bit_cast<uintptr_t>(held_.emplace_back(std::move(object)).get())});
  }

  // A hash of zero is VK_NULL_HANDLE.
  template <class Handle>
  Handle handle_at(const Node& hash, Tag tag) {
    const uint64_t number = hash_in(hash.get_ref<const std::string&>());
    return handle_of<Handle>(number != 0 ? lookup_({number, tag}) : nullptr);
  }

  // The pNext chain of the structure that `parent` stands for.
  const void* chain_of(const Node& parent);

  std::span<const char> decode_base64(const Node& text, size_t bytes);

  const EntryName& name() const { return name_; }

 private:
  static uint64_t hash_in(const std::string& text);

  EntryName name_;
  std::string payload_;
  std::string_view binary_;
  Node document_;
  Lookup lookup_;
  std::pmr::monotonic_buffer_resource memory_;
  std::vector<VulkanObject> held_;
};

uint32_t word_of(const Node& node);
inline uint32_t word_at(const Node& parent, const char* key) { return word_of(parent.at(key)); }

float float_at(const Node& parent, const char* key);

// Vulkan's enumerations hold 31 bits. But a field that it ignores may hold anything, which Fossilize writes as an int.
template <class Enum>
Enum enum_of(const Node& node) {
  const bool is_negative = node.is_number_integer() && !node.is_number_unsigned();
  return static_cast<Enum>(is_negative ? INT32_MAX : std::min<uint32_t>(word_of(node), INT32_MAX));
}

template <class Enum>
Enum enum_at(const Node& parent, const char* key) {
  return enum_of<Enum>(parent.at(key));
}

}  // namespace dovetail::cli
