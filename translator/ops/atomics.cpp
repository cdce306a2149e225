// Atomics and barriers.
#include "translator/memory/memory.h"
#include "translator/values/numbers.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;
using ir::AtomicOp;
using Semantics = spv::MemorySemanticsMask;

// `side` is Acquire or Release.
bool orders(uint32_t semantics, Semantics side) {
  return has_bit(semantics, side | Semantics::AcquireRelease | Semantics::SequentiallyConsistent);
}

// Some drivers ignore the fence for a group's UAV accesses, so storage always gets the global one.
void emit_barrier(Context& c, uint32_t semantics, bool synchronises) {
  const bool has_group = ir::has_workgroups(c.shader.stage);
  uint32_t flags = 0;
  if (has_bit(semantics, Semantics::UniformMemory | Semantics::ImageMemory)) flags |= ir::kFenceStorage;
  if (has_group && has_bit(semantics, Semantics::WorkgroupMemory | Semantics::OutputMemory)) flags |= ir::kFenceShared;
  if (synchronises && (has_group || c.shader.stage == ir::Stage::TessControl)) flags |= ir::kSyncGroup;
  // GLSL's barrier() orders shared memory even where old modules do not say so.
  if (synchronises && has_group) flags |= ir::kFenceShared;
  if (flags != 0) c.b().emit(Op::Barrier, ir::Type::Void, {c.b().i32(flags)});
}

Value swap_whole(Builder& b, const Location& at, Value expected, Value desired) {
  const auto [x, y, z] = at.coordinates;
  if (at.handle) return b.emit(Op::CompareSwap, desired.type(), {at.handle, x, y, z, expected, desired});
  return b.emit(Op::ArrayCompareSwap, desired.type(), {x, expected, desired}, at.array);
}

// For what DXIL has no atomic: guess the old bits, and try again with the real ones until the guess holds. In a
// helper it may never hold, since an atomic there returns anything (D3D11.3 functional specification, 16.13).
template <class Change>
Value update(Builder& b, const Location& at, ir::Type bits, Change&& change) {
  const Value is_helper = b.shader().stage == ir::Stage::Fragment ? b.emit(Op::IsHelper, ir::Type::Bool, {}) : Value();
  const Value done = b.open_block();
  b.open_loop();
  const Value guess = b.param(b.zero(at.shift ? ir::Type::I64 : bits));
  const Value old = at.shift ? word_of_cell(b, guess, at.shift) : guess;
  Value updated = change(old);
  if (at.shift) updated = b.binary(Op::Xor, guess, word_in_cell(b, b.binary(Op::Xor, old, updated), at.shift));
  const Value found = swap_whole(b, at, guess, updated);
  const Value holds = b.binary(Op::IEq, found, guess);
  b.exit_if(is_helper ? b.bit_or(holds, is_helper) : holds, done);
  b.repeat({&found, 1});
  b.end();
  b.end();
  return at.shift ? old : found;
}

Value emit_compare_swap(Builder& b, const Location& at, Value expected, Value desired) {
  if (!at.shift) return swap_whole(b, at, expected, desired);
  return update(b, at, desired.type(),
                [&](Value old) { return b.select(b.binary(Op::IEq, old, expected), desired, old); });
}

Value update_float(Builder& b, const Location& at, Op op, Value operand) {
  const ir::Type bits = ir::integer_type(ir::bit_width(operand.type()));
  return update(b, at, bits,
                [&](Value old) { return b.bitcast(bits, b.binary(op, b.bitcast(operand.type(), old), operand)); });
}

// A view of floats has only the two exchanges (HLSL Shader Model 6.6 Atomic Operations, Float Capabilities).
Value load_atomically(Builder& b, const Location& at, ir::Type bits) {
  const Value zero = b.zero(bits);
  const bool holds_floats =
      at.handle && b.shader().resources[b.function()[at.handle].resource()].component_type == ir::ComponentType::F32;
  return holds_floats ? swap_whole(b, at, zero, zero) : emit_atomic(b, at, AtomicOp::Or, zero);
}

AtomicOp integer_operation(const Instruction& inst) {
  switch (inst.opcode()) {
    case OpAtomicIAdd: return AtomicOp::Add;
    case OpAtomicSMin: return AtomicOp::SMin;
    case OpAtomicUMin: return AtomicOp::UMin;
    case OpAtomicSMax: return AtomicOp::SMax;
    case OpAtomicUMax: return AtomicOp::UMax;
    case OpAtomicAnd: return AtomicOp::And;
    case OpAtomicOr: return AtomicOp::Or;
    case OpAtomicXor: return AtomicOp::Xor;
    case OpAtomicExchange: return AtomicOp::Exchange;
    default: refuse(inst);
  }
}

