// Access chains, and the conversion of pointers to and from the scalars that variables and phis hold.
#include <algorithm>
#include <bit>

#include "translator/memory/memory.h"
#include "translator/walk/call_graph.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

// A power of two that divides the value.
uint32_t known_alignment(const Builder& b, Value value, uint32_t depth = 3) {
  constexpr uint32_t kEnough = 1U << 16;
  if (value.is_constant()) return 1U << std::countr_zero(static_cast<uint32_t>(b.bits(value)) | kEnough);
  if (depth == 0) return 1;
  const ir::Inst& inst = b.function()[value];
  const auto of = [&](size_t operand) { return known_alignment(b, inst.operands[operand], depth - 1); };
  switch (inst.op) {
    case Op::IAdd: return std::min(of(0), of(1));
    case Op::IMul:
    case Op::And: return std::max(of(0), of(1));
    case Op::Shl: return 1U << std::min<uint64_t>(b.known_bits(inst.operands[1]).value_or(0), 16);
    default: return 1;
  }
}

bool is_never_negative(const Builder& b, Value value) {
  const ir::Inst& inst = b.function()[value];
  switch (inst.op) {
    case Op::LShr: return b.known_bits(inst.operands[1]).value_or(0) > 0;
    case Op::And: return b.known_bits(inst.operands[1]).value_or(~0U) <= INT32_MAX;
    case Op::LoadInput: return ir::has_workgroups(b.shader().stage);  // Ids and counts.
    default: return false;
  }
}

// Takes a constant off an index and returns it, so that a[i + 1] shares its base with a[i] and the combiner sees
// neighbours. In a buffer with bounds, i must not be -1 then.
uint32_t take_constant(Builder& b, Value& index, Home home) {
  const ir::Inst* sum = b.match(index, Op::IAdd);
  if (sum == nullptr || !sum->operands[0].is_instruction() || !sum->operands[1].is_constant()) return 0;
  const Value rest = sum->operands[0];
  const auto constant = static_cast<uint32_t>(b.bits(sum->operands[1]));
  const bool takes_all = home == Home::Address || (constant <= INT32_MAX && is_never_negative(b, rest));
  const uint32_t taken = takes_all ? constant : constant % known_alignment(b, rest);
  if (taken != 0) index = b.plus(rest, constant - taken);
  return taken;
}

void add_term(Context& c, Pointer& pointer, Value index, uint32_t stride, uint32_t count) {
  // Only pointer arithmetic can pile up more terms than a type has levels, and it has no bounds to lose.
  if (count == 0 && pointer.terms != nullptr && pointer.terms->count == 0 && pointer.terms->next != nullptr) {
    pointer.terms = c.arena.make<Term>(Term{sum_terms(c, pointer.terms), 1, 0, nullptr});
  }
  c.spend(sizeof(Term) / sizeof(Value));
  pointer.terms = c.arena.make<Term>(Term{index, stride, count, pointer.terms});
}

void advance(Context& c, Pointer& pointer, Value index, uint32_t stride, uint32_t count) {
  if (index.is_constant()) {
    pointer.offset += static_cast<uint32_t>(c.b().bits(index)) * stride;
    return;
  }
  const Home home = pointer.variable->home;
  if (home == Home::StorageBuffer || home == Home::Address)
    pointer.offset += take_constant(c.b(), index, home) * stride;
  add_term(c, pointer, index, stride, count);
}

// The pointer may stand before the buffer's start, so even a constant step gives the combiner another base.
void step_aside(Context& c, Pointer& pointer, Value elements, uint32_t stride) {
  const bool has_bounds = pointer.variable->is_in(spv::StorageClass::StorageBuffer) && pointer.terms != nullptr;
  (has_bounds ? add_term : advance)(c, pointer, elements, stride, 0);
}

bool may_be_variable_pointer(const Variable& variable) {
  return variable.home == Home::StorageBuffer || variable.home == Home::UniformBuffer ||
         variable.home == Home::Descriptor || variable.home == Home::Chosen ||
         variable.use->storage == spv::StorageClass::Workgroup;
}

