// The edge between C and C++: checks of what callers pass in, and failures as results on the way out.
#pragma once

#include <dovetail_vulkan.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <exception>
#include <span>

namespace dovetail::adapter {

struct Failure : std::exception {
  explicit Failure(const dovetail_error& cause) : error(cause) {}

  dovetail_error error;
};

template <class... Arguments>
[[noreturn]] void fail(dovetail_status kind, const char* format, Arguments... arguments) {
  dovetail_error error{.kind = kind};
  if constexpr (sizeof...(arguments) == 0) {
    std::snprintf(error.message, sizeof error.message, "%s", format);
  } else {
    std::snprintf(error.message, sizeof error.message, format, arguments...);
  }
  throw Failure(error);
}

// One of the create functions of dovetail.h.
template <class Desc, class Made>
Made* create_or_fail(dovetail_status (*create)(const Desc*, Made**, dovetail_error*), Desc desc) {
  desc.struct_size = sizeof desc;
  Made* made = nullptr;
  dovetail_error error;
  if (create(&desc, &made, &error) != DOVETAIL_OK) throw Failure(error);
  return made;
}

template <class Work>
dovetail_status guarded(dovetail_error* error, Work&& work) noexcept {
  dovetail_error caught{.kind = DOVETAIL_ERROR_OUT_OF_MEMORY, .message = "out of memory"};
  try {
    work();
    return DOVETAIL_OK;
  } catch (const Failure& failure) {
    caught = failure.error;
  } catch (const std::bad_alloc&) {
    caught.kind = DOVETAIL_ERROR_OUT_OF_MEMORY;
  } catch (...) {
    caught = {.kind = DOVETAIL_ERROR_INTERNAL, .message = "an unexpected exception"};
  }
  if (error != nullptr) *error = caught;
  return caught.kind;
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) fail(DOVETAIL_ERROR_INVALID, "`%s` is null", name);
  return *pointer;
}

template <class T>
std::span<const T> array_of(const T* items, size_t count, const char* name) {
  if (count == 0) return {};
  return {&required(items, name), count};
}

// The caller's struct may be shorter or longer than ours: see "Growth" in dovetail.h.
template <class Desc>
Desc read_sized(const Desc* given, const char* name) {
  const size_t size = required(given, name).struct_size;
  if (size <= sizeof size) fail(DOVETAIL_ERROR_INVALID, "the `struct_size` of `%s` is %zu", name, size);
  const std::span bytes(reinterpret_cast<const char*>(given), size);
  const size_t known = std::min(size, sizeof(Desc));
  if (std::ranges::any_of(bytes.subspan(known), [](char byte) { return byte != 0; })) {
    fail(DOVETAIL_ERROR_UNSUPPORTED, "`%s` sets a field that this version of Dovetail does not know", name);
  }
  Desc desc{};
  std::memcpy(&desc, given, known);
  return desc;
}

}  // namespace dovetail::adapter
