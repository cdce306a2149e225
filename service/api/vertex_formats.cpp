#include "service/api/vertex_formats.h"

#include <directx/dxgiformat.h>

#include <array>
#include <bit>
#include <optional>
#include <string_view>

#include "service/api/boundary.h"

namespace dovetail::service {
namespace {

using Conversion = linker::VertexConversion;

// VkFormat lists the formats of one layout in this order, leaving some out at either end.
enum Number : uint8_t { kUNorm, kSNorm, kUScaled, kSScaled, kUInt, kSInt, kSFloat };
constexpr std::array<std::string_view, 7> kNumberNames = {"UNORM", "SNORM", "USCALED", "SSCALED",
                                                          "UINT",  "SINT",  "SFLOAT"};

// A run of VkFormats that differ only in their Number.
struct Family {
  std::string_view name;  // With a * for the number.
  uint32_t first_format;
  Number first;
  Number last;
  uint8_t bits;
  uint8_t components;
  bool blue_first = false;
};

constexpr uint8_t kPacked = 10;
constexpr uint32_t kSmallFloatFormat = 122;
constexpr std::string_view kSmallFloatName = "B10G11R11_UFLOAT_PACK32";
constexpr std::array<Family, 21> kFamilies = {{
    {"R8_*", 9, kUNorm, kSInt, 8, 1},
    {"R8G8_*", 16, kUNorm, kSInt, 8, 2},
    {"R8G8B8_*", 23, kUNorm, kSInt, 8, 3},
    {"B8G8R8_*", 30, kUNorm, kSInt, 8, 3, true},
    {"R8G8B8A8_*", 37, kUNorm, kSInt, 8, 4},
    {"B8G8R8A8_*", 44, kUNorm, kSInt, 8, 4, true},
    {"A8B8G8R8_*_PACK32", 51, kUNorm, kSInt, 8, 4},
    {"A2R10G10B10_*_PACK32", 58, kUNorm, kSInt, kPacked, 4, true},
    {"A2B10G10R10_*_PACK32", 64, kUNorm, kSInt, kPacked, 4},
    {"R16_*", 70, kUNorm, kSFloat, 16, 1},
    {"R16G16_*", 77, kUNorm, kSFloat, 16, 2},
    {"R16G16B16_*", 84, kUNorm, kSFloat, 16, 3},
    {"R16G16B16A16_*", 91, kUNorm, kSFloat, 16, 4},
    {"R32_*", 98, kUInt, kSFloat, 32, 1},
    {"R32G32_*", 101, kUInt, kSFloat, 32, 2},
    {"R32G32B32_*", 104, kUInt, kSFloat, 32, 3},
    {"R32G32B32A32_*", 107, kUInt, kSFloat, 32, 4},
    {"R64_*", 110, kUInt, kSFloat, 64, 1},
    {"R64G64_*", 113, kUInt, kSFloat, 64, 2},
    {"R64G64B64_*", 116, kUInt, kSFloat, 64, 3},
    {"R64G64B64A64_*", 119, kUInt, kSFloat, 64, 4},
}};

struct Fetch {
  DXGI_FORMAT format;
  Conversion conversion;
  DXGI_FORMAT second_half = DXGI_FORMAT_UNKNOWN;  // Three or four 64-bit components run on into the next location.
};

// DXGI too lists the formats of one layout in a fixed order: FLOAT, UNORM, UINT, SNORM, SINT. Those of 8 bits have no
// FLOAT, and those of 32 no UNORM or SNORM.
DXGI_FORMAT plain_format(uint32_t bits, uint32_t components, Number number) {
  static constexpr std::array<std::array<DXGI_FORMAT, 4>, 3> kUnsigned = {{
      {DXGI_FORMAT_R8_UINT, DXGI_FORMAT_R8G8_UINT, DXGI_FORMAT_R8G8B8A8_UINT, DXGI_FORMAT_R8G8B8A8_UINT},
      {DXGI_FORMAT_R16_UINT, DXGI_FORMAT_R16G16_UINT, DXGI_FORMAT_R16G16B16A16_UINT, DXGI_FORMAT_R16G16B16A16_UINT},
      {DXGI_FORMAT_R32_UINT, DXGI_FORMAT_R32G32_UINT, DXGI_FORMAT_R32G32B32_UINT, DXGI_FORMAT_R32G32B32A32_UINT},
  }};
  const int base = kUnsigned[bits / 16][components - 1];
  switch (number) {
    case kUNorm: return static_cast<DXGI_FORMAT>(base - 1);
    case kSNorm: return static_cast<DXGI_FORMAT>(base + 1);
    case kSScaled:
    case kSInt: return static_cast<DXGI_FORMAT>(base + (bits == 32 ? 1 : 2));
    case kSFloat:
      // The depth format D16_UNORM sits between R16_FLOAT and R16_UNORM.
      if (base == DXGI_FORMAT_R16_UINT) return DXGI_FORMAT_R16_FLOAT;
      return static_cast<DXGI_FORMAT>(base - (bits == 32 ? 1 : 2));
    default: return static_cast<DXGI_FORMAT>(base);
  }
}

Fetch fetch_of(const Family& family, Number number) {
  using enum Conversion::Number;
  constexpr std::array kHeld = {UNorm, SNorm, UScaled, SScaled, UInt, SInt};
  Conversion conversion{.swap_red_blue = family.blue_first};
  if (family.bits == 64) {
    const uint32_t words = family.components * 2U;
    return {plain_format(32, std::min(words, 4U), kUInt), conversion,
            words > 4 ? plain_format(32, words - 4, kUInt) : DXGI_FORMAT_UNKNOWN};
  }
  if (family.bits == kPacked) {
    if (number == kUNorm) return {DXGI_FORMAT_R10G10B10A2_UNORM, conversion};
    if (number == kUInt) return {DXGI_FORMAT_R10G10B10A2_UINT, conversion};
    conversion.packed = true;
    conversion.number = kHeld[number];
    return {DXGI_FORMAT_R32_UINT, conversion};
  }
  if (number == kUScaled || number == kSScaled) conversion.number = kHeld[number];
  conversion.no_alpha = family.components == 3 && family.bits < 32;
  return {plain_format(family.bits, family.components, number), conversion};
}

std::optional<Fetch> find_fetch(uint32_t format) {
  if (format == kSmallFloatFormat) return Fetch{DXGI_FORMAT_R11G11B10_FLOAT, {}};
  for (const Family& family : kFamilies) {
    const uint32_t step = format - family.first_format;
    if (step <= uint32_t{family.last} - family.first) return fetch_of(family, static_cast<Number>(family.first + step));
  }
  return std::nullopt;
}

Fetch checked_fetch(const dovetail_vertex_attribute& attribute) {
  const std::optional<Fetch> fetch = find_fetch(attribute.format);
  if (!fetch) {
    ir::fail(ErrorKind::Unsupported, 0, "VkFormat %u, at vertex location %u, is no vertex format", attribute.format,
             attribute.location);
  }
  return *fetch;
}

DXGI_FORMAT format_as_read(const linker::VertexInput& input) {
  const Number number = input.type == ir::ComponentType::F32   ? kSFloat
                        : input.type == ir::ComponentType::I32 ? kSInt
                                                               : kUInt;
  return plain_format(32, std::max<uint32_t>(std::bit_width(input.components), 1), number);
}

}  // namespace

void set_vertex_conversions(std::span<const dovetail_vertex_attribute> attributes, linker::PipelineState& state) {
  constexpr uint32_t kInputSlots = 32;
  uint64_t taken = 0;
  for (const dovetail_vertex_attribute& attribute : attributes) {
    if (attribute.location >= ir::limits::kLocations || attribute.binding >= kInputSlots) {
      ir::fail(ErrorKind::OverLimit, 0, "vertex location %u in binding %u is past D3D12's 32 of each",
               attribute.location, attribute.binding);
    }
    const Fetch fetch = checked_fetch(attribute);
    const uint64_t locations = uint64_t{fetch.second_half == DXGI_FORMAT_UNKNOWN ? 1U : 3U} << attribute.location;
    if ((taken & locations) != 0) {
      ir::fail(ErrorKind::Invalid, 0, "the vertex attribute at location %u overlaps another", attribute.location);
    }
    taken |= locations;
    state.vertex_conversions[attribute.location] = fetch.conversion;
  }
}

dovetail_input_element describe_vertex_input(const linker::VertexInput& input, const dovetail_pipeline_desc& desc) {
  constexpr uint32_t kLocationBytes = 16;
  for (const dovetail_vertex_attribute& attribute : std::span(desc.vertex_attributes, desc.vertex_attribute_count)) {
    const uint32_t half = input.location - attribute.location;
    if (half > 1) continue;
    const Fetch fetch = checked_fetch(attribute);
    const auto format = static_cast<uint32_t>(half == 0 ? fetch.format : fetch.second_half);
    if (format == DXGI_FORMAT_UNKNOWN) continue;
    const uint32_t per_instance = desc.state.instance_rate_bindings >> attribute.binding & 1;
    const uint32_t offset = attribute.offset + half * kLocationBytes;
    return {"TEXCOORD", input.location, format, attribute.binding, offset, per_instance, per_instance};
  }
  return {"TEXCOORD", input.location, static_cast<uint32_t>(format_as_read(input))};
}

}  // namespace dovetail::service

using namespace dovetail::service;

uint32_t dovetail_vertex_fetch_format(uint32_t vk_format) {
  const std::optional<Fetch> fetch = find_fetch(vk_format);
  return fetch ? fetch->format : DXGI_FORMAT_UNKNOWN;
}

uint32_t dovetail_find_vertex_format(const char* name) {
  const std::string_view wanted = name;
  if (wanted == kSmallFloatName) return kSmallFloatFormat;
  for (const Family& family : kFamilies) {
    const std::string_view before = family.name.substr(0, family.name.find('*'));
    const std::string_view after = family.name.substr(before.size() + 1);
    if (!wanted.starts_with(before) || !wanted.substr(before.size()).ends_with(after)) continue;
    const std::string_view middle = wanted.substr(before.size(), wanted.size() - before.size() - after.size());
    for (uint32_t number = family.first; number <= family.last; ++number) {
      if (middle == kNumberNames[number]) return family.first_format + number - family.first;
    }
  }
  return 0;
}
