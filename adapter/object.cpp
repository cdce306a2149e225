#include "adapter/object.h"

#include <cstdlib>

namespace dovetail::adapter {

void* CallerMemory::do_allocate(size_t bytes, size_t /*alignment*/) {
  void* block = allocator_.allocate != nullptr ? allocator_.allocate(allocator_.user, bytes) : std::malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void CallerMemory::do_deallocate(void* block, size_t /*bytes*/, size_t /*alignment*/) {
  if (allocator_.release != nullptr) {
    allocator_.release(allocator_.user, block);
  } else {
    std::free(block);
  }
}

void Release::operator()(const Object* object) const noexcept {
  if (object == nullptr || --object->owners != 0) return;
  CallerMemory source = object->source;
  object->~Object();
  source.deallocate(const_cast<Object*>(object), sizeof *object);
}

const Object* Device::find_object(VkObjectType wanted, uint64_t handle) const {
  if (handle == 0) return nullptr;
  if (desc.find_object != nullptr) return desc.find_object(desc.user, wanted, handle);
  return std::bit_cast<const Object*>(static_cast<uintptr_t>(handle));
}

}  // namespace dovetail::adapter

using namespace dovetail::adapter;

dovetail_vk_object::~dovetail_vk_object() {
  for (const Object* other : kept) Release()(other);
}

void dovetail_vk_destroy(dovetail_vk_object* object) { Release()(object); }

VkResult dovetail_vk_result(dovetail_status status) {
  switch (status) {
    case DOVETAIL_OK: return VK_SUCCESS;
    case DOVETAIL_NOT_CACHED: return VK_PIPELINE_COMPILE_REQUIRED;
    case DOVETAIL_ERROR_OUT_OF_MEMORY: return VK_ERROR_OUT_OF_HOST_MEMORY;
    default: return VK_ERROR_UNKNOWN;
  }
}

dovetail_status dovetail_vk_create_device(const dovetail_vk_device_desc* desc, dovetail_vk_object** device,
                                          dovetail_error* error) {
  return guarded(error, [&] {
    required(device, "device") = nullptr;
    const dovetail_vk_device_desc given = read_sized(desc, "desc");
    if ((given.allocator.allocate == nullptr) != (given.allocator.release == nullptr)) {
      fail(DOVETAIL_ERROR_INVALID, "an allocator needs both of its functions");
    }
    Owned<Device> made = allocate_object<Device>(given.allocator);
    made->desc = given;
    if (given.layouts != nullptr) made->layouts = read_sized(given.layouts, "layouts");
    made->layouts.allocator = given.allocator;
    *device = made.release();
  });
}
