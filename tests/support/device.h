// The resources of the IR interpreter: buffers and storage images that hold data, and textures that make it up.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "ir/shader.h"

namespace dovetail::test {

// A descriptor, under Vulkan's name for it wherever the linker has put it.
struct Descriptor {
  ir::ResourceOrigin origin = ir::ResourceOrigin::Descriptor;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t element = 0;  // For buffer addresses, the heap index.

  auto operator<=>(const Descriptor&) const = default;
};

// The results of an op; a scalar is the first.
using Tuple = std::array<uint64_t, ir::kStatusElement + 1>;

// The descriptor that `handle @resource, operand` names.
Descriptor find_descriptor(const ir::Resource& resource, uint32_t operand);

// What memory holds after an atomic operation.
uint64_t apply_atomic(ir::AtomicOp op, ir::Type type, uint64_t old, uint64_t operand);

// A made-up texel. Coordinates are the bits of floats.
using Coordinates = std::array<uint64_t, 2>;
Tuple sample_texture(const Descriptor& texture, Coordinates at, double level, ir::Type type = ir::Type::F32);
// What stands for the level that a quad's first pixel and its neighbours give.
double implicit_level(Coordinates first, Coordinates beside, Coordinates below);

struct Device {
  static constexpr size_t kDefaultBufferWords = 256;
  using TexelAddress = std::pair<Descriptor, std::array<uint64_t, 4>>;  // Three coordinates and the sample.

  // A buffer that is not there yet is made, full of zeros.
  std::vector<uint32_t>& buffer(const Descriptor& descriptor);
  std::vector<uint32_t>& buffer(uint32_t set, uint32_t binding) { return buffer({.set = set, .binding = binding}); }

  // An op whose first operand is a handle. `values` are those of `operands`.
  Tuple access(const ir::Inst& inst, const ir::Resource& resource, const Descriptor& descriptor,
               std::span<const ir::Value> operands, std::span<const uint64_t> values, double implicit_level);

  std::map<Descriptor, std::vector<uint32_t>> buffers;
  std::map<TexelAddress, Tuple> texels;  // Those that were written.
};

}  // namespace dovetail::test
