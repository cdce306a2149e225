// The names that layout and reflection files give to types of descriptors.
#pragma once

#include <dovetail.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace dovetail::cli {

struct Choice {
  std::string_view name;
  uint32_t value;
};

constexpr auto kDescriptorTypes = std::to_array<Choice>({
    {"sampler", DOVETAIL_DESCRIPTOR_SAMPLER},
    {"combined-image-sampler", DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER},
    {"sampled-image", DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE},
    {"storage-image", DOVETAIL_DESCRIPTOR_STORAGE_IMAGE},
    {"uniform-texel-buffer", DOVETAIL_DESCRIPTOR_UNIFORM_TEXEL_BUFFER},
    {"storage-texel-buffer", DOVETAIL_DESCRIPTOR_STORAGE_TEXEL_BUFFER},
    {"uniform-buffer", DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER},
    {"storage-buffer", DOVETAIL_DESCRIPTOR_STORAGE_BUFFER},
    {"uniform-buffer-dynamic", DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER_DYNAMIC},
    {"storage-buffer-dynamic", DOVETAIL_DESCRIPTOR_STORAGE_BUFFER_DYNAMIC},
    {"input-attachment", DOVETAIL_DESCRIPTOR_INPUT_ATTACHMENT},
    {"inline-uniform-block", DOVETAIL_DESCRIPTOR_INLINE_UNIFORM_BLOCK},
    {"acceleration-structure", DOVETAIL_DESCRIPTOR_ACCELERATION_STRUCTURE},
    {"mutable", DOVETAIL_DESCRIPTOR_MUTABLE},
});

}  // namespace dovetail::cli
