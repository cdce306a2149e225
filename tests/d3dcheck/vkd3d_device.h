// vkd3d's device, which is made otherwise than that of Windows.
#pragma once

#include "tests/d3dcheck/d3d12_api.h"

namespace d3dcheck {

inline ID3D12Device* create_vkd3d_device() {
  ID3D12Device* device = nullptr;
  D3D_CHECK(D3D12CreateDeviceVKD3D(nullptr, D3D_FEATURE_LEVEL_11_0, D3D_OUT(device), VKD3D_API_VERSION_1_2));
  return device;
}

}  // namespace d3dcheck
