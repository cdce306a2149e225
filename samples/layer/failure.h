// Inside the layer a failure is an exception. At the entry points it becomes a message and a VkResult.
#pragma once

#include <new>
#include <stdexcept>
#include <string>

#include "samples/layer/objects.h"

namespace layer {

[[noreturn]] inline void refuse(const char* feature) {
  throw std::runtime_error(std::string("this sample layer lacks ") + feature);
}

inline void refuse_if(bool used, const char* feature) {
  if (used) refuse(feature);
}

inline void check(HRESULT result, const char* call) {
  if (result == E_OUTOFMEMORY) throw std::bad_alloc();
  if (FAILED(result)) throw std::runtime_error(std::string(call) + " failed");
}

// Calls one of Dovetail's create functions.
template <class Create, class... Arguments>
Adapted adapt(Create create, const Arguments&... arguments) {
  dovetail_vk_object* object = nullptr;
  dovetail_error error;
  const dovetail_status status = create(arguments..., &object, &error);
  if (status == DOVETAIL_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status != DOVETAIL_OK) throw std::runtime_error(error.message);
  return {{object, dovetail_vk_destroy}};
}

template <class Action>
VkResult attempt(VkDevice device, Action action) {
  try {
    action();
    return VK_SUCCESS;
  } catch (const std::bad_alloc&) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& failure) {
    device->report(failure.what());
    return VK_ERROR_UNKNOWN;
  }
}

// Sets `handle` to the object that `make` returns, or to null.
template <class Object, class Make>
VkResult create_handle(VkDevice device, Object** handle, Make make) {
  *handle = nullptr;
  return attempt(device, [&] { *handle = new Object(make()); });
}

}  // namespace layer
