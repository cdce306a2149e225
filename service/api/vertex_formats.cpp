#include "service/api/vertex_formats.h"

#include <directx/dxgiformat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span>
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

constexpr uint32_t kInputSlots = 32;
constexpr uint8_t kPacked = 10;
constexpr Family kSmallFloats = {"B10G11R11_UFLOAT_PACK32", 122, kSFloat, kSFloat, 11, 3};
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

// What one location holds of a format.
struct Contents {
  bool is_packed() const { return bits % 8 != 0; }
  // Vulkan aligns an attribute's address to this.
  uint32_t unit_bytes() const { return is_packed() ? 4U : bits / 8U; }
  // D3D12 aligns its offset, its stride and its buffer's address, each to this (D3D11.3 functional
  // specification, 4.4.6).
  uint32_t element_alignment() const {
    return is_packed() ? 4U : std::min(std::bit_ceil(unit_bytes() * components), 4U);
  }

  Number number;
  uint8_t bits;
  uint8_t components;
  bool blue_first = false;
  uint8_t next_components = 0;  // Three or four 64-bit components run on into the next location.
};

struct Fetch {
  DXGI_FORMAT format;
  Conversion conversion;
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
    case kUNorm:
      // The sRGB format sits between these two.
      return base == DXGI_FORMAT_R8G8B8A8_UINT ? DXGI_FORMAT_R8G8B8A8_UNORM : static_cast<DXGI_FORMAT>(base - 1);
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

Contents contents_of(const Family& family, Number number) {
  if (family.bits != 64) return {number, family.bits, family.components, family.blue_first};
  const auto words = static_cast<uint8_t>(family.components * 2);
  const uint8_t own = std::min<uint8_t>(words, 4);
  return {kUInt, 32, own, false, static_cast<uint8_t>(words - own)};
}

Contents next_location(const Contents& first) { return {first.number, first.bits, first.next_components}; }

std::optional<Contents> find_contents(uint32_t format) {
  if (format == kSmallFloats.first_format) return contents_of(kSmallFloats, kSFloat);
  for (const Family& family : kFamilies) {
    const uint32_t step = format - family.first_format;
    if (step > uint32_t{family.last} - family.first) continue;
    return contents_of(family, static_cast<Number>(family.first + step));
  }
  return std::nullopt;
}

Contents checked_contents(const dovetail_vertex_attribute& attribute) {
  const std::optional<Contents> contents = find_contents(attribute.format);
  if (!contents) {
    ir::fail(ErrorKind::Unsupported, 0, "VkFormat %u, at vertex location %u, is no vertex format", attribute.format,
             attribute.location);
  }
  return *contents;
}

DXGI_FORMAT packed_format(const Contents& contents) {
  if (contents.number == kSFloat) return DXGI_FORMAT_R11G11B10_FLOAT;
  if (contents.number == kUNorm) return DXGI_FORMAT_R10G10B10A2_UNORM;
  return contents.number == kUInt ? DXGI_FORMAT_R10G10B10A2_UINT : DXGI_FORMAT_UNKNOWN;
}

// `alignment` is 1, 2 or 4, and divides the offset, the stride and the buffer's address.
Fetch fetch_of(const Contents& contents, uint32_t alignment) {
  using enum Conversion::Number;
  constexpr std::array kHeld = {UNorm, SNorm, UScaled, SScaled, UInt, SInt, Float};
  const auto [number, bits, components, blue_first, next_components] = contents;
  const DXGI_FORMAT whole = contents.is_packed() ? packed_format(contents) : plain_format(bits, components, number);
  if (whole == DXGI_FORMAT_UNKNOWN || alignment < contents.element_alignment()) {
    return {plain_format(8 * alignment, 1, kUInt),
            {kHeld[number], blue_first, components, static_cast<uint8_t>(alignment), bits}};
  }
  Conversion conversion{.swap_red_blue = blue_first};
  if (number == kUScaled || number == kSScaled) conversion.number = kHeld[number];
  if (components == 3 && (bits == 8 || bits == 16)) conversion.components = 3;
  return {whole, conversion};
}

// An offset that Vulkan's own rule does not fit is made up for by the buffer's, which is then unaligned too.
uint32_t find_unaligned_bindings(const dovetail_pipeline_desc& desc) {
  uint32_t bindings = desc.state.unaligned_bindings;
  for (const dovetail_vertex_attribute& attribute : std::span(desc.vertex_attributes, desc.vertex_attribute_count)) {
    if (attribute.offset % 4 == 0 || attribute.offset % checked_contents(attribute).unit_bytes() == 0) continue;
    bindings |= 1U << attribute.binding % kInputSlots;
  }
  return bindings;
}

Fetch fetch_of(const Contents& contents, const dovetail_vertex_attribute& attribute, uint32_t unaligned_bindings) {
  const uint32_t of_binding = (unaligned_bindings >> attribute.binding & 1) != 0 ? contents.unit_bytes() : 4;
  return fetch_of(contents, 1U << std::countr_zero(attribute.offset | of_binding));
}

DXGI_FORMAT format_as_read(const linker::VertexInput& input) {
  const Number number = input.type == ir::ComponentType::F32   ? kSFloat
                        : input.type == ir::ComponentType::I32 ? kSInt
                                                               : kUInt;
  return plain_format(32, std::max<uint32_t>(std::bit_width(input.components), 1), number);
}

}  // namespace

