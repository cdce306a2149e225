// What happens to values where control flow meets: the variables that changed on some path, and SPIR-V's own phis.
#pragma once

#include <cstdint>
#include <span>

#include "translator/context.h"

namespace dovetail::translator {

// A block of the IR whose exits are being collected.
struct Join {
  Value region;
  Slots::Scope scope;
  uint32_t exits = 0;
  uint32_t last_exit = kAbsent;
};

class Merger {
 public:
  // Which slots still matter at a join. Those of callers all do, and those of finished callees do not.
  struct Survivors {
    uint32_t first_own;
    uint32_t end_own;
    uint32_t rank;
  };

  explicit Merger(Context& c) : c_(c), exits_(c.arena), changes_(c.arena), columns_(c.arena), table_(c.arena) {}

  // Remembers the state at an exit, and the `results` that it carries besides.
  void note_exit(Join& join, std::span<const Value> results, const Survivors& survivors);
  // Directly after the block's end: leaves the merged state in the slots, and returns the merged results.
  std::span<const Value> merge(const Join& join);

  // The scalars of all of a block's OpPhis in a row: what they take from one predecessor, and what they are now.
  std::span<const Value> phi_operands(const Block& block, Id predecessor);
  std::span<const Value> phi_results(const Block& block);
  void define_phis(const Block& block, std::span<const Value> scalars);

 private:
  struct Exit {
    uint32_t previous;
    uint32_t first_change;
    uint32_t end_change;
    const Value* results;
    uint32_t result_count;
  };
  struct Change {
    uint32_t slot;
    Value value;
  };

  template <class Visit>
  void for_each_phi(const Block& block, Visit&& visit);
  template <class Pick>
  std::span<const Value> gather_phis(const Block& block, Pick&& pick);
  Value merge_slot(uint32_t slot, std::span<Value> incoming);

  Context& c_;
  Vec<Exit> exits_;
  Vec<Change> changes_;
  Vec<uint32_t> columns_;  // For each slot, one past its column of `table_` during a merge.
  Vec<Value> table_;
  uint32_t open_exits_ = 0;
  uint32_t last_predecessor_ = 0;
};

}  // namespace dovetail::translator
