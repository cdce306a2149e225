// Gives each variable a home, and runs initializers.
#include <algorithm>

#include "translator/memory/memory.h"
#include "translator/rays/ray_data.h"
#include "translator/values/patchable.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

// Vulkan forbids these, but early glslang declared both in every vertex shader, and drivers take that.
bool is_opengl_id(const Variable& variable) {
  const auto built_in = variable.module->decoration_value(variable.use->id, spv::Decoration::BuiltIn);
  return built_in &&
         (spv::BuiltIn{*built_in} == spv::BuiltIn::VertexId || spv::BuiltIn{*built_in} == spv::BuiltIn::InstanceId);
}

using spv::StorageClass;

void make_slots(Context& c, Variable& variable) {
  const Type& type = *variable.type;
  if (type.scalars > ir::limits::kAggregateScalars) c.fail_too_large();
  c.spend(type.scalars * (sizeof(Slots::Slot) / sizeof(Value)));
  variable.home = Home::Slots;
  variable.layout = Layout::Scalars;
  variable.first_slot = c.slots.size();
  for_each_scalar(c, type, Layout::Scalars, {}, 0, [&](uint32_t, const Type& scalar) {
    c.slots.add(scalar.scalar, *variable.use);
    if (scalar.kind == TypeKind::RayQuery) {
      c.slots.write(c.slots.size() - 1, c.b().emit(Op::RayQuery, ir::Type::Void, {c.b().i32(0)}));
    } else if (scalar.kind == TypeKind::HitObject) {
      c.slots.write(c.slots.size() - 1, c.b().i32(c.shader.modes.hit_objects++));
    }
  });
}

// For an indexed or very large variable that is not constant.
void make_private_array(Context& c, Variable& variable) {
  constexpr uint32_t kMostUniformWords = 1U << 14;
  const Type& type = *variable.type;
  const VariableUse& use = *variable.use;
  if (c.options.optimise && use.function != kAbsent && use.stored_in != kAbsent && use.stored_in != 0 &&
      type.words == type.scalars && type.scalars <= kMostUniformWords) {
    make_slots(c, variable);  // Its mirror.
  }
  make_array(c, variable, ir::ArrayStorage::Local);
}

// Only the members that are indexed need arrays.
void split_members(Context& c, Variable& variable) {
  variable.home = Home::Split;
  c.spend(variable.type->length * (sizeof(Variable) / sizeof(Value)));
  variable.members = c.arena.make_span<Variable>(variable.type->length);
  for (uint32_t i = 0; i < variable.members.size(); ++i) {
    const Type& type = *variable.type->members[i].type;
    Variable& member = variable.members[i] = {variable.module, variable.use, &type};
    const bool is_indexed = (variable.use->indexed_members >> std::min<uint32_t>(i, kLastMember) & 1) != 0;
    (is_indexed && type.kind > TypeKind::Vector ? make_private_array : make_slots)(c, member);
  }
}

void make_private(Context& c, Variable& variable) {
  const Type& type = *variable.type;
  const VariableUse& use = *variable.use;
  const bool is_indexed = use.indexed_members != 0 && type.kind > TypeKind::Vector;
  const bool is_shared_with_callees = use.function == kAbsent && !c.kept_ids.empty();
  // Stores in other modules or other shaders are not in `use`.
  const bool is_linked = use.function == kAbsent && (!c.module().symbols.empty() || is_ray_data(use.storage));
  c.has_private_handles |= use.function == kAbsent && !type.is_plain;
  if (!type.is_plain || !(is_indexed || is_shared_with_callees || type.scalars > kMostSlots)) {
    make_slots(c, variable);
  } else if (use.stores == 1 && use.constant != 0 && !is_linked && !is_patchable(c, use.constant) &&
             c.definition(use.constant).kind == Definition::Kind::Scalars) {
    make_constant_array(c, variable, c.operand(use.constant, type.scalars));
  } else if (is_shared_with_callees) {
    make_array(c, variable, ir::ArrayStorage::Private);
  } else if (type.kind == TypeKind::Struct && type.scalars <= kMostSlots) {
    split_members(c, variable);
  } else {
    make_private_array(c, variable);
  }
}

void make_descriptors(Variable& variable) {
  const Type* type = variable.type;
  const StorageClass storage = variable.use->storage;
  for (; type->kind == TypeKind::Array && !variable.is_root_constants(); type = type->element) {
    ++variable.outer_levels;
  }
  if (storage == StorageClass::UniformConstant) {
    variable.home = Home::Descriptor;
    return;
  }
  variable.home =
      storage == StorageClass::StorageBuffer || type->is_buffer_block ? Home::StorageBuffer : Home::UniformBuffer;
  variable.layout = Layout::Bytes;
}

