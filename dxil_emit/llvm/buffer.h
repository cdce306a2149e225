// A growing array of plain data, whose size is in the 32 bits that records and containers have for it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "ir/base/vec.h"

namespace dovetail::dxil {

template <class T>
class Buffer : public ir::Vec<T> {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Buffer(ir::Arena& arena, size_t capacity = 0) : ir::Vec<T>(arena) { this->reserve(capacity); }

  void append(size_t count, T item) { std::fill_n(this->extend(count), count, item); }
  uint32_t size() const { return this->size_; }
  std::span<const T> slice(size_t first, size_t count) const { return {this->data() + first, count}; }
};

}  // namespace dovetail::dxil
