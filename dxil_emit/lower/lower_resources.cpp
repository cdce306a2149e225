// Handles, constant buffers, raw buffers and atomics.
#include <algorithm>
#include <bit>

#include "dxil_emit/lower/lowering.h"
#include "ir/error.h"

namespace dovetail::dxil {
namespace {

using ir::ErrorKind;
using ir::fail;
using ir::Op;
using ir::ResourceClass;

// The two words of a dx.types.ResourceProperties (DXC's DxilResourceProperties.h).
std::array<uint32_t, 2> properties_of(const ir::Resource& resource) {
  enum : uint32_t { kUav = 1 << 12, kRasterizerOrdered = 1 << 13, kCoherent = 1 << 14, kComparison = 1 << 15 };
  auto basic = static_cast<uint32_t>(resource.kind);
  if (resource.resource_class == ResourceClass::Cbv) return {basic, constant_bytes(resource)};
  if (resource.resource_class == ResourceClass::Sampler && resource.comparison) basic |= kComparison;
  if (resource.resource_class == ResourceClass::Uav) {
    basic |= kUav | (resource.rasterizer_ordered ? kRasterizerOrdered : 0U) | (resource.coherent ? kCoherent : 0U);
  }
  if (!is_typed(resource.kind)) return {basic, 0};
  return {basic, static_cast<uint32_t>(resource.component_type) | component_count(resource) << 8};
}

}  // namespace

const ir::Resource& Lowering::resource_of(const Inst& inst, size_t operand, uint32_t kinds) const {
  const ir::Resource& resource = shader_.resources[(*function_)[function_->operands(inst)[operand]].imm];
  if ((kinds & kinds_of(resource.kind)) == 0) {
    fail(ErrorKind::Invalid, inst.word, "%s cannot be applied to the resource at set %u, binding %u",
         ir::info(inst.op).name, resource.set, resource.binding);
  }
  return resource;
}

const ir::Resource& Lowering::writable_resource_of(const Inst& inst, uint32_t kinds) const {
  const ir::Resource& resource = resource_of(inst, 0, kinds);
  if (resource.resource_class != ResourceClass::Uav) {
    fail(ErrorKind::Invalid, inst.word, "the resource at set %u, binding %u is written, but can only be read",
         resource.set, resource.binding);
  }
  return resource;
}

// Whether the model has the newer form of something. If not, remembers that the choice holds only below it.
bool Lowering::has_form_of(uint32_t model) {
  if (form_model_ < model) form_limit_ = std::min(form_limit_, model);
  return form_model_ >= model;
}

Ref Lowering::lower_handle(const Inst& inst) {
  const ir::Resource& resource = shader_.resources[inst.imm];
  Flags& flags = description_.flags;
  if (resource.resource_class == ResourceClass::Uav) {
    flags.set(Flag::AnyUav);
    flags.set(Flag::RasterizerOrdered, resource.rasterizer_ordered);
    flags.set(Flag::MultisampledUavHandle, is_multisampled(resource.kind));
  }
  const Ref index = resource.in_heap ? lookup(inst.operands[0]) : register_index(resource, inst.operands[0]);
  const Ref non_uniform = module_.boolean((inst.flags & ir::kNonUniform) != 0 && !is_module_value(index));
  const auto resource_class = static_cast<uint8_t>(resource.resource_class);
  if (!has_form_of(kHeapModel)) {
    return call(DxOp::CreateHandle, Type::Void,
                {module_.i8(resource_class), module_.i32(description_.resources[inst.imm].id), index, non_uniform});
  }

  if (handle_constants_.empty()) handle_constants_.append(shader_.resources.size(), {});
  if (resource.in_heap) {
    const bool is_sampler = resource.resource_class == ResourceClass::Sampler;
    flags.set(is_sampler ? Flag::SamplerHeap : Flag::ResourceHeap);
    const Ref heap = module_.boolean(is_sampler);
    return annotate(inst.imm, call(DxOp::CreateHandleFromHeap, Type::Void, {index, heap, non_uniform}));
  }
  Ref& binding = handle_constants_[inst.imm].binding;
  if (binding == Ref::None) {
    const TypeId type = binding_type(module_.types);
    binding = module_.aggregate(type, {module_.i32(resource.base_register), module_.i32(last_register(resource)),
                                       module_.i32(resource.space), module_.i8(resource_class)});
  }
  return annotate(inst.imm, call(DxOp::CreateHandleFromBinding, Type::Void, {binding, index, non_uniform}));
}

// A single descriptor must have a constant index, and no constant may lie outside its range.
Ref Lowering::register_index(const ir::Resource& resource, Value element) {
  if (resource.count == 1) return module_.i32(resource.base_register);
  const Ref index = lookup(element);
  const bool in_range =
      static_cast<uint32_t>(module_.known_bits(index).value_or(0)) <= last_register(resource) - resource.base_register;
  const Ref base = module_.i32(resource.base_register);
  return in_range ? add(index, base) : base;
}

Ref Lowering::annotate(uint32_t resource, Ref handle) {
  Ref& properties = handle_constants_[resource].properties;
  if (properties == Ref::None) {
    const TypeId type = properties_type(module_.types);
    const auto [basic, extra] = properties_of(shader_.resources[resource]);
    properties = module_.aggregate(type, {module_.i32(basic), module_.i32(extra)});
  }
  return call(DxOp::AnnotateHandle, Type::Void, {handle, properties});
}

// A constant row past the end would read zeros.
Ref Lowering::load_constants(const Inst& inst) {
  const ir::Resource& buffer = resource_of(inst, 0, kinds_of(kinds::ConstantBuffer));
  const Ref row = lookup(inst.operands[1]);
  if (module_.known_bits(row).value_or(0) >= constant_bytes(buffer) / 16) return Ref::None;
  return call(inst, std::array{lookup(inst.operands[0]), row});
}

Ref Lowering::load_buffer(uint32_t index, const Inst& inst) {
  const ir::Resource& buffer = resource_of(inst, 0, kinds_of(kinds::RawBuffer));
  if (inst.type == Type::I16) description_.need_model(kRawAccessModel, "a 16-bit load", inst.word);
  const Ref handle = lookup(inst.operands[0]);
  const Ref offset = lookup(inst.operands[1]);
  const Ref unused = module_.undef(Type::I32);
  if (!has_form_of(kRawAccessModel)) {
    description_.flags.set(Flag::AnyUavLoad, buffer.resource_class == ResourceClass::Uav);
    return call(DxOp::BufferLoad, inst.type, {handle, offset, unused});
  }
  const auto mask = static_cast<uint8_t>(std::bit_ceil(((marks_[index] & 0xfU) | 1) + 1) - 1);
  return call(DxOp::RawBufferLoad, inst.type,
              {handle, offset, unused, module_.i8(mask), module_.i32(ir::bit_width(inst.type) / 8)});
}

Ref Lowering::store_buffer(const Inst& inst) {
  writable_resource_of(inst, kinds_of(kinds::RawBuffer));
  const Operands operands = function_->operands(inst);
  std::array<Ref, 4> values{};
  uint32_t count = 0;
  for (uint32_t at = 0; at < values.size(); ++at) {
    if (count == at && operands[2 + at]) ++count;
    values[at] = at < count ? use(operands[2 + at]) : module_.undef(inst.type);
  }
  const Ref handle = lookup(operands[0]);
  const Ref offset = lookup(operands[1]);
  const Ref unused = module_.undef(Type::I32);
  const Ref mask = module_.i8(static_cast<uint8_t>((1U << count) - 1));
  const auto [x, y, z, w] = values;
  if (!has_form_of(kRawAccessModel))
    return call(DxOp::BufferStore, inst.type, {handle, offset, unused, x, y, z, w, mask});
  return call(DxOp::RawBufferStore, inst.type,
              {handle, offset, unused, x, y, z, w, mask, module_.i32(ir::bit_width(inst.type) / 8)});
}

Ref Lowering::lower_atomic(const Inst& inst) {
  const ir::Resource& resource = writable_resource_of(inst, kinds::kTexels | kinds_of(kinds::RawBuffer));
  if (is_multisampled(resource.kind)) {
    fail(ErrorKind::Unsupported, inst.word, "D3D12 has no atomics on a multisampled image");
  }
  if (inst.type == Type::I64) {
    description_.need_model(6, "a 64-bit atomic", inst.word);
    description_.flags.set(Flag::Atomic64OnTyped, is_typed(resource.kind));
    description_.flags.set(Flag::Atomic64OnHeap, resource.in_heap);
    description_.resources[static_cast<size_t>(&resource - shader_.resources.data())].has_atomic64 = true;
  }
  return lower_plain_intrinsic(inst);
}

void Lowering::check_status(const Inst& inst) const {
  const Value status = inst.operands[0];
  if (!status.is_instruction() || (*function_)[status].op != Op::Extract ||
      (*function_)[status].imm != ir::kStatusElement) {
    fail(ErrorKind::Unsupported, inst.word, "D3D12 can test a residency code only as it comes from the access");
  }
}

}  // namespace dovetail::dxil
