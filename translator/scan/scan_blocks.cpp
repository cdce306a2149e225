// Puts a function's blocks in structured order, whatever order the module has them in.
//
// That is reverse postorder, with a header's merge and continue blocks as its first successors. All edges but back
// edges then go forward and each construct is a range, so "inside this loop" and "dominated by this block" are both
// comparisons of ranks.
#include <algorithm>

#include "ir/limits.h"
#include "translator/scan/module.h"

namespace dovetail::translator {
namespace {

template <class Visit>
void for_each_target(const Module& module, const Block& block, Visit&& visit) {
  const Instruction inst = module.at(block.terminator_word);
  switch (inst.opcode()) {
    case spv::Op::OpBranch: visit(inst[op_branch::kTarget]); break;
    case spv::Op::OpBranchConditional:
      visit(inst[op_branch_conditional::kIfTrue]);
      visit(inst[op_branch_conditional::kIfFalse]);
      break;
    case spv::Op::OpSwitch: {
      const uint32_t step = module.literal_words(inst) + 1;
      for (uint32_t i = op_switch::kCases; i < inst.size(); i += step) visit(inst[i + step - 1]);
      visit(inst[op_switch::kDefault]);
      break;
    }
    default: break;
  }
}

void rank_blocks(Module& module, const FunctionInfo& function, Vec<RankedBlock>& order) {
  constexpr uint32_t kFinished = 1U << 31;
  Vec<uint32_t> stack({function.first_block}, order.arena());
  while (!stack.empty()) {
    const uint32_t top = stack.back();
    stack.pop_back();
    if ((top & kFinished) != 0) {
      order.push_back({top & ~kFinished});
      continue;
    }
    Block& block = module.blocks[top];
    if (block.rank != kAbsent) continue;
    block.rank = 0;
    stack.push_back(top | kFinished);
    const auto push = [&](Id label) { stack.push_back(module.block_of(label, function, block.terminator_word)); };
    for_each_target(module, block, push);
    if (block.is_loop_header) push(module.at(block.merge_word)[op_loop_merge::kContinue]);
    if (block.merge_word != 0) push(module.at(block.merge_word)[op_merge::kMerge]);
  }
  std::reverse(order.begin() + 1, order.end());
  for (uint32_t rank = 1; rank < order.size(); ++rank) module.blocks[order[rank].block].rank = rank;
}

uint32_t rank_of(const Module& module, Id label) { return module.blocks[module.ids[label].index].rank; }

// A block dominates all that follows it, up to the first block that an edge from before it reaches.
void find_dominated_ranges(const Module& module, Vec<RankedBlock>& order) {
  const uint32_t end = size32(order);
  for (uint32_t rank = end - 1; rank > 0; --rank) {
    for_each_target(module, module.blocks[order[rank].block], [&](Id label) {
      const uint32_t target = rank_of(module, label);
      order[target].first_predecessor = rank;
      order[target].forward_edges += target > rank ? 1 : 0;
    });
  }
  for (uint32_t rank = end - 1; rank > 0; --rank) {
    uint32_t next = rank + 1;
    while (next < end && order[next].first_predecessor >= rank) next = order[next].dominates_before;
    order[rank].dominates_before = next;
  }
}

// A selection's header dominates, in this order, up to two arms, a block where they meet, and the merge.
void find_early_joins(Module& module, const Vec<RankedBlock>& order) {
  for (uint32_t rank = 1; rank < order.size(); ++rank) {
    Block& header = module.blocks[order[rank].block];
    if (header.merge_word == 0 || header.is_loop_header ||
        module.at(header.terminator_word).opcode() != spv::Op::OpBranchConditional) {
      continue;
    }
    const uint32_t end =
        std::min(rank_of(module, module.at(header.merge_word)[op_merge::kMerge]), order[rank].dominates_before);
    for (uint32_t next = rank + 1; next < end; next = order[next].dominates_before) {
      if (order[next].forward_edges > 1) header.early_join = module.blocks[order[next].block].label;
    }
  }
}

void find_loops(const Module& module, Vec<RankedBlock>& order) {
  uint32_t loop = 0;
  for (uint32_t rank = 1; rank < order.size(); ++rank) {
    while (loop != 0 && rank >= order[loop].loop_end) loop = order[loop].outer_loop;
    const Block& block = module.blocks[order[rank].block];
    if (block.is_loop_header) {
      order[rank].loop_depth = order[loop].loop_depth + 1;
      if (order[rank].loop_depth > ir::limits::kNesting) {
        fail(OverLimit, block.merge_word, "loops nest deeper than the limit of %u", ir::limits::kNesting);
      }
      order[rank].outer_loop = std::exchange(loop, rank);
      order[rank].loop_end = rank_of(module, module.at(block.merge_word)[op_loop_merge::kMerge]);
      if (order[rank].loop_end <= rank) fail(Invalid, block.merge_word, "a loop does not dominate its merge block");
    }
    order[rank].loop = loop;
  }
}

}  // namespace

void order_blocks(Module& module, const FunctionInfo& function, Vec<RankedBlock>& order) {
  order.reserve(function.blocks + 1);
  order.resize(1);
  rank_blocks(module, function, order);
  find_dominated_ranges(module, order);
  find_early_joins(module, order);
  find_loops(module, order);
}

}  // namespace dovetail::translator
