// SSA construction for structured code, after Brandis and Moessenboeck, "Single-pass generation of static
// single-assignment form for structured languages" (1994).
//
// Each scalar of a variable has a slot that holds its current value. A scope logs the first overwrite of each slot, so
// leaving it restores the state at its start, and the log says which slots a jump out of it must carry.
#pragma once

#include <cstdint>
#include <span>

#include "translator/scan/module.h"

namespace dovetail::translator {

class Slots {
 public:
  struct Slot {
    Value value;  // No value while nothing has been stored.
    uint32_t logged_in;
    uint32_t born;  // As in VariableUse.
    uint32_t last;
    ir::Type type;
    bool is_stored = false;  // A loop gives a value to all of a variable, even to the parts that nothing stores.
  };
  struct Overwrite {
    uint32_t slot;
    Value value;
    uint32_t logged_in;
  };
  struct Scope {
    uint32_t log_size = 0;
    uint32_t outer = 0;
  };

  explicit Slots(ir::Arena& arena) : slots_(arena), log_(arena) { slots_.reserve(96); }

  uint32_t size() const { return size32(slots_); }
  const Slot& operator[](uint32_t slot) const { return slots_[slot]; }

  // A variable that lives within one block and that no callee sees never crosses a jump, so it is never logged.
  void add(ir::Type type, const VariableUse& use) {
    const bool is_transient = use.function != kAbsent && use.born == use.last && !use.is_passed;
    slots_.push_back({Value(), is_transient ? kNeverLogged : scope_, use.born, use.last, type});
  }

  void write(uint32_t index, Value value) {
    Slot& slot = slots_[index];
    if (slot.logged_in < scope_) {
      log_.push_back({index, slot.value, slot.logged_in});
      slot.logged_in = scope_;
    }
    slot.value = value;
  }

  void store(uint32_t index, Value value) {
    write(index, value);
    slots_[index].is_stored = true;
  }

  Scope open_scope() { return {size32(log_), std::exchange(scope_, scope_ + 1)}; }
  std::span<const Overwrite> changes_since(Scope scope) const { return std::span(log_).subspan(scope.log_size); }

  void undo_scope(Scope scope) {
    for (; log_.size() > scope.log_size; log_.pop_back()) {
      slots_[log_.back().slot].value = log_.back().value;
      slots_[log_.back().slot].logged_in = log_.back().logged_in;
    }
    scope_ = scope.outer;
  }

 private:
  static constexpr uint32_t kNeverLogged = ~0U;

  Vec<Slot> slots_;
  Vec<Overwrite> log_;
  uint32_t scope_ = 0;  // The depth of the innermost scope.
};

}  // namespace dovetail::translator
