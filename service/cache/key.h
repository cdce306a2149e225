// Cache keys: 128 bits of XXH3, enough that we never compare what they stand for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace dovetail::service {

struct Key {
  uint64_t low = 0;
  uint64_t high = 0;

  static Key of(std::span<const std::byte> bytes);

  // The result depends on the order and the lengths of the pieces.
  void add_bytes(std::span<const std::byte> bytes);

  template <class T>
  void add_all(std::span<T> items) {
    static_assert(std::has_unique_object_representations_v<T>, "padding would make equal inputs differ");
    add_bytes(std::as_bytes(items));
  }

  template <class T>
  void add(const T& item) {
    add_all(std::span<const T>(&item, 1));
  }

  bool operator==(const Key&) const = default;
};

}  // namespace dovetail::service
