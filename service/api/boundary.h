// The edge between C and C++: checks what callers pass in, and turns exceptions into results on the way out.
#pragma once

#include <dovetail.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <new>
#include <optional>
#include <span>
#include <type_traits>

#include "ir/base/arena.h"
#include "ir/base/error.h"
#include "ir/stage.h"

namespace dovetail::service {

using ir::ErrorKind;
using Bytes = std::span<const std::byte>;

// Call it only while handling an exception.
dovetail_status report_current_exception(dovetail_error* error) noexcept;

template <class Work>
dovetail_status guarded(dovetail_error* error, Work&& work) noexcept {
  try {
    work();
    return DOVETAIL_OK;
  } catch (...) {
    return report_current_exception(error);
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) ir::fail(ErrorKind::Invalid, 0, "`%s` is null", name);
  return *pointer;
}

template <class T>
std::span<const T> checked_span(const T* items, size_t count, const char* name) {
  if (count != 0) required(items, name);
  return {items, count};
}

inline Bytes checked_bytes(const void* data, size_t size, const char* name) {
  return checked_span(static_cast<const std::byte*>(data), size, name);
}

// What a newer header has put in fields that we do not know would otherwise be ignored in silence.
template <class Items>
void require_unused(const Items& items, const char* name) {
  if (std::ranges::any_of(items, [](auto item) { return item != decltype(item){}; })) {
    ir::fail(ErrorKind::Unsupported, 0, "`%s` sets a field that this version of Dovetail does not know", name);
  }
}

// The only way to read a struct that has a `struct_size`: the caller's may be shorter or longer than ours.
template <class Desc>
Desc read_desc(const Desc* given, const char* name = "desc") {
  static_assert(std::has_unique_object_representations_v<Desc>, "a later field could land in a caller's padding");
  size_t size = 0;
  std::memcpy(&size, &required(given, name), sizeof size);
  if (size <= sizeof size || size % sizeof size != 0) {
    ir::fail(ErrorKind::Invalid, 0, "the `struct_size` of `%s` is %zu, not %zu", name, size, sizeof(Desc));
  }
  const Bytes bytes(reinterpret_cast<const std::byte*>(given), size);
  const size_t known = std::min(size, sizeof(Desc));
  require_unused(bytes.subspan(known), name);
  Desc desc{};
  std::memcpy(&desc, bytes.data(), known);
  desc.struct_size = sizeof desc;
  return desc;
}

// For an enumeration whose values run from 0 to `last`.
uint32_t checked_choice(uint32_t value, uint32_t last, const char* name);

ir::MemorySource memory_source(const dovetail_allocator& allocator);

// Throws std::bad_alloc.
void* allocate(const ir::MemorySource& source, size_t bytes);

// An object in the caller's memory. It takes the source as its first argument, and gives it back as `source()`.
template <class T, class... Arguments>
T* create_object(const ir::MemorySource& source, const Arguments&... arguments) {
  void* memory = allocate(source, sizeof(T));
  try {
    return new (memory) T(source, arguments...);
  } catch (...) {
    source.release(source.user, memory);
    throw;
  }
}

template <class T>
void destroy_object(T* object) noexcept {
  if (object == nullptr) return;
  const ir::MemorySource source = object->source();
  object->~T();
  source.release(source.user, object);
}

dovetail_stage public_stage(ir::Stage stage);
dovetail_stage public_stage(std::optional<ir::Stage> stage);
std::optional<ir::Stage> internal_stage(dovetail_stage stage);
ir::StageMask internal_stages(dovetail_stage stages);

constexpr dovetail_stage kAllPublicStages = 0xff | DOVETAIL_STAGES_RAY_TRACING;

}  // namespace dovetail::service
