// The state of lowering, at its three levels. A module holds one shader, or as a DXIL library several; a shader holds
// its functions. The other files of this folder each lower one family of ops, through a FunctionContext.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include "dxil_emit/describe/description.h"
#include "dxil_emit/llvm/module.h"
#include "dxil_emit/lower/intrinsics.h"
#include "ir/base/error.h"
#include "ir/base/inlining.h"
#include "ir/shader.h"

namespace dovetail::dxil {

using Arguments = std::array<Ref, ir::kMaxFixedOperands>;
using Operands = std::span<const ir::Value>;
using ir::Inst;
using ir::Op;
using ir::Type;
using ir::Value;

// LLVM's codes, where lowering makes instructions of its own.
constexpr uint32_t kEqual = ir::info(Op::IEq).code;
constexpr uint32_t kNotEqual = ir::info(Op::INe).code;

class ModuleContext {
 public:
  // The constants that describe a resource from shader model 6.6.
  struct HandleConstants {
    Ref binding = Ref::None;
    Ref properties = Ref::None;
  };

  // Picks the forms of handles and raw accesses by `described.model` as it stands.
  ModuleContext(ModuleDescription& described, Module& made)
      : description(described),
        module(made),
        declarations(made),
        handle_constants(made.arena),
        form_model_(described.model) {}

  // Whether the model has the newer form of something. If not, remembers that the choice holds only below it.
  bool has_form_of(uint32_t model) {
    if (form_model_ < model) form_limit_ = std::min(form_limit_, model);
    return form_model_ >= model;
  }
  // Whether the code turned out to need a shader model in which the forms that it was given are wrong.
  bool must_start_over() const { return description.model >= form_limit_; }

  ModuleDescription& description;
  Module& module;
  Declarations declarations;
  // What is made once, on first use.
  ir::Table<ir::ResourceId, HandleConstants> handle_constants;
  Ref opaque_variable = Ref::None;
  std::array<Node, 2> branch_hints{};
  std::array<Node, 2> loop_hints{};
  // Of the shaders so far, so that the next one's symbols differ from theirs.
  uint32_t array_count = 0;
  uint32_t function_count = 0;

 private:
  uint32_t form_model_;
  uint32_t form_limit_ = ~0U;  // The lowest model that would have changed a form chosen so far.
};

struct ShaderContext {
  ShaderContext(ModuleContext& outer, ShaderDescription& described)
      : module(outer), description(described), constants(outer.module.arena), callees(outer.module.arena) {
    constants.append(described.shader.constants.size(), Ref::None);
  }

  Ref constant(Value value) {
    Ref& known = constants[value.index()];
    if (known == Ref::None) known = module.module.scalar(value.type(), description.shader.constants.bits(value));
    return known;
  }

  ModuleContext& module;
  ShaderDescription& description;
  std::optional<bool> packs_halves;  // Found when first asked.
  Buffer<Ref> constants;             // For each of the IR's, once it has been used.
  ir::Table<ir::FunctionId, Declarations::Callee> callees;
};

class FunctionContext {
 public:
  // Adds the function's body to the module.
  FunctionContext(ShaderContext& outer, ir::FunctionId function_id);

  bool is_entry_point() const { return id == ir::kEntryPoint; }
  bool is_patch_function() const { return id == shader.patch_function; }
  bool is_precise(const Inst& one) const { return ((one.flags | forced_flags_) & ir::kPrecise) != 0; }
  uint64_t bits(Value constant) const { return shader.constants.bits(constant); }
  Operands operands(const Inst& one) const { return function.operands(one); }

  void define(uint32_t index, Ref value) { values_[index] = value; }
  // The value as it is, for where the validator does not count its type.
  DOVETAIL_ALWAYS_INLINE Ref lookup(Value value) {
    if (!value.is_constant()) return values_[value.index()];
    const Ref known = constants_[value.index()];
    return known != Ref::None ? known : make_constant(value);
  }
  void note_type(Type type) {
    if ((unseen_wide_types_ & ir::type_mask(type)) != 0) [[unlikely]] {
      note_wide_type(type);
    }
  }
  Ref use(Value value) {
    note_type(value.type());
    return lookup(value);
  }
  Ref use_or_zero(Value value, Type type) { return value ? use(value) : module.scalar(type, 0); }
  // The operands from `first` to `end`, as the op's signature says DXIL takes them.
  void gather_arguments(const Inst& one, size_t first, size_t end, Ref* arguments);

  Ref compare(uint32_t predicate, Ref a, Ref b) {
    module.types.of(Type::Bool);  // No record names it, but some readers look for it in the table.
    return body.add(Record::Compare, Header::kHasResult, {a, b}, {predicate});
  }
  Ref add(Ref a, Ref b);
  Ref call(const Intrinsic& callee, Type overload, uint32_t opcode, std::span<const Ref> arguments, bool precise);
  Ref call(DxOp op, Type overload, std::span<const Ref> arguments) {
    return call(intrinsic(op), overload, intrinsic(op).opcode, arguments, false);
  }
  Ref call(DxOp op, Type overload, std::initializer_list<Ref> arguments) {
    return call(op, overload, std::span(arguments.begin(), arguments.size()));
  }
  // The instruction's own intrinsic, with other arguments or with its own.
  Ref call(const Inst& one, std::span<const Ref> arguments) {
    return call(intrinsic(one.op), one.type, intrinsic(one.op).opcode, arguments, false);
  }
  Ref call(const Inst& one);
  Ref call_for_struct(const Intrinsic& callee, TypeId overload, std::span<const Ref> arguments);

  ModuleContext& in_module;
  ShaderContext& in_shader;
  Module& module;
  ShaderDescription& description;
  const ir::Shader& shader;
  const ir::FunctionId id;
  const ir::Function& function;
  const uint8_t* const marks;
  Body& body;
  const Inst* inst;  // The one in hand, for errors.
  // The validator assigns a flag at each sample with a clamp, so that the last in a function decides.
  bool last_sample_needs_flag = false;

 private:
  Ref add_call(Declarations::Callee declared, uint32_t flags, uint32_t opcode, std::span<const Ref> arguments);
  DOVETAIL_NEVER_INLINE Ref make_constant(Value constant);
  void note_wide_type(Type type);

  Buffer<Ref> values_;
  Ref* constants_;
  ir::TypeMask unseen_wide_types_ = ir::type_mask(Type::I16, Type::F16, Type::I64, Type::F64);
  uint8_t forced_flags_;
};

// Asserts a rule of D3D12 that it is the linker's job to meet. `otherwise` follows the op's name in the message.
inline void require_linked(bool holds, const Inst& inst, const char* otherwise) {
  if (!holds) ir::fail(ir::ErrorKind::Internal, inst.word, "%s %s", ir::info(inst.op).name, otherwise);
}

}  // namespace dovetail::dxil
