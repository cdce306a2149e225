// All of the library's memory: an arena over the caller's allocator, and the way to it for standard containers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "ir/base/inlining.h"

namespace dovetail::ir {

// Where an arena gets its blocks. `allocate` returns memory aligned like malloc's, or null.
struct MemorySource {
  void* user = nullptr;
  void* (*allocate)(void* user, size_t bytes) = nullptr;
  void (*release)(void* user, void* block) = nullptr;

  static MemorySource system();
};

// Small requests bump a pointer through a chunk and are freed together. Middling ones leave holes that later ones
// fill, and large ones get a block of their own and go back at once, so that a growing array does not leave its old
// copies behind. Throws std::bad_alloc. Not thread-safe.
class Arena {
 public:
  static constexpr size_t kAlignment = 8;
  static constexpr size_t kDefaultChunkBytes = size_t{60} << 10;

  explicit Arena(MemorySource source = MemorySource::system(), size_t chunk_bytes = kDefaultChunkBytes);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  DOVETAIL_ALWAYS_INLINE void* allocate(size_t bytes) {
    bytes = round_up(bytes);
    if (bytes >= small_bytes_ || bytes > static_cast<size_t>(limit_ - next_)) return allocate_slowly(bytes);
    return std::exchange(next_, next_ + bytes);
  }

  void release(void* memory, size_t bytes) noexcept {
    bytes = round_up(bytes);
    if (bytes >= small_bytes_) {
      release_slowly(memory, bytes);
    } else if (static_cast<std::byte*>(memory) + bytes == next_) {
      next_ -= bytes;
    }
  }

  // Value-initialised elements that live as long as the arena.
  template <class T>
  std::span<T> make_span(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    T* items = static_cast<T*>(allocate(count * sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  // The object's destructor never runs, so it may own nothing but memory of this arena.
  template <class T, class... Arguments>
  T* make(Arguments&&... arguments) {
    static_assert(alignof(T) <= kAlignment);
    if constexpr (std::is_aggregate_v<T>) {
      return new (allocate(sizeof(T))) T{std::forward<Arguments>(arguments)...};
    } else {
      return new (allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
    }
  }

  size_t bytes_held() const { return bytes_held_; }
  const MemorySource& source() const { return source_; }

 private:
  struct alignas(kAlignment) Block {
    Block* previous;
    Block* next;
    size_t bytes;
  };

  static constexpr size_t round_up(size_t bytes) { return (bytes + kAlignment - 1) & ~(kAlignment - 1); }
  void* allocate_slowly(size_t bytes);
  void release_slowly(void* memory, size_t bytes) noexcept;
  std::byte* allocate_block(size_t bytes);
  void release_block(Block* block) noexcept;

  MemorySource source_;
  size_t chunk_bytes_;
  size_t large_bytes_;
  size_t small_bytes_;
  std::array<std::span<std::byte>, 8> holes_{};
  size_t bytes_held_ = 0;
  Block* blocks_ = nullptr;
  std::byte* next_ = nullptr;
  std::byte* limit_ = nullptr;
};

// Has no default constructor, so a container cannot fall back on the global heap.
template <class T>
class ArenaAllocator {
 public:
  using value_type = T;

  ArenaAllocator(Arena& arena) : arena_(&arena) {}  // NOLINT(google-explicit-constructor): String s(arena).
  template <class U>
  ArenaAllocator(const ArenaAllocator<U>& other) : arena_(&other.arena()) {}  // NOLINT(google-explicit-constructor)

  // NOLINTBEGIN(bugprone-sizeof-expression)
  T* allocate(size_t count) { return static_cast<T*>(arena_->allocate(count * sizeof(T))); }
  void deallocate(T* items, size_t count) noexcept { arena_->release(items, count * sizeof(T)); }
  // NOLINTEND(bugprone-sizeof-expression)

  Arena& arena() const { return *arena_; }
  bool operator==(const ArenaAllocator&) const = default;

 private:
  Arena* arena_;
};

using String = std::basic_string<char, std::char_traits<char>, ArenaAllocator<char>>;

// Limits keep every table far below 2^32 entries, so indices are 32 bits wide throughout.
template <class Container>
uint32_t size32(const Container& items) {
  return static_cast<uint32_t>(items.size());
}

}  // namespace dovetail::ir
