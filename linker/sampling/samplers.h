// What a layout says of a binding's samplers, for what shaders must do in their place. The values are Vulkan's.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace dovetail::linker {

// A sampler as the words of a dovetail_sampler_data, in the layout or in a constant buffer beside the sampler.
enum SamplerWord : uint8_t {
  kAddressModes = 0,  // Three words.
  kSamplerFlags = 3,
  kLevelBias = 4,  // This and the next two are floats.
  kLeastLevel = 5,
  kGreatestLevel = 6,
  kCompareOp = 7,
  kBorderColour = 8,  // Four words.
  kSamplerWords = 12,
};
using SamplerData = std::array<uint32_t, kSamplerWords>;

enum SamplerFlag : uint8_t {
  kUnnormalised = 1,
  kLinearMagnification = 2,
  kLinearMinification = 4,
  kLinearLevels = 8,
  kFixedPointDepth = 16,
};

enum AddressMode : uint8_t { kRepeat, kMirroredRepeat, kClampToEdge, kClampToBorder, kMirrorClampToEdge };

struct YcbcrConversion {
  enum class Model : uint8_t { Rgb, Ycbcr, Bt709, Bt601, Bt2020 };
  enum class Swizzle : uint8_t { Identity, Zero, One, R, G, B, A };

  uint8_t planes = 0;  // 0 for a sampler without conversion.
  uint8_t bits = 8;
  bool is_padded = false;  // Its bits are the high ones of 16.
  bool is_narrow = false;
  Model model = Model::Rgb;
  std::array<Swizzle, 4> components{};
  std::array<bool, 2> is_cosited{};  // Along an axis that has half as many chroma samples.
};

// The spans are empty, or have an entry for each descriptor. A layout that sets any of this has its slots in order.
struct Samplers {
  std::span<const SamplerData> immutable;
  std::span<const YcbcrConversion> conversions;
  uint32_t planes = 1;          // The texture descriptors of each element.
  bool has_cube_faces = false;  // The second of them is a depth cube as an array of its faces.
  bool supplies_data = false;
  bool may_be_unnormalised = false;
};

}  // namespace dovetail::linker
