// What all objects share: a count of owners, memory that lasts as long as they do, and the device that made them.
#pragma once

#include <dovetail_vulkan.h>

#include <atomic>
#include <bit>
#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

#include "adapter/boundary.h"

namespace dovetail::adapter {

class CallerMemory final : public std::pmr::memory_resource {
 public:
  explicit CallerMemory(const dovetail_allocator& allocator) : allocator_(allocator) {}

 private:
  void* do_allocate(size_t bytes, size_t alignment) override;
  void do_deallocate(void* block, size_t bytes, size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  dovetail_allocator allocator_;
};

}  // namespace dovetail::adapter

struct dovetail_vk_object {  // NOLINT(readability-identifier-naming)
  dovetail_vk_object(VkObjectType object_type, const dovetail_allocator& allocator)
      : type(object_type), source(allocator), memory(&source), kept(&memory) {}
  dovetail_vk_object(const dovetail_vk_object&) = delete;
  dovetail_vk_object& operator=(const dovetail_vk_object&) = delete;
  virtual ~dovetail_vk_object();

  // `other` will live as long as this does.
  template <class T>
  const T& keep(const T& other) {
    kept.push_back(&other);
    ++other.owners;
    return other;
  }

  // Zeroed.
  template <class T>
  std::span<T> make_array(size_t count) {
    if (count == 0) return {};
    T* items = std::pmr::polymorphic_allocator<T>(&memory).allocate(count);
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    const std::span<T> made = make_array<T>(items.size());
    std::ranges::copy(items, made.begin());
    return made;
  }

  VkObjectType type;
  mutable std::atomic<uint32_t> owners = 1;
  dovetail::adapter::CallerMemory source;
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::vector<const dovetail_vk_object*> kept;
};

namespace dovetail::adapter {

using Object = dovetail_vk_object;

struct Release {
  void operator()(const Object* object) const noexcept;
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

template <class T>
const T& as(const Object* object) {
  if (object == nullptr || object->type != T::kType)
    fail(DOVETAIL_ERROR_INVALID, "expected the object of a %s", T::kName);
  return static_cast<const T&>(*object);
}

template <class T>
Owned<T> allocate_object(const dovetail_allocator& allocator) {
  // No constructor throws: each only starts with empty members.
  return Owned<T>(new (CallerMemory(allocator).allocate(sizeof(T))) T(allocator));
}

template <VkObjectType Type>
struct ObjectOf : Object {
  static constexpr VkObjectType kType = Type;

  explicit ObjectOf(const dovetail_allocator& allocator) : Object(Type, allocator) {}
};

struct Device : ObjectOf<VK_OBJECT_TYPE_DEVICE> {
  using ObjectOf::ObjectOf;
  static constexpr const char* kName = "VkDevice";

  template <class T>
  Owned<T> make() const {
    return allocate_object<T>(desc.allocator);
  }

  // Handles are pointers in 64-bit programs, and numbers in others.
  template <class T, class Handle>
  const T& find(Handle handle) const {
    return as<T>(find_object(T::kType, std::bit_cast<uint64_t>(handle)));
  }

  const Object* find_object(VkObjectType wanted, uint64_t handle) const;

  dovetail_vk_device_desc desc{};
  dovetail_layout_desc layouts{};
};

// The body of a create function, for `make(device, info)`.
template <class Info, class Make>
dovetail_status create_object(const Object* device, const Info* info, Object** result, dovetail_error* error,
                              Make make) noexcept {
  return guarded(error, [&] {
    required(result, "object") = nullptr;
    *result = make(as<Device>(device), required(info, "info")).release();
  });
}

}  // namespace dovetail::adapter
