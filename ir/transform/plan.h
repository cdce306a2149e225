// What the copier is to do besides copying. Each optimisation decides ahead of the copy, in a linear walk of its own,
// and leaves its decisions here. Straight code needs no plan.
#pragma once

#include <cstdint>
#include <span>

#include "ir/analysis/liveness.h"
#include "ir/effects.h"
#include "ir/shader.h"

namespace dovetail::ir {

// The defaults change nothing but what is dead or constant.
struct CopyOptions {
  static constexpr uint32_t kFlattenAll = ~0U;
  static constexpr uint32_t kDefaultFlattenLimit = 4;

  bool flatten = false;
  uint32_t flatten_limit = kDefaultFlattenLimit;  // The most operations in an arm that becomes unconditional.
  bool unroll = false;
  bool hold = false;  // Right only if the same copy takes no loop or branch away.

  static constexpr CopyOptions optimised(uint32_t flatten_limit = kDefaultFlattenLimit) {
    return {.flatten = true, .flatten_limit = flatten_limit, .unroll = true};
  }
};

enum Decision : uint8_t {
  kClosedBlock = 1 << 0,  // No jump leaves it.
  kFlatBlock = 1 << 1,    // It is closed, and all branches inside become selects.
  kHasDiscard = 1 << 2,   // On a closed block.
  kFlatKill = 1 << 3,     // An `if` around a discard and a return, which becomes a conditional discard.
  kUnrolledLoop = 1 << 4,
  kLatchedLoop = 1 << 5,   // The target of the next two.
  kHoldBefore = 1 << 6,    // Before this marker or jump, pretend that the innermost loop may repeat.
  kHoldInHeader = 1 << 7,  // At the top of this loop, pretend that the loop around it may repeat.
};

struct Plan {
  std::span<uint8_t> decisions;  // For each instruction.

  bool has(uint32_t index, Decision decision) const { return !decisions.empty() && (decisions[index] & decision) != 0; }
};

// What each planner reads. No live opener comes before `start`.
struct PlanInput {
  const Shader& shader;
  const Function& function;
  const Marks& marks;
  uint32_t start;

  Effects effects(const Inst& inst) const { return effects_of(shader, function, inst); }
};

Plan make_plan(const PlanInput& input, const CopyOptions& options);
// Whether the plan would flatten, unroll or hold anything.
bool would_restructure(const PlanInput& input, const CopyOptions& options);

void plan_flattening(const PlanInput& input, uint32_t limit, Plan& plan);
void plan_unrolling(const PlanInput& input, bool may_grow, Plan& plan);
void plan_convergence(const PlanInput& input, Plan& plan);

// Whether an instruction may run where the source would not have run it.
enum class Speculation : uint8_t {
  Safe,
  OnRequest,  // It touches a texture, which is dear, or a descriptor, which a partly bound set may lack.
  Never,
};
Speculation speculation_of(const PlanInput& input, const Inst& inst);

// Whether it loads or stores an array that no other invocation sees.
inline bool is_own_array_access(const Shader& shader, const Inst& inst) {
  return info(inst.op).immediate == Immediate::Array && is_own(shader.arrays[inst.array()]);
}

}  // namespace dovetail::ir
