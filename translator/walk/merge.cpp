#include "translator/walk/merge.h"

#include <algorithm>

namespace dovetail::translator {

void Merger::note_exit(Join& join, std::span<const Value> results, const Survivors& survivors) {
  const uint32_t first = size32(changes_);
  const auto changed = c_.slots.changes_since(join.scope);
  for (const Slots::Overwrite& overwrite : changed) {
    const Slots::Slot& slot = c_.slots[overwrite.slot];
    const bool survives =
        overwrite.slot < survivors.first_own ||
        (overwrite.slot < survivors.end_own && slot.born < survivors.rank && survivors.rank <= slot.last);
    if (survives) changes_.push_back({overwrite.slot, slot.value});
  }
  c_.spend(size32(changed) / 32 + size32(changes_) - first);
  for (const Value result : results) c_.b().check_visible(result);
  for (const Change& change : std::span(changes_).subspan(first)) c_.b().check_visible(change.value);
  exits_.push_back({join.last_exit, first, size32(changes_), results.data(), size32(results)});
  join.last_exit = size32(exits_) - 1;
  ++join.exits;
  ++open_exits_;
}

// Where a variable is not initialised, any value will do, so take one that saves the phi.
Value Merger::merge_slot(uint32_t slot, std::span<Value> incoming) {
  const auto defined = std::ranges::find_if(incoming, [](Value value) { return static_cast<bool>(value); });
  if (defined == incoming.end()) return {};
  std::ranges::replace(incoming, Value(),
                       c_.b().is_visible(*defined) ? Value(*defined) : c_.b().zero(c_.slots[slot].type));
  return c_.b().phi(incoming);
}

std::span<const Value> Merger::merge(const Join& join) {
  c_.slots.undo_scope(join.scope);
  if (join.exits == 0) return {};

  // The table has a column for each result and each slot that changed on some path, and a row for each exit.
  const uint32_t rows = join.exits;
  const std::span<Value> results = c_.new_scalars(exits_[join.last_exit].result_count);
  table_.assign(results.size() * rows, Value());
  columns_.resize(c_.slots.size());
  uint32_t row = rows;
  for (uint32_t at = join.last_exit; at != kAbsent; at = exits_[at].previous) {
    const Exit& exit = exits_[at];
    --row;
    for (size_t i = 0; i < results.size(); ++i) table_[i * rows + row] = exit.results[i];
    for (uint32_t i = exit.first_change; i < exit.end_change; ++i) {
      const auto [slot, value] = changes_[i];
      if (columns_[slot] == 0) {
        c_.spend(rows);
        c_.b().check_visible(c_.slots[slot].value);
        table_.resize(table_.size() + rows, c_.slots[slot].value);
        columns_[slot] = size32(table_) / rows;
      }
      table_[(columns_[slot] - 1) * rows + row] = value;
    }
  }

  const auto column = [&](size_t index) { return std::span(table_).subspan(index * rows, rows); };
  for (size_t i = 0; i < results.size(); ++i) results[i] = c_.b().phi(column(i));
  for (uint32_t at = join.last_exit; at != kAbsent; at = exits_[at].previous) {
    for (uint32_t i = exits_[at].first_change; i < exits_[at].end_change; ++i) {
      const uint32_t slot = changes_[i].slot;
      if (columns_[slot] != 0) c_.slots.write(slot, merge_slot(slot, column(std::exchange(columns_[slot], 0) - 1)));
    }
  }
  open_exits_ -= rows;
  if (open_exits_ == 0) {
    exits_.clear();
    changes_.clear();
  }
  return results;
}

template <class Visit>
void Merger::for_each_phi(const Block& block, Visit&& visit) {
  const Module& module = c_.module();
  for (Instruction inst = module.at(block.first_word);; inst = module.at(inst.next_word())) {
    const spv::Op op = inst.opcode();
    if (op == spv::Op::OpPhi) {
      c_.spend(1);
      visit(inst, c_.type(inst.result_type()));
    } else if (op != spv::Op::OpLine && op != spv::Op::OpNoLine &&
               (op != spv::Op::OpExtInst ||
                module.info(inst[op_ext_inst::kSet], inst.word()).kind != IdKind::IgnoredSet)) {
      return;
    }
  }
}

template <class Pick>
std::span<const Value> Merger::gather_phis(const Block& block, Pick&& pick) {
  uint64_t count = 0;
  for_each_phi(block, [&](const Instruction&, const Type& type) { count += type.scalars; });
  if (count == 0) return {};
  if (count > ir::limits::kAggregateScalars) c_.fail_too_large();
  const std::span<Value> scalars = c_.new_scalars(static_cast<uint32_t>(count));
  auto next = scalars.begin();
  for_each_phi(block, [&](const Instruction& phi, const Type& type) {
    next = std::ranges::copy(c_.operand(pick(phi), type.scalars).span(), next).out;
  });
  return scalars;
}

std::span<const Value> Merger::phi_operands(const Block& block, Id predecessor) {
  return gather_phis(block, [&](const Instruction& phi) {
    // Predecessors mostly come in the order of the walk, so starting at the last one keeps wide switches linear.
    const uint32_t pairs = size32(phi.from(op_phi::kValue)) / 2;
    for (uint32_t tried = 0; tried < pairs; ++tried) {
      const uint32_t distance = tried % 2 == 0 ? tried / 2 : pairs - (tried + 1) / 2;
      const uint32_t pair = (last_predecessor_ + distance) % pairs;
      if (phi[op_phi::kParent + 2 * pair] != predecessor) continue;
      c_.spend(tried / 32);
      if (pairs > 4) last_predecessor_ = pair;
      return phi[op_phi::kValue + 2 * pair];
    }
    fail(Invalid, phi.word(), "OpPhi has no value for the predecessor %%%u", predecessor);
  });
}

std::span<const Value> Merger::phi_results(const Block& block) {
  return gather_phis(block, [](const Instruction& phi) { return phi.result(); });
}

void Merger::define_phis(const Block& block, std::span<const Value> scalars) {
  for_each_phi(block, [&](const Instruction& phi, const Type& type) {
    c_.define(phi.result(), type, scalars.data());
    scalars = scalars.subspan(type.scalars);
  });
}

}  // namespace dovetail::translator
