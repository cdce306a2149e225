#include "dxil_emit/lower/buffers.h"

#include <bit>

#include "dxil_emit/lower/handles.h"
#include "ir/base/error.h"

namespace dovetail::dxil {
namespace {

using ir::ErrorKind;
using ir::fail;
using ir::ResourceClass;

constexpr uint32_t kRawAccessModel = 2;

}  // namespace

// A constant row past the end would read zeros.
Ref load_constants(FunctionContext& f, const Inst& inst) {
  const ir::Resource& buffer = resource_of(f, inst, 0, kinds_of(kinds::ConstantBuffer));
  const Ref row = f.lookup(inst.operands[1]);
  if (f.module.known_bits(row).value_or(0) >= constant_bytes(buffer) / 16) return Ref::None;
  return f.call(inst, std::array{f.lookup(inst.operands[0]), row});
}

Ref load_buffer(FunctionContext& f, uint32_t index, const Inst& inst) {
  const ir::Resource& buffer = resource_of(f, inst, 0, kinds_of(kinds::RawBuffer));
  if (inst.type == Type::I16) f.description.need_model(kRawAccessModel, "a 16-bit load", inst.word);
  const Ref handle = f.lookup(inst.operands[0]);
  const Ref offset = f.lookup(inst.operands[1]);
  const Ref unused = f.module.undef(Type::I32);
  if (!f.in_module.has_form_of(kRawAccessModel)) {
    f.description.flags.set(Flag::AnyUavLoad, buffer.resource_class == ResourceClass::Uav);
    return f.call(DxOp::BufferLoad, inst.type, {handle, offset, unused});
  }
  const auto mask = static_cast<uint8_t>(std::bit_ceil(((f.marks[index] & 0xfU) | 1) + 1) - 1);
  return f.call(DxOp::RawBufferLoad, inst.type,
                {handle, offset, unused, f.module.i8(mask), f.module.i32(ir::bit_width(inst.type) / 8)});
}

Ref store_buffer(FunctionContext& f, const Inst& inst) {
  writable_resource_of(f, inst, kinds_of(kinds::RawBuffer));
  const Operands operands = f.operands(inst);
  std::array<Ref, 4> values{};
  uint32_t count = 0;
  for (uint32_t at = 0; at < values.size(); ++at) {
    if (count == at && operands[2 + at]) ++count;
    values[at] = at < count ? f.use(operands[2 + at]) : f.module.undef(inst.type);
  }
  const Ref handle = f.lookup(operands[0]);
  const Ref offset = f.lookup(operands[1]);
  const Ref unused = f.module.undef(Type::I32);
  const Ref mask = f.module.i8(static_cast<uint8_t>((1U << count) - 1));
  const auto [x, y, z, w] = values;
  if (!f.in_module.has_form_of(kRawAccessModel))
    return f.call(DxOp::BufferStore, inst.type, {handle, offset, unused, x, y, z, w, mask});
  return f.call(DxOp::RawBufferStore, inst.type,
                {handle, offset, unused, x, y, z, w, mask, f.module.i32(ir::bit_width(inst.type) / 8)});
}

Ref lower_atomic(FunctionContext& f, const Inst& inst) {
  const ir::Resource& resource = writable_resource_of(f, inst, kinds::kTexels | kinds_of(kinds::RawBuffer));
  if (is_multisampled(resource.kind)) {
    fail(ErrorKind::Unsupported, inst.word, "D3D12 has no atomics on a multisampled image");
  }
  if (inst.type == Type::I64) {
    f.description.need_model(6, "a 64-bit atomic", inst.word);
    f.description.flags.set(Flag::Atomic64OnTyped, is_typed(resource.kind));
    f.description.flags.set(Flag::Atomic64OnHeap, resource.in_heap);
    // A descriptor table lies in a heap too, and only the root signature shows that.
    f.description.unlisted.set(Flag::Atomic64OnHeap, !resource.in_root);
    f.description.module.resources.uses[f.function[f.operands(inst)[0]].resource()].has_atomic64 = true;
  }
  return f.call(inst);
}

}  // namespace dovetail::dxil
