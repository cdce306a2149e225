#include "dxil_emit/lower/rays.h"

#include <algorithm>

#include "dxil_emit/lower/handles.h"
#include "ir/base/error.h"

namespace dovetail::dxil {

using ir::RayChannel;

// The symbol is what DXC makes of `void name(inout struct RayPayload1, in struct HitAttributes7)`.
void describe_ray_entry(Module& module, ShaderDescription& description, Buffer<TypeId>& types) {
  const ir::Shader& shader = description.shader;
  const std::span<const ir::RayVariableId> parameters = description.parameters();
  for (const ir::RayVariableId id : shader.ray_variables.ids()) {
    const ir::RayVariable& variable = shader.ray_variables[id];
    if (variable.incoming) description.incoming[variable.channel == RayChannel::Attributes ? 1 : 0] = id;
  }
  std::string_view mangled = module.join({"\x01?", description.export_name, "@@YAX"});
  for (const ir::RayVariableId id : parameters) {
    if (!id) ir::fail(ir::ErrorKind::Internal, 0, "the shader's incoming data has not been linked");
    const TypeId type = ray_struct(module.types, shader, shader.ray_variables[id]);
    types.push_back(module.types.pointer(type));
    mangled = module.join({mangled, "U", module.struct_name(type).substr(std::size("struct")), "@@"});
  }
  description.symbol = module.join({mangled, parameters.empty() ? "XZ" : "@Z"});
}

Ref lower_ray_query(FunctionContext& f, const Inst& inst) {
  constexpr uint32_t kAllowMicromaps = 1;
  if (!f.shader.modes.queries_micromaps) return f.call(inst);
  f.description.need_model(9, "a ray query that may meet opacity micromaps", inst.word);
  return f.call(DxOp::AllocateRayQuery2, Type::Void, {f.lookup(inst.operands[0]), f.module.i32(kAllowMicromaps)});
}

RayMemory::RayMemory(FunctionContext& context)
    : context_(context), places_(context.module.arena), owners_(context.module.arena) {
  const ir::Shader& shader = context.shader;
  if (!ir::is_ray_tracing(shader.stage)) return;
  TypeTable& types = context.module.types;
  places_.resize(shader.ray_variables.size());
  owners_.resize(shader.arrays.size());
  for (const ir::RayVariableId id : shader.ray_variables.ids()) {
    const ir::RayVariable& variable = shader.ray_variables[id];
    if (!variable.incoming && context.description.liveness.ray_variables[id] == 0) continue;
    for (uint32_t at = 0; at < variable.fields; ++at) owners_[variable.field(at)] = id;
    Place& place = places_[id];
    place.type = ray_struct(types, shader, variable);
    const auto parameter = static_cast<Ref>(variable.channel == RayChannel::Attributes ? 1 : 0);
    place.pointer = variable.incoming ? parameter : allocate(place.type);
  }
  const auto is_live_hit_op = [&](const Inst& inst) {
    return ir::has_any(inst.op, ir::kOnHitObject) && context.marks[&inst - context.function.code.data()] != 0;
  };
  if (shader.modes.hit_objects != 0 && std::ranges::any_of(context.function.code, is_live_hit_op)) {
    hit_objects_.type = types.array(hit_object_type(types), shader.modes.hit_objects);
    hit_objects_.pointer = allocate(hit_objects_.type);
  }
}

Ref RayMemory::allocate(TypeId type) {
  Module& module = context_.module;
  module.types.pointer(type);
  const Ref one = module.i32(1);
  return context_.body.add(Record::Alloca, Header::kHasResult, {one},
                           {type, module.types.of(Type::I32), encode_alignment(4)});
}

Ref RayMemory::access(const Inst& inst) {
  FunctionContext& f = context_;
  const ir::RayVariableId owner = owners_[inst.array()];
  // A call that turned out to be dead leaves its fields behind, and then nothing reads what they hold.
  if (!owner) return inst.op == Op::LoadArray ? f.module.scalar(inst.type, 0) : Ref::None;
  const Place& place = places_[owner];
  const TypeId type = f.module.types.of(inst.type);
  f.module.types.pointer(type);
  const uint32_t member = inst.array().index() - f.shader.ray_variables[owner].first_field;
  const Ref pointer = f.body.add(Record::ElementPointer, Header::kHasResult,
                                 {place.pointer, f.module.i32(0), f.module.i32(member)}, {place.type});
  constexpr uint32_t kAlignment = encode_alignment(4);
  if (inst.op == Op::LoadArray) return f.body.add(Record::Load, Header::kHasResult, {pointer}, {type, kAlignment, 0});
  return f.body.add(Record::Store, 0, {pointer, f.lookup(inst.operands[1])}, {kAlignment, 0});
}

Ref RayMemory::hit_object_pointer(Value number) {
  FunctionContext& f = context_;
  if (hit_objects_.pointer == Ref::None) ir::fail(ir::ErrorKind::Invalid, f.inst->word, "there is no such hit object");
  f.module.types.pointer(hit_object_type(f.module.types));
  const Ref zero = f.module.i32(0);
  Ref index = f.lookup(number);
  if (f.module.known_bits(index).value_or(0) >= f.shader.modes.hit_objects) index = zero;
  return f.body.add(Record::ElementPointer, Header::kHasResult, {hit_objects_.pointer, zero, index},
                    {hit_objects_.type});
}

// In the IR, an op names its hit object first, by number. DXIL's takes the object's value there, or returns a new one,
// or both. An op that names a variable takes a pointer to it last.
Ref RayMemory::lower(const Inst& inst) {
  FunctionContext& f = context_;
  const Intrinsic& callee = intrinsic(inst.op);
  const Operands operands = f.operands(inst);
  const size_t structure = ir::info(inst.op).operands().find('h');
  if (structure != std::string_view::npos) resource_of(f, inst, structure, kinds_of(kinds::AccelerationStructure));

  Arguments given;
  f.gather_arguments(inst, 0, operands.size(), given.data());
  std::span<Ref> arguments(given.data(), operands.size());
  Ref object = Ref::None;
  if (ir::has_any(inst.op, ir::kOnHitObject)) {
    object = hit_object_pointer(operands[0]);
    if (callee.signature.substr(2).starts_with('H')) {
      given[0] = f.body.add(Record::Load, Header::kHasResult, {object},
                            {hit_object_type(f.module.types), encode_alignment(4), 0});
    } else {
      arguments = arguments.subspan(1);
    }
  }

  Ref result = Ref::None;
  if (ir::info(inst.op).immediate == ir::Immediate::RayVariable) {
    const Place& place = places_[inst.ray_variable()];
    given[operands.size()] = place.pointer;
    result = f.call_for_struct(callee, place.type, {arguments.data(), arguments.size() + 1});
  } else {
    result = f.call(callee, inst.type, callee.opcode != 0 ? callee.opcode : inst.imm, arguments, false);
  }
  if (callee.signature[0] != 'H') return result;
  return f.body.add(Record::Store, 0, {object, result}, {encode_alignment(4), 0});
}

}  // namespace dovetail::dxil
