// A growing array in an arena, with the part of std::vector's interface that the library uses.
//
// A std::vector with an allocator of its own brings code to grow for every element type, fills and moves one element
// at a time, and divides to find its size. That makes the library a twelfth larger, and slower.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "ir/base/arena.h"
#include "ir/base/inlining.h"

namespace dovetail::ir {

// The part that does not depend on the element.
class VecStorage {
 public:
  VecStorage(const VecStorage&) = delete;
  VecStorage& operator=(const VecStorage&) = delete;

  Arena& arena() const { return *arena_; }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  bool is_full() const { return size_ == capacity_; }

 protected:
  // Moves `count` elements to fresh memory, and destroys the old ones.
  using Relocate = void (*)(void* from, size_t count, void* to);

  explicit VecStorage(Arena& arena) : arena_(&arena) {}
  ~VecStorage() = default;

  // Without `relocate`, the bytes are copied. The second leaves room to spare, so that adding one by one is linear.
  void reallocate(size_t capacity, size_t element_bytes, Relocate relocate);
  void grow(size_t more, size_t element_bytes, Relocate relocate);
  void release(size_t element_bytes) noexcept;
  void exchange_with(VecStorage& other) noexcept {
    std::swap(arena_, other.arena_);
    std::swap(items_, other.items_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  Arena* arena_;
  void* items_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;

 private:
  void resize_block(size_t capacity, size_t element_bytes, Relocate relocate);
  void move_to_new_block(size_t capacity, size_t element_bytes, Relocate relocate);
};

// What is added comes by value, so it may be an element of the same array. A range that is added may not be.
template <class T>
class Vec : public VecStorage {
 public:
  using value_type = T;
  using size_type = size_t;
  using iterator = T*;
  using const_iterator = const T*;

  explicit Vec(Arena& arena) : VecStorage(arena) {}
  Vec(size_t count, Arena& arena) : Vec(arena) { resize(count); }
  Vec(size_t count, const T& item, Arena& arena) : Vec(arena) { resize(count, item); }
  template <std::forward_iterator Iterator>
  Vec(Iterator first, Iterator last, Arena& arena) : Vec(arena) {
    assign(first, last);
  }
  Vec(std::initializer_list<T> items, Arena& arena) : Vec(items.begin(), items.end(), arena) {}
  Vec(const Vec& other, Arena& arena) : Vec(other.begin(), other.end(), arena) {}
  Vec(const Vec& other) : Vec(other, other.arena()) {}
  Vec(Vec&& other) noexcept : Vec(other.arena()) { exchange_with(other); }
  ~Vec() {
    clear();
    if (items_ != nullptr) release(kElementBytes);
  }

  // A copy stays in its own arena, and a move brings the other's along.
  Vec& operator=(const Vec& other) {
    if (this != &other) assign(other.begin(), other.end());
    return *this;
  }
  Vec& operator=(Vec&& other) noexcept {
    Vec(std::move(other)).exchange_with(*this);
    return *this;
  }

  T* data() { return static_cast<T*>(items_); }
  const T* data() const { return static_cast<const T*>(items_); }
  T* begin() { return data(); }
  const T* begin() const { return data(); }
  T* end() { return data() + size_; }
  const T* end() const { return data() + size_; }
  // Through a span, which checks the index where the standard library's assertions are on.
  T& operator[](size_t index) { return std::span(data(), size_)[index]; }
  const T& operator[](size_t index) const { return std::span(data(), size_)[index]; }
  T& front() { return (*this)[0]; }
  const T& front() const { return (*this)[0]; }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }
  friend bool operator==(const Vec& a, const Vec& b) { return std::ranges::equal(a, b); }

  void reserve(size_t count) {
    if (count > capacity_) reallocate(count, kElementBytes, relocator());
  }
  // Adds `count` elements that the caller must construct.
  DOVETAIL_ALWAYS_INLINE T* extend(size_t count) {
    if (count > capacity_ - size_) [[unlikely]] {
      grow(count, kElementBytes, relocator());
    }
    return data() + std::exchange(size_, size_ + static_cast<uint32_t>(count));
  }
  // The same for one element, if the array is not full.
  T* take_spare() { return data() + size_++; }
  DOVETAIL_ALWAYS_INLINE T& push_back(T item) {
    if (is_full()) [[unlikely]] {
      grow(1, kElementBytes, relocator());
    }
    return *std::construct_at(take_spare(), std::move(item));
  }
  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    return push_back(T(std::forward<Arguments>(arguments)...));
  }
  template <std::forward_iterator Iterator>
  void append(Iterator first, Iterator last) {
    const auto count = static_cast<size_t>(std::distance(first, last));
    add(count, [&](T* room) { std::uninitialized_copy(first, last, room); });
  }
  void append(std::initializer_list<T> items) { append(items.begin(), items.end()); }
  template <std::forward_iterator Iterator>
  void assign(Iterator first, Iterator last) {
    clear();
    append(first, last);
  }
  void assign(size_t count, T item) {
    clear();
    resize(count, std::move(item));
  }
  void resize(size_t count) {
    if (count <= size_) return truncate(count);
    add(count - size_, [&](T* room) { std::uninitialized_value_construct(room, data() + count); });
  }
  void resize(size_t count, T item) {
    if (count <= size_) return truncate(count);
    add(count - size_, [&](T* room) { std::uninitialized_fill(room, data() + count, item); });
  }
  T* insert(const T* place, T item) {
    const ptrdiff_t index = place - data();
    push_back(std::move(item));
    std::rotate(data() + index, end() - 1, end());
    return data() + index;
  }

  void pop_back() { std::destroy_at(&back()), --size_; }
  void clear() { truncate(0); }
  void erase(T* first, T* last) {
    if (first != last) truncate(static_cast<size_t>(std::move(last, end(), first) - data()));
  }
  template <class Test>
  void erase_if(Test test) {
    erase(std::remove_if(begin(), end(), test), end());
  }

 private:
  static constexpr size_t kElementBytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression)

  static constexpr Relocate relocator() {
    if constexpr (std::is_trivially_copyable_v<T>) {
      return nullptr;
    } else {
      return [](void* from, size_t count, void* to) {
        std::uninitialized_move_n(static_cast<T*>(from), count, static_cast<T*>(to));
        std::destroy_n(static_cast<T*>(from), count);
      };
    }
  }

  // The elements count only once `construct` has made them all, since it may throw.
  template <class Construct>
  void add(size_t count, Construct construct) {
    if (count > capacity_ - size_) grow(count, kElementBytes, relocator());
    construct(end());
    size_ += static_cast<uint32_t>(count);
  }

  void truncate(size_t count) {
    std::destroy(data() + count, end());
    size_ = static_cast<uint32_t>(count);
  }
};

}  // namespace dovetail::ir
