// Chooses the loops to unroll: those that run at most once, those with an Unroll hint, and those whose counters are all
// that keeps an array in memory. Other unrolling only makes the code larger, and is left to the driver.
//
// A loop qualifies if its one way out is a test, made in every iteration, that folds once its counters are constants.
// The copier then just follows the back edge until the test ends the loop. With a single exit taken, values from
// inside the loop need no new phis after it.
#include <algorithm>
#include <array>
#include <optional>

#include "ir/build/evaluate.h"
#include "ir/transform/plan.h"

namespace dovetail::ir {
namespace {

constexpr uint32_t kMaxTrips = 256;
constexpr uint32_t kMaxSizeForArray = 1024;  // Instructions after unrolling.
constexpr uint32_t kMaxSizeForHint = 8192;
constexpr uint32_t kMaxGrowth = 4;      // Beyond the first kMaxSizeForHint instructions, times the function's size.
constexpr uint32_t kMaxInnerDepth = 3;  // Bounds how many loops scan one instruction.
constexpr uint32_t kMaxTestDepth = 3;
constexpr uint32_t kDeadPerLive = 16;

struct ExitTest {
  Value condition;
  bool leaves_if = true;
  bool comes_first = false;  // Nothing but the test itself is computed before it.
  uint32_t body_size = 0;
};

struct Header {
  uint32_t opener;
  uint32_t body;  // After the params.
};

struct ArrayUse {
  uint32_t first_store = ~0U;
  uint32_t known_until = ~0U;
  bool stays = false;
};

class Unroller {
 public:
  Unroller(const PlanInput& input, bool may_grow, Plan& plan)
      : input_(input),
        function_(input.function),
        may_grow_(may_grow),
        plan_(plan),
        sizes_(function_.size(), input.shader.arena()),
        facts_(function_.size(), input.shader.arena()),
        arrays_(input.shader.arrays.size(), input.shader.arena()) {}

  void run() {
    // Backward, so that inner loops come first.
    Vec<uint32_t> candidates(input_.shader.arena());
    for (uint32_t index = function_.size(); index-- > input_.start;) {
      if (input_.marks[index] == 0 || function_[index].op != Op::Loop) continue;
      measure(index);
      if (sizes_[index] != 0) candidates.push_back(index);
    }
    if (candidates.empty() || !may_grow_) return;
    find_constants();
    find_constants();
    // First as if every loop that can be unrolled were, and then knowing which have no reason to be.
    find_arrays_that_stay([this](uint32_t loop) { return sizes_[loop] == 0; });
    find_wanted_params();
    find_arrays_that_stay([this](uint32_t loop) { return !is_wanted(loop); });
    find_wanted_params();

    uint32_t budget = kMaxSizeForHint + kMaxGrowth * function_.size();
    for (const uint32_t loop : candidates) {
      if (!is_wanted(loop) || sizes_[loop] > budget) continue;
      budget -= sizes_[loop];
      plan_.decisions[loop] |= kUnrolledLoop;
    }
  }

 private:
  enum Fact : uint8_t { kFolds = 1, kWanted = 2 };

  // Records the size of the loop once unrolled, if it can be.
  void measure(uint32_t loop) {
    const Inst& inst = function_[loop];
    if ((inst.flags & kDontUnroll) != 0 || function_[inst.imm - 1].op != Op::Repeat) return;
    const std::optional<ExitTest> test = find_exit_test(loop);
    if (!test) return;
    const uint32_t limit = (inst.flags & kUnroll) != 0 ? kMaxSizeForHint : kMaxSizeForArray;
    Header header{loop, loop + 1};
    while (function_[header.body].op == Op::Param) ++header.body;
    for (uint32_t trip = 0; trip <= (may_grow_ ? kMaxTrips : 1) && trip * test->body_size <= limit; ++trip) {
      const std::optional<uint64_t> result = value_in_trip<kMaxTestDepth>(test->condition, header, trip);
      if (!result) return;
      if ((*result != 0) != test->leaves_if) continue;
      sizes_[loop] = std::max(trip, 1U) * test->body_size;
      if (trip == 0 || (trip == 1 && test->comes_first)) plan_.decisions[loop] |= kUnrolledLoop;
      return;
    }
  }

