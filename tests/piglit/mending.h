// Changes to the SPIR-V that vkd3d returns, without which lavapipe would not do what the DXIL says.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace judge {

// D3D12 keeps the sign of zero, infinities and NaNs.
void preserve_special_floats(std::vector<uint32_t>& spirv);

// vkd3d puts patch constants after the control points' locations. Throws std::runtime_error if lavapipe lacks those.
void check_locations(const std::vector<uint32_t>& spirv);

// vkd3d leaves out the index into an array of storage buffers, which is how Zink declares even one. This puts in a
// zero, and throws std::runtime_error if vkd3d's `listing` of the shader shows any other index.
void index_storage_buffers(std::vector<uint32_t>& spirv, const std::string& listing);

}  // namespace judge
