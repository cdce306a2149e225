// One sampling operation, taken apart: its operands by name, the shape of its texture and the state of its sampler.
#pragma once

#include <array>
#include <span>

#include "linker/pipeline.h"
#include "linker/sampling/samplers.h"

namespace dovetail::linker {

// What stands for an operation's tuple. The status may be absent.
using Texel = std::array<Value, ir::kStatusElement + 1>;

struct TextureShape {
  uint32_t axes;  // A cube has the two of its faces.
  bool is_cube;
  bool is_arrayed;

  uint32_t directions() const { return is_cube ? 3 : axes; }  // The coordinates without the layer.
};
TextureShape texture_shape(ir::ResourceKind kind);

// Of any op that takes a sampler. What the op lacks is absent.
struct Sample {
  Sample(Op op, std::span<const Value> operands, TextureShape its_shape);

  // The operands of a `sample_cmp`, `sample_cmp_zero` or `sample_cmp_level`, which all start alike.
  std::array<Value, 11> comparison_operands(Value last) const;

  TextureShape shape;
  Value texture;
  Value sampler;
  std::array<Value, 4> coordinates;
  std::array<Value, 3> offsets;
  Value reference;
  Value level;
  Value bias;
  std::array<Value, 3> dx;
  std::array<Value, 3> dy;
  Value least_level;
  Value component;  // Of a gather.
};

// The size of a level along an axis, as a float.
Value texture_extent(Builder& b, const Sample& sample, Value level, uint32_t axis);
// The level before any bias or clamp: the one given, or Vulkan's formula without anisotropy.
Value base_level(Builder& b, const Sample& sample);

// Reads a sampler's words from the layout, or else from the constant buffer beside it, which it declares on first use.
class SamplerState {
 public:
  SamplerState(Builder& b, Value sampler, const Samplers& samplers) : b_(b), sampler_(sampler), samplers_(samplers) {}

  Value word(uint32_t index) const { return read(index, Type::I32); }
  Value real(SamplerWord index) const { return read(index, Type::F32); }
  Value has(SamplerFlag flag) const;

 private:
  Value read(uint32_t index, Type type) const;

  Builder& b_;
  Value sampler_;
  const Samplers& samplers_;
};

}  // namespace dovetail::linker