uint32_t pointer_stride(Context& c, const Type& pointer_type, const Pointer& pointer) {
  const Variable& variable = *pointer.variable;
  if (variable.home != Home::Address && (!may_be_variable_pointer(variable) || pointer.outer_levels != 0)) {
    fail(Invalid, c.word(), "pointer arithmetic needs a pointer into a buffer or workgroup memory");
  }
  if (variable.layout != Layout::Bytes) return pointer.type->size(variable.layout);
  // OpPtrDiff, unlike OpPtrAccessChain, does not ask for a stride on the pointer's type.
  const uint32_t stride = pointer_type.stride != 0 ? pointer_type.stride : pointer.stride;
  if (stride == 0) fail(Unsupported, c.word(), "this pointer arithmetic needs an ArrayStride on %%%u", pointer_type.id);
  return stride;
}

// Stands for all the variables of a storage class that variable pointers reach. They share a layout.
Variable* any_escaped_variable(Context& c, spv::StorageClass storage) {
  const Vec<Variable*> targets = pointer_targets(c, storage);
  if (targets.empty() || !may_be_variable_pointer(*targets[0]) || targets[0]->home == Home::Descriptor) {
    fail(Unsupported, c.word(), "a pointer of the storage class %s is chosen at run time", name_of(storage).c_str());
  }
  Variable* any = c.arena.make<Variable>(*targets[0]);
  any->home = Home::Chosen;
  return any;
}

// A pointer's scalars cannot hold a matrix's layout, but comparing needs only the place.
Operand place_of(Context& c, Id id) {
  const Definition& found = c.value(id);
  if (found.kind != Definition::Kind::Pointer) return c.operand(found);
  Pointer place = *found.pointer;
  place.matrix = {};
  return {found.type, pointer_to_scalars(c, place, *found.type).data()};
}

}  // namespace

void step_into(Context& c, Pointer& pointer, Value index) {
  const Type& type = *pointer.type;
  const Layout layout = pointer.variable->layout;
  Builder& b = c.b();
  if (!type.is_composite()) fail(Invalid, c.word(), "an index goes into %%%u, which is not a composite type", type.id);
  if (type.kind == TypeKind::Struct) {
    if (!index.is_constant() || b.bits(index) >= type.length) {
      fail(Invalid, c.word(), "the struct %%%u has no such member", type.id);
    }
    const Member& member = type.members[b.bits(index)];
    pointer.type = member.type;
    if (pointer.variable->home == Home::Split) {
      pointer.variable = &pointer.variable->members[b.bits(index)];
      return;
    }
    pointer.offset += member.start(layout);
    pointer.stride = 0;
    pointer.matrix = member.matrix;
    pointer.access_flags |= type.access_flags;
    return;
  }
  // An index out of bounds is undefined but valid. Only in a buffer's array might it find something.
  const bool is_bounded =
      type.length != 0 && (layout != Layout::Bytes || type.kind != TypeKind::Array || pointer.outer_levels > 0);
  if (is_bounded && index.is_constant() && b.bits(index) >= type.length) index = b.i32(type.length - 1);
  pointer.type = type.element;
  if (pointer.outer_levels > 0) {
    --pointer.outer_levels;
    const bool is_non_uniform = c.is_non_uniform(pointer.element) || c.is_non_uniform(index);
    pointer.element = pointer.element ? b.iadd(b.times(pointer.element, type.length), index) : index;
    if (is_non_uniform) c.mark_non_uniform(pointer.element);
  } else {
    pointer.stride = element_stride(type, layout, pointer.matrix);
    advance(c, pointer, index, pointer.stride, type.length);
  }
}

Value sum_terms(Context& c, const Term* terms, uint32_t unit) {
  Value sum;
  for (const Term* term = terms; term != nullptr; term = term->next) {
    const Value part = c.b().times(term->index, term->stride / unit);
    sum = sum ? c.b().iadd(sum, part) : part;
  }
  return sum ? sum : c.b().i32(0);
}

