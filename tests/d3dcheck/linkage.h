// Whether D3D12 would create a pipeline of these stages. Microsoft's validator sees one shader at a time, and vkd3d
// does not compare signatures, so nothing else here would notice.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace d3dcheck {

// Takes a pipeline's containers in any order, and passes over empty strings. Throws with every rule that is broken.
void check_linkage(std::span<const std::string> containers);

// For a pixel shader, which may be empty. D3D12 then turns alpha-to-coverage off; vkd3d and Vulkan do not.
bool writes_coverage(const std::string& container);

// The register of a vertex shader's TEXCOORD input. Throws if it has none with that index.
uint32_t input_row(const std::string& container, uint32_t semantic_index);

}  // namespace d3dcheck
