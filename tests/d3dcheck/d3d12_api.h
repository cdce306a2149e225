// D3D12's interfaces: Microsoft's headers on Windows, and vkd3d's elsewhere.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif

#ifdef _WIN32
#include <windows.h>
// These two need the one before.
#include <directx/d3d12.h>
#include <dxguids/dxguids.h>
#define D3D_OUT(pointer) IID_PPV_ARGS(&(pointer))
#else
#define WIDL_EXPLICIT_AGGREGATE_RETURNS  // vkd3d's methods return structs through a hidden pointer.
#include <vkd3d_utils.h>
#define D3D_OUT(pointer) __vkd3d_uuidof<decltype(pointer)>(), reinterpret_cast<void**>(&(pointer))
#endif

#define D3D_CHECK(call) d3dcheck::check_result((call), #call)

namespace d3dcheck {

void check_result(HRESULT result, const char* call);

// A later version of an object's interface.
template <class Interface>
Interface* as(IUnknown* object) {
  Interface* later = nullptr;
  D3D_CHECK(object->QueryInterface(D3D_OUT(later)));
  return later;
}

}  // namespace d3dcheck