std::span<const Value> pointer_to_scalars(Context& c, const Pointer& pointer, const Type& type) {
  const Variable& variable = *pointer.variable;
  Builder& b = c.b();
  const std::span<Value> scalars = c.new_scalars(type.scalars);
  if (type.kind != TypeKind::Pointer || type.is_address() != (variable.home == Home::Address)) {
    fail(Invalid, c.word(), "a pointer's type does not fit what it points to");
  }
  const Value offset = b.plus(sum_terms(c, pointer.terms), pointer.offset);
  if (type.is_address()) {
    scalars[0] = offset;
    scalars[1] = pointer.element;
    return scalars;
  }
  if (!may_be_variable_pointer(variable) || pointer.outer_levels != 0 || pointer.matrix.stride != 0) {
    fail(Unsupported, c.word(), "this pointer into %%%u cannot be used as a value", variable.use->id);
  }
  scalars[0] = variable.home == Home::Chosen ? pointer.choice : b.i32(variable.number);
  scalars[1] = pointer.element ? pointer.element : b.i32(0);
  scalars[2] = offset;
  return scalars;
}

Pointer scalars_to_pointer(Context& c, Operand operand) {
  Pointer pointer{&c.addressed_memory, operand.type->element};
  if (!std::ranges::all_of(operand.span(), [](Value scalar) { return scalar.type() == ir::Type::I32; })) {
    fail(Invalid, c.word(), "a value of another type is used as a pointer");
  }
  pointer.element = operand[1];
  if (!operand.type->is_address()) {
    const uint64_t number = c.b().known_bits(operand[0]).value_or(0);
    const bool is_known = number != 0 && number <= c.globals.size() && may_be_variable_pointer(*c.globals[number - 1]);
    pointer.variable = is_known ? c.globals[number - 1] : any_escaped_variable(c, operand.type->storage);
    pointer.choice = operand[0];
    c.mark_non_uniform(pointer.element);
  }
  advance(c, pointer, operand[operand.type->is_address() ? 0 : 2], 1, 0);
  return pointer;
}

Vec<Variable*> pointer_targets(Context& c, spv::StorageClass storage) {
  if (c.escaped.empty()) {
    for (const auto [variable, use] : find_reached_globals(c, c.entry, Reach::Everything)) {
      if (use->escapes) c.escaped.push_back(variable);
    }
    std::ranges::sort(c.escaped, {}, &Variable::number);
    c.escaped.erase(std::unique(c.escaped.begin(), c.escaped.end()), c.escaped.end());
  }
  c.spend(size32(c.escaped));
  Vec<Variable*> targets(c.arena);
  std::ranges::copy_if(c.escaped, std::back_inserter(targets),
                       [&](Variable* target) { return target->is_in(storage); });
  return targets;
}

void translate_access_chain(Context& c, const Instruction& inst) {
  Pointer& pointer = c.keep(c.pointer(inst[op_access_chain::kBase]));
  std::span<const Id> indices = inst.from(op_access_chain::kIndices);
  if (inst.opcode() == spv::Op::OpPtrAccessChain || inst.opcode() == spv::Op::OpInBoundsPtrAccessChain) {
    const Value element = c.index(inst[op_ptr_access_chain::kElement]);
    if (element != c.b().i32(0))
      step_aside(c, pointer, element, pointer_stride(c, *c.value(inst[op_ptr_access_chain::kBase]).type, pointer));
    indices = indices.subspan(1);
  }
  for (const Id index : indices) step_into(c, pointer, c.index(index));
  c.define(inst.result(), c.type(inst.result_type()), &pointer);
}

void translate_pointer_comparison(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const Operand x = place_of(c, inst[op_binary::kLeft]);
  const Operand y = place_of(c, inst[op_binary::kRight]);
  if (x.type->kind != TypeKind::Pointer || x.size() != y.size()) {
    fail(Invalid, inst.word(), "%%%u and %%%u are not pointers of one type", inst[op_binary::kLeft],
         inst[op_binary::kRight]);
  }
  if (inst.opcode() == spv::Op::OpPtrDiff) {
    const uint32_t offset = x.type->is_address() ? 0 : 2;
    const uint32_t stride = pointer_stride(c, *x.type, c.pointer(inst[op_binary::kLeft]));
    const Value elements = b.with(Op::SDiv, b.isub(x[offset], y[offset]), stride);
    return c.result(inst, b.resize(c.type(inst.result_type()).scalar, elements, true));
  }
  Value equal = b.binary(Op::IEq, x[0], y[0]);
  for (uint32_t i = 1; i < x.size(); ++i) equal = b.bit_and(equal, b.binary(Op::IEq, x[i], y[i]));
  c.result(inst, inst.opcode() == spv::Op::OpPtrEqual ? equal : b.invert(equal));
}

}  // namespace dovetail::translator
