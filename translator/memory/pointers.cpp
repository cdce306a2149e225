// Access chains, and the conversion of pointers to and from the scalars that variables and phis hold.
#include <algorithm>

#include "translator/memory/memory.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

void advance(Context& c, Pointer& pointer, Value index, uint32_t stride, uint32_t count) {
  if (index.is_constant()) {
    pointer.offset += static_cast<uint32_t>(c.b().bits(index)) * stride;
    return;
  }
  // a[i + 1] shares its base with a[i], so that the combiner sees neighbours.
  const Home home = pointer.variable->home;
  const ir::Inst* sum = home == Home::StorageBuffer || home == Home::Address ? c.b().match(index, Op::IAdd) : nullptr;
  if (sum != nullptr && sum->operands[1].is_constant()) {
    pointer.offset += static_cast<uint32_t>(c.b().bits(sum->operands[1])) * stride;
    index = sum->operands[0];
  }
  // Only pointer arithmetic can pile up more terms than a type has levels, and it has no bounds to lose.
  if (count == 0 && pointer.terms != nullptr && pointer.terms->count == 0 && pointer.terms->next != nullptr) {
    pointer.terms = c.arena.make<Term>(Term{sum_terms(c, pointer.terms), 1, 0, nullptr});
  }
  c.spend(sizeof(Term) / sizeof(Value));
  pointer.terms = c.arena.make<Term>(Term{index, stride, count, pointer.terms});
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
  c.spend(size32(c.globals));
  const auto found = std::ranges::find_if(
      c.globals, [&](const Variable* global) { return global->use->escapes && global->use->storage == storage; });
  if (found == c.globals.end() || !may_be_variable_pointer(**found) || (*found)->home == Home::Descriptor) {
    fail(Unsupported, c.word(), "a pointer of the storage class %s is chosen at run time", name_of(storage).c_str());
  }
  Variable* any = c.arena.make<Variable>(**found);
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
    pointer.offset += member.start(layout);
    pointer.stride = 0;
    pointer.matrix = member.matrix;
    pointer.is_coherent |= type.is_coherent;
    return;
  }
  // An index out of bounds is undefined but valid. Only in a buffer's array might it find something.
  const bool is_bounded =
      type.length != 0 && (layout != Layout::Bytes || type.kind != TypeKind::Array || pointer.outer_levels > 0);
  if (is_bounded && index.is_constant() && b.bits(index) >= type.length) index = b.i32(type.length - 1);
  pointer.type = type.element;
  if (pointer.outer_levels > 0) {
    --pointer.outer_levels;
    pointer.element = pointer.element ? b.iadd(b.times(pointer.element, type.length), index) : index;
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

void translate_access_chain(Context& c, const Instruction& inst) {
  Pointer pointer = c.pointer(inst[3]);
  std::span<const Id> indices = inst.from(4);
  if (inst.opcode() == spv::Op::OpPtrAccessChain || inst.opcode() == spv::Op::OpInBoundsPtrAccessChain) {
    const Value element = c.index(inst[4]);
    if (element != c.b().i32(0)) advance(c, pointer, element, pointer_stride(c, *c.value(inst[3]).type, pointer), 0);
    indices = indices.subspan(1);
  }
  for (const Id index : indices) step_into(c, pointer, c.index(index));
  c.define(inst[2], c.type(inst[1]), pointer);
}

void translate_pointer_comparison(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const Operand x = place_of(c, inst[3]);
  const Operand y = place_of(c, inst[4]);
  if (x.type->kind != TypeKind::Pointer || x.size() != y.size()) {
    fail(Invalid, inst.word(), "%%%u and %%%u are not pointers of one type", inst[3], inst[4]);
  }
  if (inst.opcode() == spv::Op::OpPtrDiff) {
    const uint32_t offset = x.type->is_address() ? 0 : 2;
    const uint32_t stride = pointer_stride(c, *x.type, c.pointer(inst[3]));
    const Value elements = b.with(Op::SDiv, b.isub(x[offset], y[offset]), stride);
    return c.result(inst, b.resize(c.type(inst[1]).scalar, elements, true));
  }
  Value equal = b.binary(Op::IEq, x[0], y[0]);
  for (uint32_t i = 1; i < x.size(); ++i) equal = b.bit_and(equal, b.binary(Op::IEq, x[i], y[i]));
  c.result(inst, inst.opcode() == spv::Op::OpPtrEqual ? equal : b.invert(equal));
}

}  // namespace dovetail::translator