  std::optional<ExitTest> find_exit_test(uint32_t loop) const {
    // Each iteration must also step over the dead code, so that counts a little.
    ExitTest test{.body_size = (function_[loop].imm - loop) / kDeadPerLive};
    uint32_t depth = 0;
    uint32_t skippable_until = 0;  // A branch so far may skip anything before this.
    uint32_t guard = 0;            // The latest `if` that every iteration reaches.
    uint32_t marker = 0;
    uint32_t computed = 0;
    for (uint32_t index = loop + 1; index < function_[loop].imm; ++index) {
      if (input_.marks[index] == 0) continue;
      const Inst& inst = function_[index];
      test.body_size += std::max(sizes_[index], 1U);
      if (test.body_size > kMaxSizeForHint) return std::nullopt;
      if (!has_any(inst.op, kStructure | kTerminator)) {
        ++computed;
        continue;
      }
      if (inst.op == Op::Loop && ++depth > kMaxInnerDepth) return std::nullopt;
      if (inst.op == Op::End && function_[inst.imm].op == Op::Loop) --depth;
      if (inst.op == Op::If && index > skippable_until) guard = index;
      if (inst.op == Op::If || inst.op == Op::Loop) skippable_until = std::max(skippable_until, inst.imm);
      if (inst.op == Op::Exit || inst.op == Op::Switch) {
        const uint32_t target = outermost_target(function_, inst);
        if (target > loop) {
          skippable_until = std::max(skippable_until, function_[target].imm);
        } else {
          const bool guarded = guard != 0 && (marker == guard || marker == function_[guard].imm);
          if (test.condition || inst.op == Op::Switch || !guarded) return std::nullopt;
          test.condition = function_[guard].operands[0];
          test.leaves_if = marker == guard;
          test.comes_first = computed <= 1;
        }
      }
      marker = index;
    }
    return test.condition ? std::optional(test) : std::nullopt;
  }

  // The constant that each iteration adds to a param, if that starts as a constant.
  std::optional<uint64_t> step_of(uint32_t param) const {
    const Value next = function_[param].operands[1];
    if (!function_[param].operands[0].is_constant() || !next.is_instruction()) return std::nullopt;
    const Inst& update = function_[next];
    if (update.op != Op::IAdd && update.op != Op::ISub) return std::nullopt;
    if (update.operands[0] != function_.value(param) || !update.operands[1].is_constant()) return std::nullopt;
    const uint64_t step = input_.shader.constants.bits(update.operands[1]);
    return update.op == Op::IAdd ? step : 0 - step;
  }

  template <uint32_t kDepth>
  std::optional<uint64_t> value_in_trip(Value value, const Header& loop, uint32_t trip) const {
    if (value.is_constant()) return input_.shader.constants.bits(value);
    if (!value || value.index() < loop.opener || is_float(value.type())) return std::nullopt;
    const Inst& inst = function_[value];
    if (inst.op == Op::Param) {
      const std::optional<uint64_t> step = step_of(value.index());
      if (!step || value.index() >= loop.body) return std::nullopt;
      return (input_.shader.constants.bits(inst.operands[0]) + trip * *step) & all_ones(inst.type);
    }
    if constexpr (kDepth > 0) {
      if (inst.count != 2 || !is_simple_arithmetic(inst.op)) return std::nullopt;
      const std::optional<uint64_t> a = value_in_trip<kDepth - 1>(inst.operands[0], loop, trip);
      const std::optional<uint64_t> b = value_in_trip<kDepth - 1>(inst.operands[1], loop, trip);
      if (a && b) return evaluate(inst.op, inst.type, inst.operands[0].type(), std::array{*a, *b});
    }
    return std::nullopt;
  }

  static bool is_simple_arithmetic(Op op) {
    const Form form = info(op).form;
    return form == Form::Binary || form == Form::Compare || form == Form::Cast || op == Op::Select ||
           (has_any(op, kCommutative) && info(op).overloads == op_table::kInt);
  }

