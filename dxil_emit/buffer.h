// A growing array of plain data. Unlike ir::Vec it hands out room without initialising it, a whole record at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "ir/arena.h"

namespace dovetail::dxil {

template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Buffer(ir::Arena& arena, size_t capacity = 0) : arena_(&arena) {
    if (capacity != 0) reserve(capacity);
  }
  Buffer(Buffer&& other) noexcept
      : arena_(other.arena_), begin_(std::exchange(other.begin_, nullptr)), end_(other.end_), limit_(other.limit_) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  Buffer& operator=(Buffer&&) = delete;
  ~Buffer() { release(); }

  T* extend(size_t count) {
    if (count > static_cast<size_t>(limit_ - end_)) [[unlikely]] {
      reserve(std::max({size() + count, size_t{2} * size(), kLeastCapacity}));
    }
    return std::exchange(end_, end_ + count);
  }
  void push_back(const T& item) { *extend(1) = item; }
  void append(size_t count, T item) { std::fill_n(extend(count), count, item); }
  void clear() { end_ = begin_; }

  uint32_t size() const { return static_cast<uint32_t>(end_ - begin_); }
  bool empty() const { return end_ == begin_; }
  T* begin() { return begin_; }
  T* end() { return end_; }
  const T* begin() const { return begin_; }
  const T* end() const { return end_; }
  T& back() { return end_[-1]; }
  T& operator[](size_t index) { return begin_[index]; }
  const T& operator[](size_t index) const { return begin_[index]; }
  std::span<const T> slice(size_t first, size_t count) const { return {begin_ + first, count}; }

 private:
  static constexpr size_t kLeastCapacity = 8;

  void reserve(size_t capacity) {
    const size_t count = size();
    T* items = static_cast<T*>(arena_->allocate(capacity * sizeof(T)));
    if (count != 0) std::memcpy(items, begin_, count * sizeof(T));
    release();
    begin_ = items;
    end_ = items + count;
    limit_ = items + capacity;
  }

  void release() {
    if (begin_ != nullptr) arena_->release(begin_, static_cast<size_t>(limit_ - begin_) * sizeof(T));
  }

  ir::Arena* arena_;
  T* begin_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
};

}  // namespace dovetail::dxil