void set_vertex_conversions(const dovetail_pipeline_desc& desc, linker::PipelineState& state) {
  const uint32_t unaligned_bindings = find_unaligned_bindings(desc);
  uint64_t taken = 0;
  for (const dovetail_vertex_attribute& attribute : std::span(desc.vertex_attributes, desc.vertex_attribute_count)) {
    if (attribute.location >= ir::limits::kLocations || attribute.binding >= kInputSlots) {
      ir::fail(ErrorKind::OverLimit, 0, "vertex location %u in binding %u is past D3D12's 32 of each",
               attribute.location, attribute.binding);
    }
    const Contents contents = checked_contents(attribute);
    const uint64_t locations = uint64_t{contents.next_components == 0 ? 1U : 3U} << attribute.location;
    if ((taken & locations) != 0) {
      ir::fail(ErrorKind::Invalid, 0, "the vertex attribute at location %u overlaps another", attribute.location);
    }
    taken |= locations;
    state.vertex_conversions[attribute.location] = fetch_of(contents, attribute, unaligned_bindings).conversion;
    if (const uint32_t next = attribute.location + 1; contents.next_components != 0 && next < ir::limits::kLocations) {
      state.vertex_conversions[next] = fetch_of(next_location(contents), attribute, unaligned_bindings).conversion;
    }
  }
}

dovetail_input_element describe_vertex_input(const linker::VertexInput& input, const dovetail_pipeline_desc& desc) {
  constexpr uint32_t kLocationBytes = 16;
  for (const dovetail_vertex_attribute& attribute : std::span(desc.vertex_attributes, desc.vertex_attribute_count)) {
    const uint32_t half = input.location - attribute.location;
    if (half > 1) continue;
    const Contents first = checked_contents(attribute);
    const Contents contents = half == 0 ? first : next_location(first);
    if (contents.components == 0) continue;
    const Fetch fetch = fetch_of(contents, attribute, find_unaligned_bindings(desc));
    const uint32_t per_instance = desc.state.instance_rate_bindings >> attribute.binding & 1;
    const uint32_t offset = attribute.offset + half * kLocationBytes + input.piece * fetch.conversion.piece_bytes;
    return {"TEXCOORD",
            input.semantic_index(),
            static_cast<uint32_t>(fetch.format),
            attribute.binding,
            offset,
            per_instance,
            per_instance};
  }
  return {"TEXCOORD", input.semantic_index(), static_cast<uint32_t>(format_as_read(input))};
}

}  // namespace dovetail::service

using namespace dovetail::service;

uint32_t dovetail_vertex_fetch_format(uint32_t vk_format) {
  const std::optional<Contents> contents = find_contents(vk_format);
  return contents ? fetch_of(*contents, 4).format : DXGI_FORMAT_UNKNOWN;
}

uint32_t dovetail_find_vertex_format(const char* name) {
  const std::string_view wanted = name;
  if (wanted == kSmallFloats.name) return kSmallFloats.first_format;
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
