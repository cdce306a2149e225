// The PRIV part of a patchable container. Games ship these, so a version never changes once released; docs/engines.md
// describes it for them. The patcher includes this, so it must need no C++ runtime.
//
// The part is a header, the constants and then the sites, all little-endian and at any alignment.
#pragma once

#include <cstdint>

namespace dovetail::dxil::patch_table {

constexpr uint32_t four_cc(const char* letters) {
  return static_cast<uint32_t>(letters[0] | letters[1] << 8 | letters[2] << 16 | letters[3] << 24);
}

constexpr const char* kPart = "PRIV";
constexpr uint32_t kMagic = four_cc("DTPC");
constexpr uint32_t kVersion = 1;

struct Header {
  uint32_t magic;
  uint32_t version;
  uint32_t constant_count;
  uint32_t site_count;
};

struct Constant {
  uint64_t value;
  uint32_t id;
  uint8_t kind;  // An ir::ConstantKind.
  uint8_t bits;
  uint16_t fixed;
};

// Where one word of a constant lies in a module's bitcode.
struct Site {
  uint32_t word;  // Twice the constant's number, plus one for its high word.
  uint32_t part;  // A four-character code.
  uint32_t bit;   // From the start of the part's data.
};

static_assert(sizeof(Header) == 16 && sizeof(Constant) == 16 && sizeof(Site) == 12);

// LLVM writes an i32 as its magnitude and then its sign, seven bits to a byte. A site always takes five such bytes.
constexpr uint32_t kSiteBits = 40;

constexpr uint64_t encode_site(uint32_t word) {
  const uint64_t rotated = word >> 31 != 0 ? uint64_t{0 - word} << 1 | 1 : uint64_t{word} << 1;
  uint64_t bytes = 0x80808080;
  for (uint32_t chunk = 0; chunk < kSiteBits / 8; ++chunk) bytes |= (rotated >> 7 * chunk & 0x7f) << 8 * chunk;
  return bytes;
}

}  // namespace dovetail::dxil::patch_table
