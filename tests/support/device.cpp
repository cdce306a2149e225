#include "tests/support/device.h"

#include <cmath>
#include <cstring>
#include <stdexcept>

#include "ir/build/evaluate.h"

namespace dovetail::test {
namespace {

using ir::Op;
using ir::Type;

constexpr uint32_t kTextureSize = 16;
constexpr uint32_t kTextureLevels = 5;

// A heap table is made up: each word holds its set and its own position.
constexpr uint32_t kHeapSetShift = 20;

// Smooth in every coordinate, so that rounding upstream changes little, and different for every descriptor.
Tuple invent_texel(const Descriptor& descriptor, Type type, double position) {
  Tuple texel{};
  for (uint32_t channel = 0; channel < 4; ++channel) {
    const double phase = descriptor.set * 5.1 + descriptor.binding * 2.3 + descriptor.element * 0.9 + channel * 1.7;
    const double value = 0.5 + 0.5 * std::sin(position + phase);
    texel[channel] = type == Type::F32 ? ir::from_double(type, value) : static_cast<uint64_t>(value * 255);
  }
  return texel;
}

// Each has a weight of its own. That of a sample's explicit level is 1.
double blend_operands(std::span<const ir::Value> operands, std::span<const uint64_t> values, size_t first) {
  double sum = 0;
  for (size_t i = first; i < operands.size(); ++i) {
    const Type type = operands[i].type();
    if (!ir::is_scalar(type)) continue;
    const double value = type == Type::F32 ? ir::to_double(type, values[i]) : ir::to_signed(type, values[i]) % 1000;
    sum += value * (10 / static_cast<double>(i + 1));
  }
  return sum;
}

// Out of bounds, reads give zero and writes are dropped.
uint64_t read(const std::vector<uint32_t>& buffer, uint64_t offset, Type type) {
  const size_t bytes = ir::bit_width(type) / 8;
  uint64_t value = 0;
  if (offset + bytes <= buffer.size() * 4)
    std::memcpy(&value, reinterpret_cast<const char*>(buffer.data()) + offset, bytes);
  return value;
}

void write(std::vector<uint32_t>& buffer, uint64_t offset, Type type, uint64_t value) {
  const size_t bytes = ir::bit_width(type) / 8;
  if (offset + bytes <= buffer.size() * 4) std::memcpy(reinterpret_cast<char*>(buffer.data()) + offset, &value, bytes);
}

uint64_t updated(const ir::Inst& inst, uint64_t old, std::span<const uint64_t> values) {
  if (inst.op == Op::CompareSwap) return old == values[4] ? values[5] : old;
  return apply_atomic(static_cast<ir::AtomicOp>(values[1]), inst.type, old, values[5]);
}

Tuple access_buffer(std::vector<uint32_t>& buffer, const ir::Inst& inst, std::span<const ir::Value> operands,
                    std::span<const uint64_t> values) {
  if (inst.op == Op::Dimensions) return {buffer.size() * 4};
  const uint64_t stride = ir::bit_width(inst.type) / 8;
  const uint64_t offset = inst.op == Op::LoadConstants ? values[1] * 16 : values[inst.op == Op::Atomic ? 2 : 1];
  Tuple old{};
  for (size_t i = 0; i < 4; ++i) old[i] = read(buffer, offset + i * stride, inst.type);
  if (inst.op == Op::StoreBuffer) {
    for (size_t i = 0; i < 4 && operands[2 + i]; ++i) write(buffer, offset + i * stride, inst.type, values[2 + i]);
  } else if (inst.op == Op::Atomic || inst.op == Op::CompareSwap) {
    write(buffer, offset, inst.type, updated(inst, old[0], values));
  }
  return old;
}

Tuple access_image(Device& device, const ir::Inst& inst, const Descriptor& image, std::span<const uint64_t> values) {
  const std::span<const uint64_t> at = values.subspan(inst.op == Op::LoadTexel || inst.op == Op::Atomic ? 2 : 1);
  const uint64_t sample = inst.op == Op::LoadTexel ? values[1] : inst.op == Op::StoreTexel ? values[8] : 0;
  const Device::TexelAddress address{image, {at[0], at[1], at[2], sample}};
  const auto found = device.texels.find(address);
  const Tuple old = found != device.texels.end()
                        ? found->second
                        : invent_texel(image, inst.type, static_cast<double>(at[0] + 3 * at[1] + 7 * at[2] + sample));
  if (inst.op == Op::StoreTexel) {
    device.texels[address] = {values[4], values[5], values[6], values[7]};
  } else if (inst.op != Op::LoadTexel) {
    device.texels[address] = {updated(inst, old[0], values)};
  }
  return old;
}

}  // namespace

Descriptor find_descriptor(const ir::Resource& resource, uint32_t operand) {
  Descriptor descriptor{resource.origin, resource.set, resource.binding, operand};
  if (resource.origin == ir::ResourceOrigin::BufferAddress) return descriptor;
  if (resource.in_heap) {
    const uint32_t word = operand - ((resource.set + 1) << kHeapSetShift);
    if (word >> kHeapSetShift != 0 || (word % 2 == 1) != (resource.kind == ir::ResourceKind::Sampler)) {
      throw std::runtime_error("a heap index does not come from the resource's entry");
    }
    descriptor.element = word / 2 - resource.base_register;
  }
  if (resource.count != ir::kUnbounded && descriptor.element >= resource.count) {
    throw std::runtime_error("a descriptor's index is out of range");
  }
  return descriptor;
}

uint64_t apply_atomic(ir::AtomicOp op, Type type, uint64_t old, uint64_t operand) {
  constexpr std::array kOps = {Op::IAdd, Op::And, Op::Or, Op::Xor, Op::SMin, Op::SMax, Op::UMin, Op::UMax};
  if (op == ir::AtomicOp::Exchange) return operand;
  return ir::evaluate(kOps.at(static_cast<size_t>(op)), type, type, std::array{old, operand}).value_or(0);
}

Tuple sample_texture(const Descriptor& texture, Coordinates at, double level, Type type) {
  return invent_texel(texture, type,
                      ir::to_double(Type::F32, at[0]) + 0.75 * ir::to_double(Type::F32, at[1]) + 0.3 * level);
}

double implicit_level(Coordinates first, Coordinates beside, Coordinates below) {
  const auto blend = [](Coordinates at) {
    return 2 * ir::to_double(Type::F32, at[0]) + ir::to_double(Type::F32, at[1]);
  };
  return 2 * (blend(beside) - blend(first)) + 3 * (blend(below) - blend(first));
}

std::vector<uint32_t>& Device::buffer(const Descriptor& descriptor) {
  return buffers.try_emplace(descriptor, kDefaultBufferWords).first->second;
}

Tuple Device::access(const ir::Inst& inst, const ir::Resource& resource, const Descriptor& descriptor,
                     std::span<const ir::Value> operands, std::span<const uint64_t> values, double implicit_level) {
  if (resource.origin == ir::ResourceOrigin::HeapTable) {
    const uint64_t first = ((resource.set + 1) << kHeapSetShift) + values[1] / 4;
    return {first, first + 1, first + 2, first + 3};
  }
  if (resource.kind == ir::ResourceKind::RawBuffer || resource.kind == ir::ResourceKind::ConstantBuffer) {
    return access_buffer(buffer(descriptor), inst, operands, values);
  }
  if (inst.op == Op::Dimensions) {
    const uint64_t size = kTextureSize >> (values[1] % kTextureLevels);
    return {size, size, size, kTextureLevels};
  }
  if (resource.storage) return access_image(*this, inst, descriptor, values);
  if (inst.op == Op::LoadTexel) return invent_texel(descriptor, inst.type, 0.3 * blend_operands(operands, values, 1));
  return sample_texture(descriptor, {values[2], values[3]}, blend_operands(operands, values, 4) + implicit_level,
                        inst.type);
}

}  // namespace dovetail::test