  bool folds(Value value) const { return !value.is_instruction() || (facts_[value.index()] & kFolds) != 0; }

  // Finds the values that unrolling would make constant. A param is assumed to be one until its next value has been
  // seen, and is left out of the next walk if that was wrong. A mistake that remains costs only size.
  void find_constants() {
    uint32_t loop = 0;
    for (uint32_t index = input_.start; index < function_.size(); ++index) {
      if (input_.marks[index] == 0) continue;
      const Inst& inst = function_[index];
      const std::span<const Value> operands = function_.operands(inst);
      bool is_constant = false;
      if (inst.op == Op::Loop) loop = index;
      if (inst.op == Op::Param) {
        const bool was_wrong = (facts_[index] & kFolds) != 0 && !folds(operands[1]);
        is_constant = sizes_[loop] != 0 && folds(operands[0]) && !was_wrong;
      } else if (is_simple_arithmetic(inst.op)) {
        is_constant = std::all_of(operands.begin(), operands.end(), [this](Value value) { return folds(value); });
      }
      facts_[index] = is_constant ? kFolds : 0;
    }
  }

  // An array goes if the builder can forward a store to each load. For that all indices must fold, and neither a loop
  // that is kept nor the end of a branch around a store may come between.
  template <class IsKept>
  void find_arrays_that_stay(IsKept is_kept) {
    Vec<uint32_t> branch_ends(input_.shader.arena());
    uint32_t kept_loop = 0;
    for (uint32_t index = 0; index < function_.size(); ++index) {
      if (input_.marks[index] == 0) continue;
      const Inst& inst = function_[index];
      while (!branch_ends.empty() && branch_ends.back() < index) branch_ends.pop_back();
      if (inst.op == Op::Loop && is_kept(index)) kept_loop = index;
      if (inst.op == Op::If && !folds(inst.operands[0])) {
        const Inst& jump = function_[inst.imm - 1];
        if (jump.op == Op::Exit) branch_ends.push_back(function_[jump.operands[0]].imm);
      }
      if (!is_own_array_access(input_.shader, inst)) continue;
      ArrayUse& use = arrays_[inst.array()];
      use.stays |= !folds(inst.operands[0]);
      if (inst.op == Op::LoadArray) {
        use.stays |= kept_loop > use.first_store || index > use.known_until;
      } else {
        use.first_store = std::min(use.first_store, index);
        if (!branch_ends.empty()) use.known_until = std::min(use.known_until, branch_ends.back());
      }
    }
  }

  // Traces the indices of the arrays that can go back to the params that they come from.
  void find_wanted_params() {
    Vec<Value> worklist(input_.shader.arena());
    for (uint32_t index = input_.start; index < function_.size(); ++index) {
      if (input_.marks[index] == 0) continue;
      const Inst& inst = function_[index];
      facts_[index] &= kFolds;
      if (is_own_array_access(input_.shader, inst) && !arrays_[inst.array()].stays)
        worklist.push_back(inst.operands[0]);
    }
    while (!worklist.empty()) {
      const Value value = worklist.back();
      worklist.pop_back();
      if (!value.is_instruction() || facts_[value.index()] != kFolds) continue;
      facts_[value.index()] |= kWanted;
      const std::span<const Value> operands = function_.operands(function_[value]);
      worklist.append(operands.begin(), operands.end());
    }
  }

  bool is_wanted(uint32_t loop) const {
    bool wanted = (function_[loop].flags & kUnroll) != 0 || plan_.has(loop, kUnrolledLoop);
    for (uint32_t param = loop + 1; function_[param].op == Op::Param; ++param) wanted |= (facts_[param] & kWanted) != 0;
    return wanted && sizes_[loop] != 0;
  }

  const PlanInput& input_;
  const Function& function_;
  bool may_grow_;
  Plan& plan_;
  Vec<uint32_t> sizes_;  // For a loop that can be unrolled.
  Vec<uint8_t> facts_;
  Table<ArrayId, ArrayUse> arrays_;
};

}  // namespace

void plan_unrolling(const PlanInput& input, bool may_grow, Plan& plan) { Unroller(input, may_grow, plan).run(); }

}  // namespace dovetail::ir
