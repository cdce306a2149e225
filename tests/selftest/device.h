// A device on the system's d3d12.dll, and what it lacks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/d3dcheck/d3d12_api.h"

namespace selftest {

// One line for each adapter, with its number.
std::vector<std::string> list_adapters();

struct Device {
  // `adapter` is a number, or "warp". It has the debug layer if that is installed.
  explicit Device(const std::string& adapter);

  // The debug layer's errors so far.
  std::vector<std::string> errors() const;
  // Empty unless it has been removed.
  std::string why_removed() const;
  // For the report, a line each.
  std::string describe() const;

  ID3D12Device* d3d = nullptr;
  std::string name;
  ID3D12InfoQueue* messages = nullptr;
  uint32_t shader_model = 0;      // The minor version.
  uint64_t missing_features = 0;  // D3D_SHADER_REQUIRES_* bits.
  uint32_t least_lanes = 0, most_lanes = 0;
  bool has_mesh_shaders = false, has_ray_tracing = false;
};

std::string hexadecimal(uint32_t code);

}  // namespace selftest
