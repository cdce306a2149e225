#include "dxil_emit/lower/handles.h"

#include <array>

#include "ir/base/error.h"

namespace dovetail::dxil {
namespace {

using ir::ErrorKind;
using ir::fail;
using ir::ResourceClass;

constexpr uint32_t kHeapModel = 6;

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
  return {basic, static_cast<uint32_t>(declared_component_type(resource)) | component_count(resource) << 8};
}

// A single descriptor must have a constant index, and no constant may lie outside its range.
Ref register_index(FunctionContext& f, const ir::Resource& resource, Value element) {
  if (resource.count == 1) return f.module.i32(resource.base_register);
  const Ref index = f.lookup(element);
  const bool in_range =
      static_cast<uint32_t>(f.module.known_bits(index).value_or(0)) <= last_register(resource) - resource.base_register;
  const Ref base = f.module.i32(resource.base_register);
  return in_range ? f.add(index, base) : base;
}

ModuleContext::HandleConstants& constants_of(FunctionContext& f, ir::ResourceId resource) {
  if (f.in_module.handle_constants.empty()) f.in_module.handle_constants.resize(f.shader.resources.size());
  return f.in_module.handle_constants[resource];
}

Ref annotate(FunctionContext& f, ir::ResourceId resource, Ref handle) {
  Ref& properties = constants_of(f, resource).properties;
  if (properties == Ref::None) {
    const TypeId type = properties_type(f.module.types);
    const auto [basic, extra] = properties_of(f.shader.resources[resource]);
    properties = f.module.aggregate(type, {f.module.i32(basic), f.module.i32(extra)});
  }
  return f.call(DxOp::AnnotateHandle, Type::Void, {handle, properties});
}

// Before shader model 6.6 the variable has the resource's own type. From then on it holds handles, and metadata casts
// it.
void declare_variable(FunctionContext& f, ir::ResourceId id) {
  const ir::Resource& resource = f.shader.resources[id];
  ResourceUse& use = f.description.module.resources.uses[id];
  Module& module = f.module;
  const auto array_of = [&](TypeId one) { return resource.count == 1 ? one : module.types.array(one, resource.count); };
  const std::string_view letter = std::string_view("tubs").substr(static_cast<size_t>(resource.resource_class), 1);
  use.name = module.join({letter, module.digits(resource.base_register), "_space", module.digits(resource.space)});
  const TypeId own = resource_struct(module.types, resource, true);
  use.element = f.in_module.has_form_of(kHeapModel) ? module.types.of(Type::Handle) : own;
  use.variable = module.add_variable({.name = {use.name}, .type = array_of(use.element), .is_constant = true});
  use.symbol = use.element == own ? use.variable : module.cast(use.variable, module.types.pointer(array_of(own)));
}

// In a library, a resource is a variable, and an index counts from the start of its array.
Ref load_handle(FunctionContext& f, const Inst& inst) {
  const ir::Resource& resource = f.shader.resources[inst.resource()];
  const ResourceUse& use = f.description.module.resources.uses[inst.resource()];
  if (use.variable == Ref::None) declare_variable(f, inst.resource());
  Ref pointer = use.variable;
  if (resource.count != 1) {
    const Ref zero = f.module.i32(0);
    Ref index = f.lookup(inst.operands[0]);
    if (static_cast<uint32_t>(f.module.known_bits(index).value_or(0)) >
        last_register(resource) - resource.base_register)
      index = zero;
    const bool non_uniform = (inst.flags & ir::kNonUniform) != 0 && !is_module_value(index);
    if (non_uniform) f.module.will_mark(Attachment::NonUniform);
    // An unbounded array has the length 0, and the validator holds a constant index to that. It does not fold a sum.
    if (resource.count == 0 && is_module_value(index)) {
      index = f.body.add(Record::Binary, Header::kHasResult, {index, zero}, {ir::info(Op::IAdd).code});
    }
    f.module.types.pointer(use.element);
    pointer = f.body.add(Record::ElementPointer, Header::kHasResult | (non_uniform ? Header::kMarked : 0),
                         {pointer, zero, index}, {f.module.types.array(use.element, resource.count)});
  }
  const Ref loaded = f.body.add(Record::Load, Header::kHasResult, {pointer}, {use.element, encode_alignment(4), 0});
  const Ref handle = f.call_for_struct(intrinsic(DxOp::CreateHandleForLib), use.element, {&loaded, 1});
  return f.in_module.has_form_of(kHeapModel) ? annotate(f, inst.resource(), handle) : handle;
}

}  // namespace

Ref lower_handle(FunctionContext& f, const Inst& inst) {
  const ir::Resource& resource = f.shader.resources[inst.resource()];
  Flags& flags = f.description.flags;
  if (resource.resource_class == ResourceClass::Uav) {
    flags.set(Flag::AnyUav);
    flags.set(Flag::RasterizerOrdered, resource.rasterizer_ordered);
    flags.set(Flag::MultisampledUavHandle, is_multisampled(resource.kind));
  }
  if (ir::is_ray_tracing(f.shader.stage) && !resource.in_heap) return load_handle(f, inst);
  const Ref index = resource.in_heap ? f.lookup(inst.operands[0]) : register_index(f, resource, inst.operands[0]);
  const Ref non_uniform = f.module.boolean((inst.flags & ir::kNonUniform) != 0 && !is_module_value(index));
  const auto resource_class = static_cast<uint8_t>(resource.resource_class);
  if (!f.in_module.has_form_of(kHeapModel)) {
    return f.call(DxOp::CreateHandle, Type::Void,
                  {f.module.i8(resource_class),
                   f.module.i32(f.description.module.resources.uses[inst.resource()].range), index, non_uniform});
  }

  if (resource.in_heap) {
    const bool is_sampler = resource.resource_class == ResourceClass::Sampler;
    flags.set(is_sampler ? Flag::SamplerHeap : Flag::ResourceHeap);
    const Ref heap = f.module.boolean(is_sampler);
    return annotate(f, inst.resource(), f.call(DxOp::CreateHandleFromHeap, Type::Void, {index, heap, non_uniform}));
  }
  Ref& binding = constants_of(f, inst.resource()).binding;
  if (binding == Ref::None) {
    const TypeId type = binding_type(f.module.types);
    binding = f.module.aggregate(type, {f.module.i32(resource.base_register), f.module.i32(last_register(resource)),
                                        f.module.i32(resource.space), f.module.i8(resource_class)});
  }
  return annotate(f, inst.resource(), f.call(DxOp::CreateHandleFromBinding, Type::Void, {binding, index, non_uniform}));
}

const ir::Resource& resource_of(const FunctionContext& f, const Inst& inst, size_t operand, uint32_t kinds) {
  const ir::Resource& resource = f.shader.resources[f.function[f.operands(inst)[operand]].resource()];
  if ((kinds & kinds_of(resource.kind)) == 0) {
    fail(ErrorKind::Invalid, inst.word, "%s cannot be applied to the resource at set %u, binding %u",
         ir::info(inst.op).name, resource.set, resource.binding);
  }
  return resource;
}

const ir::Resource& writable_resource_of(const FunctionContext& f, const Inst& inst, uint32_t kinds) {
  const ir::Resource& resource = resource_of(f, inst, 0, kinds);
  if (resource.resource_class != ResourceClass::Uav) {
    fail(ErrorKind::Invalid, inst.word, "the resource at set %u, binding %u is written, but can only be read",
         resource.set, resource.binding);
  }
  return resource;
}

}  // namespace dovetail::dxil
