// D3D12's optional features, as the bits of a container's SFI0 part.
#pragma once

#include <dovetail.h>

#include <cstdint>

namespace dovetail::service {

constexpr uint64_t kNative16BitFeature = uint64_t{1} << 18;
constexpr uint64_t kViewHeapFeature = uint64_t{1} << 25;
constexpr uint64_t kSamplerHeapFeature = uint64_t{1} << 26;
constexpr uint64_t kAdvancedTextureFeature = uint64_t{1} << 29;
constexpr uint64_t kBiasedComparisonFeature = uint64_t{1} << 31;

// Throws, naming the first that the device lacks.
void require_features(uint64_t features, const dovetail_device& device);

}  // namespace dovetail::service
