// Loads and stores. A load equals an earlier one, or an earlier store to an array, if that dominates it and nothing
// that may alias was written since.
//
// "Since" goes by position in the code. Every forward path between two instructions lies between them there, and a
// loop header forgets everything, which covers the paths that go backward. All storage buffers and images may alias.
#include <algorithm>

#include "ir/base/error.h"
#include "ir/build/builder.h"
#include "ir/effects.h"

namespace dovetail::ir {

void Builder::forget_all_memory() {
  arrays_forgotten_ = shared_forgotten_ = storage_written_ = storage_accessed_ = function_.size();
}

Builder::ArrayWrites& Builder::writes_to(ArrayId array) {
  if (!array_writes_.contains(array)) array_writes_.resize(shader_.arrays.size());
  return array_writes_[array];
}

Value Builder::emit_memory_op(const Inst& head, std::span<const Value> operands) {
  const bool writes = has_any(head.op, kWritesMemory);
  if (info(head.op).immediate == Immediate::Array) {
    return writes ? write_array(head, operands) : load_array(head, operands[0]);
  }
  if (!writes) return load_resource(head, operands);
  const Value result = append(head, operands);
  storage_written_ = storage_accessed_ = function_.size();
  if (has_any(head.op, kWritesArray)) shared_forgotten_ = function_.size();
  if (head.op == Op::Call) forget_all_memory();
  return result;
}

Value Builder::load_array(const Inst& head, Value index) {
  const Array& array = shader_.arrays[head.array()];
  if (head.type != array.type) fail(ErrorKind::Invalid, word_, "a load's type is not that of its variable");
  const std::span<const Value> operands(&index, 1);
  // Instr.InBoundsAccess. SPIR-V leaves the result open.
  if (index.is_constant() && bits(index) >= array.length) return zero(head.type);
  if (array.storage == ArrayStorage::Constant) {
    return index.is_constant() ? shader_.array_data[array.first_constant + bits(index)] : number(head, operands);
  }
  if (!optimise_ || (effects_of(shader_, function_, head, operands) & kSeesOthers) != 0) return append(head, operands);

  const uint32_t forgotten = is_own(array) ? arrays_forgotten_ : shared_forgotten_;
  const ArrayWrites writes = writes_to(head.array());
  // A store with a constant index replaces the one entry that it outdates; other constant indices still hold.
  const uint32_t stale_before = std::max(forgotten, index.is_constant() ? writes.dynamic : writes.any);
  // Flags mean nothing here, and would give the load a second entry, which no store replaces.
  const Inst plain{Op::LoadArray, head.type, 0, 0, head.imm};
  uint32_t& known = values_.find(plain, operands);
  if (known != ValueTable::kEmpty && dominance_.dominates(known)) {
    const Inst& inst = function_[known];
    if (inst.op == Op::LoadArray && known >= stale_before) return function_.value(known);
    const bool is_last_write = known + 1 == writes.any && known >= forgotten;
    if (inst.op == Op::StoreArray && (known >= stale_before || is_last_write)) return inst.operands[1];
  }
  const Value made = append(plain, operands);
  known = made.index();
  return made;
}

Value Builder::write_array(const Inst& head, std::span<const Value> operands) {
  const Array& array = shader_.arrays[head.array()];
  const Value index = operands[0];
  const bool is_store = !has_any(head.op, kReadsArray);
  if (head.type != array.type || array.storage == ArrayStorage::Constant) {
    fail(ErrorKind::Invalid, word_, "a store's type is not that of its variable, or the variable is constant");
  }
  if (index.is_constant() && bits(index) >= array.length) return is_store ? Value() : zero(head.type);

  const Value result = append(head, operands);
  ArrayWrites& writes = writes_to(head.array());
  writes.any = function_.size();
  if (!is_store || !index.is_constant()) writes.dynamic = writes.any;
  if (!is_store) {
    shared_forgotten_ = storage_written_ = storage_accessed_ = function_.size();
  } else if (optimise_) {
    values_.find(Inst{Op::LoadArray, head.type, 0, 0, head.imm}, operands.first<1>()) = function_.size() - 1;
  }
  return result;
}

Value Builder::load_resource(const Inst& head, std::span<const Value> operands) {
  const Effects effects = effects_of(shader_, function_, head, operands);
  if ((effects & kReadsStorage) == 0) return number(head, operands);
  Value result;
  if (!optimise_ || (effects & kSeesOthers) != 0) {
    result = append(head, operands);
  } else {
    uint32_t& known = values_.find(head, operands);
    if (known != ValueTable::kEmpty && known >= storage_written_ && still_holds(known)) {
      return function_.value(known);
    }
    result = append(head, operands);
    known = result.index();
  }
  storage_accessed_ = function_.size();
  return result;
}

}  // namespace dovetail::ir
