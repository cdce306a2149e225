// Copies structs without their padding, which holds whatever was on the stack. The fields are found by initialising the
// struct from objects that note what they are converted to, so a new field needs no change here.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace dovetail::service {
namespace padding {

template <class T>
constexpr bool kHasNone = std::is_scalar_v<T> || std::has_unique_object_representations_v<T>;

constexpr size_t round_up(size_t offset, size_t alignment) { return (offset + alignment - 1) / alignment * alignment; }

template <class T, class... Fields>
constexpr bool mark_values(std::byte* mask);

struct Cursor {
  std::byte* mask;
  size_t end = 0;
  bool understood = true;
};

// Stands for the next field of a struct, or the next element of an array in it.
struct Field {
  template <class T>
  constexpr operator T() const {  // NOLINT(google-explicit-constructor)
    const size_t offset = round_up(cursor->end, alignof(T));
    cursor->end = offset + sizeof(T);  // NOLINT(bugprone-sizeof-expression)
    cursor->understood &= mark_values<T>(cursor->mask + offset);
    return T{};
  }

  Cursor* cursor;
};

#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#endif
// Sets the bytes of `mask` where a T has no padding. False if its fields do not account for its size.
template <class T, class... Fields>
constexpr bool mark_values(std::byte* mask) {
  if constexpr (kHasNone<T>) {
    for (size_t i = 0; i < sizeof(T); ++i) mask[i] = std::byte{0xff};  // NOLINT(bugprone-sizeof-expression)
    return true;
  } else if constexpr (!std::is_aggregate_v<T>) {
    return false;
  } else if constexpr (requires { T{Fields{}..., Field{}}; }) {
    return mark_values<T, Fields..., Field>(mask);
  } else {
    Cursor cursor{mask};
    static_cast<void>(T{Fields{&cursor}...});
    return cursor.understood && round_up(cursor.end, alignof(T)) == sizeof(T);
  }
}
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

template <class T>
struct Mask {
  std::array<std::byte, sizeof(T)> bytes{};
  bool understood = mark_values<T>(bytes.data());
};

}  // namespace padding

// As memcpy, but padding becomes zero. `to` needs no alignment.
template <class T>
void copy_without_padding(std::byte* to, const T* items, size_t count) {
  static_assert(std::is_trivially_copyable_v<T>);
  if (count != 0) std::memcpy(to, items, count * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  if constexpr (!padding::kHasNone<T>) {
    static constexpr padding::Mask<T> kMask;
    static_assert(kMask.understood, "a cached struct may hold only plain fields: no std::optional, bit-field or union");
    for (size_t item = 0; item < count; ++item) {
      for (const std::byte keep : kMask.bytes) *to++ &= keep;
    }
  }
}

}  // namespace dovetail::service
