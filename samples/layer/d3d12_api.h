// D3D12's interfaces, from Microsoft's headers or from vkd3d's.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif

#if defined(LAYER_ON_VKD3D)
#define WIDL_EXPLICIT_AGGREGATE_RETURNS
#include <vkd3d.h>
#define IID_PPV_ARGS(out) __vkd3d_uuidof<std::remove_pointer_t<decltype(out)>>(), reinterpret_cast<void**>(out)
#else
#ifdef _WIN32
#include <windows.h>
#else
#include <wsl/winadapter.h>
#endif
#include <directx/d3d12.h>
#endif

#include <memory>
#include <type_traits>

namespace layer {

struct Release {
  void operator()(IUnknown* object) const { object->Release(); }
};

template <class Interface>
using Com = std::unique_ptr<Interface, Release>;

}  // namespace layer
