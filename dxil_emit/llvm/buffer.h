// A growing array of plain data. Unlike ir::Vec it hands out room without initialising it, a whole record at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "ir/arena.h"

namespace dovetail::dxil {

// The part that does not depend on the element, so that the code to grow exists once.
class RawBuffer {
 public:
  RawBuffer(ir::Arena& arena, size_t capacity) : arena_(&arena) {
    if (capacity != 0) grow(capacity);
  }
  RawBuffer(RawBuffer&& other) noexcept
      : arena_(other.arena_), begin_(std::exchange(other.begin_, nullptr)), end_(other.end_), limit_(other.limit_) {}
  RawBuffer(const RawBuffer&) = delete;
  RawBuffer& operator=(const RawBuffer&) = delete;
  RawBuffer& operator=(RawBuffer&&) = delete;
  ~RawBuffer() {
    if (begin_ != nullptr) release();
  }

  void* extend(size_t bytes) {
    if (bytes > static_cast<size_t>(limit_ - end_)) [[unlikely]] {
      grow(bytes);
    }
    return std::exchange(end_, end_ + bytes);
  }
  void clear() { end_ = begin_; }
  void* begin() const { return begin_; }
  void* end() const { return end_; }

 private:
  void grow(size_t more);
  void release() noexcept;

  ir::Arena* arena_;
  std::byte* begin_ = nullptr;
  std::byte* end_ = nullptr;
  std::byte* limit_ = nullptr;
};

template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Buffer(ir::Arena& arena, size_t capacity = 0) : raw_(arena, capacity * sizeof(T)) {}

  T* extend(size_t count) { return static_cast<T*>(raw_.extend(count * sizeof(T))); }
  void push_back(const T& item) { *extend(1) = item; }
  void append(size_t count, T item) { std::fill_n(extend(count), count, item); }
  void clear() { raw_.clear(); }

  uint32_t size() const { return static_cast<uint32_t>(end() - begin()); }
  bool empty() const { return end() == begin(); }
  T* begin() { return static_cast<T*>(raw_.begin()); }
  T* end() { return static_cast<T*>(raw_.end()); }
  const T* begin() const { return static_cast<const T*>(raw_.begin()); }
  const T* end() const { return static_cast<const T*>(raw_.end()); }
  T& back() { return end()[-1]; }
  T& operator[](size_t index) { return begin()[index]; }
  const T& operator[](size_t index) const { return begin()[index]; }
  std::span<const T> slice(size_t first, size_t count) const { return {begin() + first, count}; }

 private:
  RawBuffer raw_;
};

}  // namespace dovetail::dxil
