// Chooses the loops to unroll: those with an Unroll hint, and those whose counters are all that keeps an array in
// memory. Other unrolling only makes the code larger, and is left to the driver.
//
// A loop qualifies if its one way out is a test, made in every iteration, that folds once its counters are constants.
// The copier then just follows the back edge until the test ends the loop. With a single exit taken, values from
// inside the loop need no new phis after it.
#include <algorithm>
#include <array>
#include <optional>

#include "ir/evaluate.h"
#include "ir/passes/plan.h"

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
  uint32_t body_size = 0;
};

struct Header {
  uint32_t opener;
  uint32_t body;  // After the params.
};

class Unroller {
 public:
  Unroller(const PlanInput& input, Plan& plan)
      : input_(input),
        function_(input.function),
        plan_(plan),
        sizes_(function_.size(), input.shader.arena()),
        facts_(function_.size(), input.shader.arena()),
        stays_in_memory_(input.shader.arrays.size(), input.shader.arena()),
        budget_(kMaxSizeForHint + kMaxGrowth * function_.size()) {}

  void run() {
    // Backward, so that inner loops come first.
    for (uint32_t index = function_.size(); index-- > input_.start;) {
      if (input_.marks[index] != 0 && function_[index].op == Op::Loop) measure(index);
    }
    find_foldable_indices();
    choose();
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
    for (uint32_t trip = 0; trip <= kMaxTrips && trip * test->body_size <= limit; ++trip) {
      const std::optional<uint64_t> result = value_in_trip<kMaxTestDepth>(test->condition, header, trip);
      if (!result) return;
      if ((*result != 0) != test->leaves_if) continue;
      sizes_[loop] = std::max(trip, 1U) * test->body_size;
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
    for (uint32_t index = loop + 1; index < function_[loop].imm; ++index) {
      if (input_.marks[index] == 0) continue;
      const Inst& inst = function_[index];
      test.body_size += std::max(sizes_[index], 1U);
      if (test.body_size > kMaxSizeForHint) return std::nullopt;
      if (!has_any(inst.op, kStructure | kTerminator)) continue;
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
      if (inst.count != 2 || !is_arithmetic(inst.op)) return std::nullopt;
      const std::optional<uint64_t> a = value_in_trip<kDepth - 1>(inst.operands[0], loop, trip);
      const std::optional<uint64_t> b = value_in_trip<kDepth - 1>(inst.operands[1], loop, trip);
      if (a && b) return evaluate(inst.op, inst.type, inst.operands[0].type(), std::array{*a, *b});
    }
    return std::nullopt;
  }

  static bool is_arithmetic(Op op) {
    const Form form = info(op).form;
    return form == Form::Binary || form == Form::Compare || form == Form::Cast || op == Op::Select ||
           (op >= Op::SMax && op <= Op::UMin);
  }

  bool folds(Value value) const { return !value.is_instruction() || (facts_[value.index()] & kFolds) != 0; }

  // Finds the values that unrolling could make constant, and the arrays that have other indices than those.
  void find_foldable_indices() {
    uint32_t loop = 0;
    for (uint32_t index = 0; index < function_.size(); ++index) {
      if (input_.marks[index] == 0) continue;
      const Inst& inst = function_[index];
      const std::span<const Value> operands = function_.operands(inst);
      if (inst.op == Op::Loop) loop = index;
      if (is_own_array_access(input_.shader, inst)) {
        if (!folds(operands[0])) stays_in_memory_[inst.imm] = 1;
      } else if (inst.op == Op::Param) {
        if (sizes_[loop] != 0 && step_of(index)) facts_[index] = kFolds;
      } else if (is_arithmetic(inst.op)) {
        if (std::all_of(operands.begin(), operands.end(), [this](Value v) { return folds(v); })) facts_[index] = kFolds;
      }
    }
  }

  // Traces the indices of the arrays that can go back to their counters.
  void choose() {
    bool counter_wanted = false;
    for (uint32_t index = function_.size(); index-- > input_.start;) {
      if (input_.marks[index] == 0) continue;
      const Inst& inst = function_[index];
      if (is_own_array_access(input_.shader, inst)) {
        if (stays_in_memory_[inst.imm] == 0) want(inst.operands[0]);
      } else if (inst.op == Op::Loop) {
        const bool wanted = std::exchange(counter_wanted, false) || (inst.flags & kUnroll) != 0;
        if (!wanted || sizes_[index] == 0 || sizes_[index] > budget_) continue;
        budget_ -= sizes_[index];
        plan_.decisions[index] |= kUnrolledLoop;
      } else if ((facts_[index] & kWanted) != 0) {
        counter_wanted |= inst.op == Op::Param;
        for (const Value operand : function_.operands(inst)) want(operand);
      }
    }
  }

  void want(Value value) {
    if (value.is_instruction()) facts_[value.index()] |= kWanted;
  }

  const PlanInput& input_;
  const Function& function_;
  Plan& plan_;
  Vec<uint32_t> sizes_;  // For a loop that can be unrolled.
  Vec<uint8_t> facts_;
  Vec<uint8_t> stays_in_memory_;
  uint32_t budget_;
};

}  // namespace

void plan_unrolling(const PlanInput& input, Plan& plan) { Unroller(input, plan).run(); }

}  // namespace dovetail::ir