// Returns the old value's bits.
Value operate(Context& c, const Instruction& inst, const Location& at, ir::Type bits) {
  Builder& b = c.b();
  if (!at.handle && !at.shift && c.shader.arrays[at.array].type != bits) {
    fail(Unsupported, inst.word(), "64-bit atomics on a task payload are not supported");
  }
  const auto operand = [&](uint32_t word) { return b.bitcast(bits, c.scalar(inst[word])); };
  switch (inst.opcode()) {
    case OpAtomicLoad: return load_atomically(b, at, bits);
    case OpAtomicStore: return emit_atomic(b, at, AtomicOp::Exchange, operand(op_atomic_store::kValue));
    case OpAtomicIIncrement: return emit_atomic(b, at, AtomicOp::Add, b.constant(bits, 1));
    case OpAtomicIDecrement: return emit_atomic(b, at, AtomicOp::Add, b.constant(bits, ~uint64_t{0}));
    case OpAtomicISub: return emit_atomic(b, at, AtomicOp::Add, b.isub(b.zero(bits), operand(op_atomic::kValue)));
    case OpAtomicCompareExchange: {
      const Value desired = operand(op_compare_exchange::kValue);
      return emit_compare_swap(b, at, operand(op_compare_exchange::kComparator), desired);
    }
    case OpAtomicFAddEXT: return update_float(b, at, Op::FAdd, c.scalar(inst[op_atomic::kValue]));
    case OpAtomicFMinEXT: return update_float(b, at, Op::FMin, c.scalar(inst[op_atomic::kValue]));
    case OpAtomicFMaxEXT: return update_float(b, at, Op::FMax, c.scalar(inst[op_atomic::kValue]));
    default: return emit_atomic(b, at, integer_operation(inst), operand(op_atomic::kValue));
  }
}

Location locate(Context& c, const Pointer& pointer) {
  const Variable& variable = *pointer.variable;
  const bool is_shared =
      variable.use != nullptr && (variable.use->storage == spv::StorageClass::Workgroup ||
                                  (variable.home == Home::Payload && c.shader.stage == ir::Stage::Task));
  if (variable.home != Home::StorageBuffer && variable.home != Home::Address && !is_shared) {
    fail(Invalid, c.word(), "an atomic operation needs a storage buffer, an image or workgroup memory");
  }
  return counts_bytes(variable.layout) ? locate_in_buffer(c, pointer) : locate_in_array(c, pointer);
}

}  // namespace

Value emit_atomic(Builder& b, const Location& location, AtomicOp op, Value operand) {
  if (location.shift) {
    constexpr std::array kByAtomicOp = {Op::IAdd, Op::And, Op::Or, Op::Xor, Op::SMin, Op::SMax, Op::UMin, Op::UMax};
    return update(b, location, operand.type(), [&](Value old) {
      return op == AtomicOp::Exchange ? operand : b.binary(kByAtomicOp[static_cast<size_t>(op)], old, operand);
    });
  }
  const auto [x, y, z] = location.coordinates;
  const Value code = b.i32(static_cast<uint32_t>(op));
  if (location.handle) return b.emit(Op::Atomic, operand.type(), {location.handle, code, x, y, z, operand});
  return b.emit(Op::ArrayAtomic, operand.type(), {x, code, operand}, location.array);
}

void translate_atomic(Context& c, const Instruction& inst) {
  const bool has_result = inst.opcode() != OpAtomicStore;
  const Id target_id = has_result ? inst[op_atomic::kPointer] : inst[op_atomic_store::kPointer];
  const Definition& target = c.value(target_id);
  const bool is_texel = target.kind == Definition::Kind::Texel;
  const Pointer pointer = is_texel ? Pointer{.type = target.type->element} : c.pointer(target_id);
  if (pointer.type == nullptr || (pointer.type->kind != TypeKind::Int && pointer.type->kind != TypeKind::Float) ||
      pointer.type->bits < 32) {
    fail(Unsupported, inst.word(), "D3D12 has atomics only on 32- and 64-bit scalars");
  }
  const Type& type = *pointer.type;
  const ir::Type bits = ir::integer_type(type.bits);
  const uint32_t semantics = c.constant(has_result ? inst[op_atomic::kSemantics] : inst[op_atomic_store::kSemantics]);

  if (orders(semantics, Semantics::Release)) emit_barrier(c, semantics, false);
  Value old;
  if (is_texel) {
    old = operate(c, inst, locate_texel(c, *target.texel, type), bits);
  } else {
    for_chosen_variable(c, pointer, {&old, 1}, [&](const Pointer& chosen, Value* result) {
      *result = operate(c, inst, locate(c, chosen), bits);
    });
  }
  if (orders(semantics, Semantics::Acquire)) emit_barrier(c, semantics, false);
  if (has_result) c.result(inst, c.b().bitcast(type.scalar, old));
}

// D3D12 has no barrier for a wave, whose lanes it takes to run in step, so only the fence is left of that.
void translate_barrier(Context& c, const Instruction& inst) {
  const bool is_control = inst.opcode() == OpControlBarrier;
  const bool synchronises =
      is_control && spv::Scope{c.constant(inst[op_control_barrier::kExecution])} <= spv::Scope::Workgroup;
  emit_barrier(c, c.constant(is_control ? inst[op_control_barrier::kSemantics] : inst[op_memory_barrier::kSemantics]),
               synchronises);
}

}  // namespace dovetail::translator
