// Chooses the branches that become selects and conditional discards.
//
//   %0 = block                      %y = fmul %x, 2.0
//     if %c                         %r = select %c, %y, %x
//       %y = fmul %x, 2.0
//       exit %0              ->
//     end
//     exit %0
//   end
//   %r = phi %y, %x
//
// The unit is a block that no jump leaves, whatever branches and switches it holds. Running totals are compared at
// its two ends, so the cost is linear at any depth.
#include <algorithm>

#include "ir/transform/plan.h"

namespace dovetail::ir {
namespace {

struct Totals {
  uint32_t operations = 0;
  uint32_t on_request = 0;
  uint32_t never = 0;
  uint32_t discards = 0;
};

struct Region {
  uint32_t opener;
  uint32_t outermost_target;
  uint32_t discards_before;
  uint32_t fork = 0;  // Its first marker or jump. What comes before that is not speculated.
  Totals at_fork;
  uint32_t first_arm = 0;  // Operations in the `if` at the fork.
};

class FlatteningPlanner {
 public:
  FlatteningPlanner(const PlanInput& input, uint32_t limit, Plan& plan)
      : input_(input), function_(input.function), limit_(limit), plan_(plan), regions_(input.shader.arena()) {}

  void run() {
    for (uint32_t index = input_.start; index < function_.size(); ++index) {
      if (input_.marks[index] == 0) continue;
      const Inst& inst = function_[index];
      if (inst.op == Op::Phi) {
        totals_.operations += size32(function_.operands(inst)) - 1;
      } else if (has_any(inst.op, kStructure | kTerminator)) {
        index = follow_structure(index, inst);
      } else if (!regions_.empty()) {
        count(inst);
      }
    }
  }

 private:
  void count(const Inst& inst) {
    if (inst.op == Op::Discard) {
      ++totals_.discards;
      return;
    }
    const Speculation speculation = speculation_of(input_, inst);
    totals_.never += speculation == Speculation::Never ? 1 : 0;
    totals_.on_request += speculation == Speculation::OnRequest ? 1 : 0;
    totals_.operations += inst.op == Op::Extract || inst.op == Op::Bitcast || inst.op == Op::Handle ? 0 : 1;
  }

  // Returns the last instruction that it has dealt with.
  uint32_t follow_structure(uint32_t index, const Inst& inst) {
    if (inst.op == Op::If && is_flat_kill(index)) {
      plan_.decisions[index] |= kFlatKill;
      ++totals_.discards;
      return inst.imm;
    }
    if (!regions_.empty() && regions_.back().fork == 0) {
      regions_.back().fork = index;
      regions_.back().at_fork = totals_;
    }
    if (inst.op == Op::Loop || inst.op == Op::Return) ++totals_.never;
    if (inst.op == Op::Switch) totals_.operations += size32(function_.operands(inst)) / 2 - 1;
    if (is_opener(inst.op)) {
      regions_.push_back({.opener = index, .outermost_target = index, .discards_before = totals_.discards});
    } else if (inst.op == Op::End) {
      close();
    } else if (inst.op == Op::Exit || inst.op == Op::Switch) {
      regions_.back().outermost_target = std::min(regions_.back().outermost_target, outermost_target(function_, inst));
    }
    return index;
  }

  void close() {
    const Region region = regions_.back();
    regions_.pop_back();
    const Inst& opener = function_[region.opener];
    if ((opener.flags & kDontFlatten) != 0) ++totals_.never;
    if (opener.op == Op::Block && region.outermost_target == region.opener) decide(region);
    if (regions_.empty()) return;
    Region& parent = regions_.back();
    parent.outermost_target = std::min(parent.outermost_target, region.outermost_target);
    if (opener.op == Op::If && parent.fork == region.opener) {
      parent.first_arm = totals_.operations - parent.at_fork.operations;
    }
  }

  void decide(const Region& block) {
    uint8_t& decisions = plan_.decisions[block.opener];
    decisions |= kClosedBlock;
    if (totals_.discards != block.discards_before) decisions |= kHasDiscard;
    if (totals_.never != block.at_fork.never) return;
    const uint32_t second_arm = totals_.operations - block.at_fork.operations - block.first_arm;
    const bool requested = limit_ == CopyOptions::kFlattenAll || (function_[block.opener].flags & kFlatten) != 0;
    const bool cheap =
        totals_.on_request == block.at_fork.on_request && std::max(block.first_arm, second_arm) <= limit_;
    if (requested || cheap) decisions |= kFlatBlock;
  }

  bool is_flat_kill(uint32_t index) {
    const uint32_t end = function_[index].imm;
    const Inst& last = function_[end - 1];
    if (last.op != Op::Return || last.count != 0 || function_[end - 2].op != Op::Discard) return false;
    const Value condition = function_[end - 2].operands[0];
    if (!condition.is_constant() || input_.shader.constants.bits(condition) == 0) return false;
    for (uint32_t inside = index + 1; inside < end - 2; ++inside) {
      if (input_.marks[inside] != 0) return false;
    }
    if (!regions_.empty() && regions_.back().fork == 0 &&
        (function_[regions_.back().opener].flags & kDontFlatten) != 0) {
      return false;
    }
    if (safe_for_helpers_ == 0) safe_for_helpers_ = find_safe_tail();
    return end >= safe_for_helpers_;
  }

  // Without its return, a killed invocation runs on as a helper, with values that the source never meant to get this
  // far. From the position returned, that cannot hang, fault or disturb a wave.
  uint32_t find_safe_tail() const {
    for (uint32_t index = function_.size(); index-- > input_.start;) {
      const Inst& inst = function_[index];
      if (input_.marks[index] == 0 || inst.op == Op::StoreOutput || inst.op == Op::Discard) continue;
      const bool hazard = has_any(inst.op, kStructure | kTerminator)
                              ? inst.op == Op::Repeat
                              : speculation_of(input_, inst) == Speculation::Never;
      if (hazard) return index + 1;
    }
    return input_.start + 1;
  }

  const PlanInput& input_;
  const Function& function_;
  uint32_t limit_;
  Plan& plan_;
  Vec<Region> regions_;
  Totals totals_;
  uint32_t safe_for_helpers_ = 0;
};

}  // namespace

void plan_flattening(const PlanInput& input, uint32_t limit, Plan& plan) {
  FlatteningPlanner(input, limit, plan).run();
}

}  // namespace dovetail::ir
