// The texel and vertex formats that a case can use, with their names on both sides.
#pragma once

#include <cstdint>
#include <string_view>

namespace d3dcheck {

// What a buffer or image starts with.
enum class Fill { Floats, SmallIntegers, Bits, Halves };

struct Format {
  std::string_view name;
  uint32_t vulkan;        // A VkFormat.
  uint32_t dxgi;          // A DXGI_FORMAT. Where D3D12 lacks a vertex format, the one that it is fetched as.
  uint32_t vulkan_fetch;  // The VkFormat that equals `dxgi`.
  uint32_t bytes;
  Fill fill;
};

// By the VkFormat's name without its prefix. Throws if the checker lacks it.
const Format& format_named(std::string_view name);
// The VkFormat for a DXGI_FORMAT. Throws likewise.
uint32_t vulkan_equal_of(uint32_t dxgi);

}  // namespace d3dcheck