// Returns false for a variable that is only for the module's other entry points.
bool make_home(Context& c, Variable& variable, std::span<const Id> interface) {
  const VariableUse& use = *variable.use;
  const bool is_library = c.unit != c.units.data();
  const bool is_listed = std::ranges::binary_search(interface, use.id);
  switch (use.storage) {
    case StorageClass::Private: make_private(c, variable); return true;
    case StorageClass::Uniform:
    case StorageClass::UniformConstant:
    case StorageClass::StorageBuffer:
    case StorageClass::PushConstant: make_descriptors(variable); return true;
    case StorageClass::Workgroup:
      if (!variable.type->is_plain)
        fail(Invalid, c.word(), "workgroup memory cannot hold images, samplers or pointers");
      variable.home = Home::Array;
      return ir::has_workgroups(c.shader.stage);
    case StorageClass::TaskPayloadWorkgroupEXT:
      if (!is_listed || (c.shader.stage != ir::Stage::Task && c.shader.stage != ir::Stage::Mesh)) return false;
      make_payload(c, variable);
      return true;
    case StorageClass::Input:
    case StorageClass::Output:
      if (!is_listed && !(is_library && use.is_referenced && is_for_this_stage(c, variable))) return false;
      if (!use.is_referenced && is_opengl_id(variable)) return false;
      declare_interface_variable(c, variable);
      if (variable.home == Home::Slots && variable.first_slot == kAbsent) {
        make_slots(c, variable);
        c.outputs.push_back(&variable);
      }
      return true;
    case StorageClass::ShaderRecordBufferKHR: make_descriptors(variable); return ir::is_ray_tracing(c.shader.stage);
    default:
      if (!is_ray_data(use.storage))
        fail(Unsupported, use.word, "the storage class %s is not supported", name_of(use.storage).c_str());
      if (!has_ray_data(c, use, is_listed)) return false;
      make_private(c, variable);
      return true;
  }
}

Variable& new_variable(Context& c, const VariableUse& use, const Type& pointer_type) {
  if (pointer_type.kind != TypeKind::Pointer || pointer_type.element == nullptr) {
    fail(Invalid, use.word, "a variable's type is not a pointer");
  }
  c.spend(sizeof(Variable) / sizeof(Value) / 2);
  return *c.arena.make<Variable>(&c.module(), &use, pointer_type.element);
}

Pointer pointer_to(Variable& variable) {
  return {.variable = &variable, .type = variable.type, .outer_levels = variable.outer_levels};
}

void declare_global(Context& c, const Instruction& inst, std::span<const Id> interface) {
  const Type& type = c.type(inst.result_type());
  Variable& variable = new_variable(c, c.module().variables[c.module().ids[inst.result()].index], type);
  if (!make_home(c, variable, interface)) return;
  if (c.module().has_volatile) {
    const bool is_volatile = c.module().find_decoration(variable.use->id, spv::Decoration::Volatile) != nullptr;
    variable.access_flags = is_volatile ? uint8_t{ir::kVolatile} : variable.type->access_flags;
  }
  c.globals.push_back(&variable);
  variable.number = size32(c.globals);
  c.define(inst.result(), type, &c.keep(pointer_to(variable)));
}

// Each invocation initialises its own control point, and the first does the patch.
void initialise_control_output(Context& c, Variable& variable, Operand value) {
  if (c.shader.stage != ir::Stage::TessControl) fail(Unsupported, c.word(), "a mesh output has an initializer");
  const Value invocation = load_built_in(c, ir::BuiltIn::InvocationId, ir::Type::I32);
  Pointer pointer = pointer_to(variable);
  if (variable.outer_levels == 0) {
    return c.b().when(c.b().with(Op::IEq, invocation, 0), [&] { store(c, pointer, value.span()); });
  }
  step_into(c, pointer, invocation);
  const uint32_t scalars = pointer.type->scalars;
  const std::span<Value> own = c.new_scalars(scalars);
  const Term by_invocation{invocation, scalars, variable.type->length, nullptr};
  select_place(c, {.type = pointer.type, .terms = &by_invocation}, own.data(),
               [&](uint32_t offset, Value* into) { std::copy_n(value.values + offset, scalars, into); });
  store(c, pointer, own);
}

}  // namespace

void declare_globals(Context& c, std::span<const Id> interface) {
  for (const uint32_t word : c.module().declarations) {
    const Instruction inst = c.module().at(word);
    const spv::Op op = inst.opcode();
    c.b().set_word(word);
    if (op == spv::Op::OpVariable) {
      declare_global(c, inst, interface);
    } else if (is_constant_declaration(op)) {
      declare_constant(c, inst);
    } else {
      declare_type(c, inst);
    }
  }
}

void initialise_globals(Context& c) {
  uint32_t barrier = 0;
  for (Variable* variable : c.globals) {
    const Instruction inst = variable->module->at(variable->use->word);
    if (inst.size() <= op_variable::kInitializer) continue;
    c.unit = &*std::ranges::find(c.units, variable->module, &TranslationUnit::module);
    c.b().set_word(inst.word());
    if (variable->use->storage == StorageClass::Workgroup) {
      // Vulkan allows only a null initializer here.
      clear_workgroup_variable(c, *variable);
      barrier = ir::kSyncGroup | ir::kFenceShared;
    } else if (variable->home == Home::Ports && variable->use->storage == StorageClass::Output) {
      initialise_control_output(c, *variable, c.operand(inst[op_variable::kInitializer], variable->type->scalars));
      barrier = ir::kSyncGroup;
    } else {
      store_value(c, pointer_to(*variable), c.value(inst[op_variable::kInitializer]));
    }
  }
  c.unit = c.units.data();
  if (barrier != 0) c.b().emit(Op::Barrier, ir::Type::Void, {c.b().i32(barrier)});
}

const Pointer& declare_local(Context& c, const VariableUse& use, const Type& pointer_type) {
  Variable& variable = new_variable(c, use, pointer_type);
  make_private(c, variable);
  const Pointer& pointer = c.keep(pointer_to(variable));
  c.define(use.id, pointer_type, &pointer);
  const Instruction inst = c.module().at(use.word);
  if (inst.size() > op_variable::kInitializer) store_value(c, pointer, c.value(inst[op_variable::kInitializer]));
  return pointer;
}

}  // namespace dovetail::translator
