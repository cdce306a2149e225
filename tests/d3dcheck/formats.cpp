#include "tests/d3dcheck/formats.h"

#include <stdexcept>
#include <string>

#include "tests/d3dcheck/d3d12_api.h"

// The self-test has no Vulkan.
#ifdef _WIN32
#define VULKAN_FORMAT(name) 0
#else
#include <vulkan/vulkan.h>
#define VULKAN_FORMAT(name) VK_FORMAT_##name
#endif

namespace d3dcheck {
namespace {

#define FETCHED(name, fetch, dxgi, bytes, fill) \
  { #name, VULKAN_FORMAT(name), DXGI_FORMAT_##dxgi, VULKAN_FORMAT(fetch), bytes, Fill::fill }
#define NATIVE(name, dxgi, bytes, fill) FETCHED(name, name, dxgi, bytes, fill)

constexpr Format kFormats[] = {
    NATIVE(R32G32B32A32_SFLOAT, R32G32B32A32_FLOAT, 16, Floats),
    NATIVE(R32G32B32A32_SINT, R32G32B32A32_SINT, 16, Bits),
    NATIVE(R32G32B32A32_UINT, R32G32B32A32_UINT, 16, Bits),
    NATIVE(R32G32_SFLOAT, R32G32_FLOAT, 8, Floats),
    NATIVE(R32_SFLOAT, R32_FLOAT, 4, Floats),
    NATIVE(R32_SINT, R32_SINT, 4, SmallIntegers),
    NATIVE(R32_UINT, R32_UINT, 4, SmallIntegers),
    NATIVE(R16G16B16A16_SFLOAT, R16G16B16A16_FLOAT, 8, Halves),
    NATIVE(R8_UNORM, R8_UNORM, 1, Bits),
    NATIVE(R8_UINT, R8_UINT, 1, Bits),
    NATIVE(R16_UINT, R16_UINT, 2, Bits),
    NATIVE(R8G8_UNORM, R8G8_UNORM, 2, Bits),
    NATIVE(R8G8B8A8_UNORM, R8G8B8A8_UNORM, 4, Bits),
    NATIVE(R8G8B8A8_SNORM, R8G8B8A8_SNORM, 4, Bits),
    NATIVE(R8G8B8A8_UINT, R8G8B8A8_UINT, 4, Bits),
    NATIVE(R64_UINT, R32G32_UINT, 8, Bits),
    NATIVE(D32_SFLOAT, D32_FLOAT, 4, Floats),
    NATIVE(S8_UINT, D24_UNORM_S8_UINT, 1, Bits),
    FETCHED(R64G64_SFLOAT, R32G32B32A32_UINT, R32G32B32A32_UINT, 16, Bits),
    FETCHED(R8G8B8A8_USCALED, R8G8B8A8_UINT, R8G8B8A8_UINT, 4, Bits),
    FETCHED(R8G8B8A8_SSCALED, R8G8B8A8_SINT, R8G8B8A8_SINT, 4, Bits),
    FETCHED(R16G16_USCALED, R16G16_UINT, R16G16_UINT, 4, Bits),
    FETCHED(R16G16_SSCALED, R16G16_SINT, R16G16_SINT, 4, Bits),
    FETCHED(A2B10G10R10_SNORM_PACK32, R32_UINT, R32_UINT, 4, Bits),
    FETCHED(A2B10G10R10_SSCALED_PACK32, R32_UINT, R32_UINT, 4, Bits),
    FETCHED(A2B10G10R10_USCALED_PACK32, R32_UINT, R32_UINT, 4, Bits),
    FETCHED(A2R10G10B10_UNORM_PACK32, A2B10G10R10_UNORM_PACK32, R10G10B10A2_UNORM, 4, Bits),
    FETCHED(A2R10G10B10_SNORM_PACK32, R32_UINT, R32_UINT, 4, Bits),
};

}  // namespace

const Format& format_named(std::string_view name) {
  for (const Format& format : kFormats)
    if (format.name == name) return format;
  throw std::runtime_error("the checker has no format " + std::string(name));
}

uint32_t vulkan_equal_of(uint32_t dxgi) {
  for (const Format& format : kFormats)
    if (format.dxgi == dxgi) return format.vulkan_fetch;
  throw std::runtime_error("the checker has no DXGI format " + std::to_string(dxgi));
}

}  // namespace d3dcheck
