#include "service/layout/samplers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

#include "service/api/boundary.h"

namespace dovetail::service {
namespace {

using linker::SamplerData;
using linker::YcbcrConversion;

static_assert(sizeof(dovetail_sampler_data) == sizeof(SamplerData));
static_assert(offsetof(dovetail_sampler_data, flags) == size_t{4} * linker::kSamplerFlags);
static_assert(offsetof(dovetail_sampler_data, mip_lod_bias) == size_t{4} * linker::kLevelBias);
static_assert(offsetof(dovetail_sampler_data, border_color) == size_t{4} * linker::kBorderColour);
static_assert(int{DOVETAIL_SAMPLER_FIXED_POINT_DEPTH} == linker::kFixedPointDepth);

[[noreturn]] void reject(const dovetail_binding_desc& binding, const char* problem) {
  ir::fail(ErrorKind::Invalid, 0, "set %u, binding %u of the layout %s", binding.set, binding.binding, problem);
}

// D3D12 counts address modes and comparisons from 1.
dovetail_sampler_data data_of(const dovetail_static_sampler& sampler) {
  constexpr uint32_t kLinearMip = 0x01, kLinearMag = 0x04, kLinearMin = 0x10, kReduction = 0x180, kComparison = 0x80;
  constexpr uint32_t kTransparentBlack = 0, kOpaqueWhite = 2, kOpaqueWhiteUint = 4;
  const auto flag = [&](uint32_t filter, uint32_t bit) { return (sampler.filter & filter) != 0 ? bit : 0; };
  // Only comparisons and integer textures are sampled by the shader.
  const bool compares = (sampler.filter & kReduction) == kComparison;
  const uint32_t one = compares ? std::bit_cast<uint32_t>(1.0F) : 1;
  const uint32_t grey = sampler.border_color == kOpaqueWhite || sampler.border_color == kOpaqueWhiteUint ? one : 0;
  return {{sampler.address_u - 1, sampler.address_v - 1, sampler.address_w - 1},
          flag(kLinearMag, DOVETAIL_SAMPLER_LINEAR_MAG) | flag(kLinearMin, DOVETAIL_SAMPLER_LINEAR_MIN) |
              flag(kLinearMip, DOVETAIL_SAMPLER_LINEAR_MIP),
          sampler.mip_lod_bias,
          sampler.min_lod,
          sampler.max_lod,
          compares ? sampler.comparison - 1 : 0,
          {grey, grey, grey, sampler.border_color == kTransparentBlack ? 0 : one}};
}

SamplerData checked_words(const dovetail_binding_desc& binding, const dovetail_sampler_data& data) {
  constexpr uint32_t kAlways = 7;
  if (std::ranges::max(data.address_modes) > linker::kMirrorClampToEdge || data.compare_op > kAlways ||
      data.flags >= 2 * DOVETAIL_SAMPLER_FIXED_POINT_DEPTH) {
    reject(binding, "has an immutable sampler with an unknown address mode, comparison or flag");
  }
  return std::bit_cast<SamplerData>(data);
}

struct FormatShape {
  uint8_t planes;
  bool halves_width = false;
  bool halves_height = false;
};

// Each depth has these formats, in this order. The 8- and 16-bit ones lack the first three.
constexpr std::array<FormatShape, 10> kShapes = {{{.planes = 1},
                                                  {.planes = 1},
                                                  {.planes = 1},
                                                  {.planes = 2, .halves_width = true},
                                                  {.planes = 2, .halves_width = true},
                                                  {.planes = 3, .halves_width = true, .halves_height = true},
                                                  {.planes = 2, .halves_width = true, .halves_height = true},
                                                  {.planes = 3, .halves_width = true},
                                                  {.planes = 2, .halves_width = true},
                                                  {.planes = 3}}};

// Of the ordinary UNORM formats whose components are equally deep; else 0.
uint8_t bits_of_plain_format(uint32_t format) {
  constexpr std::array<uint32_t, 7> k8Bit = {9, 16, 23, 30, 37, 44, 51};
  constexpr std::array<uint32_t, 4> k16Bit = {70, 77, 84, 91};
  if (format == 58 || format == 64) return 10;
  return std::ranges::count(k8Bit, format) != 0 ? 8 : std::ranges::count(k16Bit, format) != 0 ? 16 : 0;
}

YcbcrConversion checked_conversion(const dovetail_binding_desc& binding, const dovetail_ycbcr_conversion& given) {
  constexpr uint32_t kFirstYcbcrFormat = 1000156000, kYcbcrFormats = 34, kFirstTwoPlane444Format = 1000330000;
  constexpr std::array<uint8_t, 4> kDepths = {8, 10, 12, 16};
  if (given.format == 0) return {};
  if (given.model > static_cast<uint32_t>(YcbcrConversion::Model::Bt2020) || given.range > 1 ||
      std::ranges::max(given.components) > static_cast<uint32_t>(YcbcrConversion::Swizzle::A) ||
      given.x_chroma_offset > 1 || given.y_chroma_offset > 1) {
    reject(binding, "has a YCbCr conversion with an unknown model, range, swizzle or chroma offset");
  }
  YcbcrConversion conversion{.is_narrow = given.range != 0, .model = static_cast<YcbcrConversion::Model>(given.model)};
  FormatShape shape{.planes = 1};
  if (const uint32_t index = given.format - kFirstYcbcrFormat; index < kYcbcrFormats) {
    const uint32_t row = index + (index < 27 ? 3 : 6);
    shape = kShapes[row % kShapes.size()];
    conversion.bits = kDepths[row / kShapes.size()];
    conversion.is_padded = conversion.bits % 8 != 0;
  } else if (const uint32_t depth = given.format - kFirstTwoPlane444Format; depth < kDepths.size()) {
    shape.planes = 2;
    conversion.bits = kDepths[depth];
    conversion.is_padded = conversion.bits % 8 != 0;
  } else {
    conversion.bits = bits_of_plain_format(given.format);
    if (conversion.bits == 0 && conversion.model != YcbcrConversion::Model::Rgb) {
      reject(binding, "has a YCbCr conversion whose format has no known depth to expand its range by");
    }
  }
  conversion.planes = shape.planes;
  conversion.is_cosited = {shape.halves_width && given.x_chroma_offset == 0,
                           shape.halves_height && given.y_chroma_offset == 0};
  std::ranges::transform(given.components, conversion.components.begin(),
                         [](uint32_t swizzle) { return static_cast<YcbcrConversion::Swizzle>(swizzle); });
  return conversion;
}

}  // namespace

linker::Samplers read_samplers(ir::Arena& arena, const dovetail_binding_desc& binding, Key& key) {
  constexpr uint32_t kMostImmutable = 1U << 16;
  linker::Samplers samplers;
  if (binding.static_sampler != nullptr) {
    samplers.immutable = {arena.make<SamplerData>(std::bit_cast<SamplerData>(data_of(*binding.static_sampler))), 1};
  }
  if (binding.sampling == nullptr) return samplers;
  const dovetail_sampling_desc desc = read_desc(binding.sampling);
  const bool is_combined = binding.type == DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
  const bool is_sampled = desc.immutable_samplers != nullptr || desc.conversions != nullptr ||
                          desc.supplies_data != 0 || desc.may_be_unnormalized != 0;
  if (is_sampled && !is_combined && binding.type != DOVETAIL_DESCRIPTOR_SAMPLER &&
      binding.type != DOVETAIL_DESCRIPTOR_ANY) {
    reject(binding, "says how it is sampled, but has no samplers");
  }
  require_unused(desc.reserved, "sampling");
  if (desc.cube_faces != 0) {
    if (!is_combined && binding.type != DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE && binding.type != DOVETAIL_DESCRIPTOR_ANY) {
      reject(binding, "has cube faces, but no sampled images");
    }
    if (binding.count != DOVETAIL_UNBOUNDED && binding.count > DOVETAIL_UNBOUNDED / 2) {
      reject(binding, "has too many descriptors to give each its cube faces");
    }
    samplers.has_cube_faces = true;
    samplers.planes = 2;
  }
  const uint32_t count = std::max(binding.count, 1U);
  if ((desc.immutable_samplers != nullptr || desc.conversions != nullptr) && count > kMostImmutable) {
    reject(binding, "has more than 65536 immutable samplers");
  }
  samplers.supplies_data = desc.supplies_data != 0;
  samplers.may_be_unnormalised = desc.may_be_unnormalized != 0;
  key.add(std::array<uint32_t, 7>{binding.set, binding.binding, desc.supplies_data, desc.may_be_unnormalized,
                                  desc.cube_faces, desc.immutable_samplers != nullptr, desc.conversions != nullptr});
  if (desc.immutable_samplers != nullptr) {
    const std::span words = arena.make_span<SamplerData>(count);
    for (uint32_t i = 0; i < count; ++i) {
      words[i] = checked_words(binding, desc.immutable_samplers[i]);
      samplers.may_be_unnormalised |= (words[i][linker::kSamplerFlags] & linker::kUnnormalised) != 0;
      key.add(words[i]);
    }
    samplers.immutable = words;
  }
  if (samplers.may_be_unnormalised && samplers.immutable.empty() && !samplers.supplies_data) {
    reject(binding, "may be unnormalized, which shaders can only tell if it supplies data");
  }
  if (desc.conversions != nullptr) {
    if (!is_combined) reject(binding, "has YCbCr conversions, but is no combined image sampler");
    const std::span conversions = arena.make_span<YcbcrConversion>(count);
    for (uint32_t i = 0; i < count; ++i) {
      conversions[i] = checked_conversion(binding, desc.conversions[i]);
      samplers.planes = std::max<uint32_t>(samplers.planes, conversions[i].planes);
      key.add(desc.conversions[i]);
    }
    samplers.conversions = conversions;
  }
  return samplers;
}

ir::ComponentType read_view_numbers(const dovetail_binding_desc& binding, Key& key) {
  if (binding.sampling == nullptr) return ir::ComponentType::F32;
  const dovetail_sampling_desc desc = read_desc(binding.sampling);
  if (desc.unorm_views != 0 && desc.snorm_views != 0) reject(binding, "has both UNORM and SNORM views");
  key.add(std::array<uint32_t, 2>{desc.unorm_views, desc.snorm_views});
  if (desc.unorm_views != 0) return ir::ComponentType::UNorm;
  return desc.snorm_views != 0 ? ir::ComponentType::SNorm : ir::ComponentType::F32;
}

}  // namespace dovetail::service
