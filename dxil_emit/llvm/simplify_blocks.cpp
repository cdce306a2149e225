// Lowering gives every arm and every landing place a block. Many hold nothing but a jump:
//
//   br %c, A, B                    br %c, Exit, B
//   A: br Exit           becomes
//
// Only empty blocks go, so no operation changes the lanes it runs with. Cost: one sweep each way.
#include "dxil_emit/llvm/body.h"

namespace dovetail::dxil {
namespace {

class Simplifier {
 public:
  Simplifier(ir::Arena& arena, Body& body) : body_(body), blocks_(body.blocks), arrivals_(arena) {
    arrivals_.append(blocks_.size(), {kNoIndex, 0, false});
  }

  void run() {
    // Backward, so that an empty block's own jump is final by the time its predecessors look at it.
    for (uint32_t block = blocks_.size(); block-- > 0;) bypass_empty_successors(block);
    number_blocks();
    link_edges();
  }

 private:
  // The last edge seen to enter a block.
  struct Arrival {
    uint32_t from;
    uint32_t slot;
    bool has_breaking_path;  // Whether any edge so far came from code on its way out of a loop.
  };

  std::span<Edge> edges_of(const BasicBlock& block) {
    return {body_.edges.begin() + block.first_edge, block.edge_count};
  }

  static bool is_empty(const BasicBlock& block) {
    return block.begin == block.end && block.phi_count == 0 && block.terminator == Terminator::Jump && !block.is_header;
  }

  void note_arrival(const Edge& edge) {
    const BasicBlock& from = blocks_[edge.from];
    const bool is_breaking_path =
        from.terminator == Terminator::Jump && from.loop != blocks_[edge.to].loop && !is_empty(from);
    Arrival& arrival = arrivals_[edge.to];
    arrival = {edge.from, edge.slot, arrival.has_breaking_path || is_breaking_path};
  }

  // dxil-spirv moves a breaking path's input of a phi up to its definition, if a second input passes that by. A third,
  // from a branch out of the loop in between, then hides it. A block on that branch prevents this. Blocks on other
  // exits would hinder unrolling, and some make the converter write invalid SPIR-V.
  bool could_hide_breaking_path(const BasicBlock& from, const BasicBlock& empty, uint32_t to) const {
    const BasicBlock& target = blocks_[to];
    const bool branches_out_of_loop = from.terminator != Terminator::Jump && from.loop != target.loop;
    const uint32_t inputs = target.in_count - 1 + empty.in_count;
    return arrivals_[to].has_breaking_path && branches_out_of_loop && !from.is_header && inputs >= 3;
  }

  bool can_bypass(const Edge& edge, const BasicBlock& empty, const Edge& onward) const {
    const BasicBlock& from = blocks_[edge.from];
    const BasicBlock& target = blocks_[onward.to];
    // A loop keeps one way in and one back edge, and neither comes straight out of another loop.
    if (target.is_header)
      return empty.in_count == 1 && from.loop == empty.loop && from.terminator != Terminator::Switch;
    if (target.phi_count == 0) return true;
    if (could_hide_breaking_path(from, empty, onward.to)) return false;
    // A phi has one value for each predecessor, however many edges come from it.
    const Arrival& arrival = arrivals_[onward.to];
    return arrival.from != edge.from || arrival.slot == onward.slot;
  }

  void bypass_empty_successors(uint32_t index) {
    BasicBlock& block = blocks_[index];
    const std::span<Edge> edges = edges_of(block);
    for (const Edge& edge : edges) note_arrival(edge);
    for (Edge& edge : edges) {
      BasicBlock& empty = blocks_[edge.to];
      if (!is_empty(empty)) continue;
      const Edge& onward = body_.edges[empty.first_edge];
      if (!can_bypass(edge, empty, onward)) continue;
      edge.to = onward.to;
      edge.slot = onward.slot;
      note_arrival(edge);
      if (--empty.in_count == 0) {
        empty.terminator = Terminator::Removed;
      } else {
        ++blocks_[edge.to].in_count;
      }
    }
    if (edges.size() > 1 || block.terminator == Terminator::Switch) drop_repeats_of_first_edge(block);
  }

  // A case that goes where the default does says nothing, and neither does a branch with one target.
  void drop_repeats_of_first_edge(BasicBlock& block) {
    const std::span<Edge> edges = edges_of(block);
    block.edge_count = 1;
    for (const Edge& edge : edges.subspan(1)) {
      if (edge.to == edges[0].to) {
        --blocks_[edge.to].in_count;
      } else {
        edges[block.edge_count++] = edge;
      }
    }
    if (block.edge_count > 1) return;
    block.terminator = Terminator::Jump;
    block.branch_hint = Node::Null;
  }

  void number_blocks() {
    BasicBlock* previous = &blocks_[0];
    for (uint32_t index = 1; index < blocks_.size(); ++index) {
      BasicBlock& block = blocks_[index];
      if (block.terminator == Terminator::Removed) continue;
      const bool merges = previous->terminator == Terminator::Jump && edges_of(*previous)[0].to == index &&
                          block.in_count == 1 && block.phi_count == 0;
      if (merges) previous->terminator = Terminator::Merged;
      block.number = previous->number + (merges ? 0 : 1);
      previous = &block;
    }
    body_.block_count = previous->number + 1;
  }

  void link_edges() {
    for (uint32_t index = blocks_.size(); index-- > 0;) {
      const BasicBlock& block = blocks_[index];
      if (block.terminator == Terminator::Removed) continue;
      for (uint32_t edge = block.first_edge; edge < block.first_edge + block.edge_count; ++edge) {
        body_.edges[edge].next_in = std::exchange(blocks_[body_.edges[edge].to].first_in, edge);
      }
    }
  }

  Body& body_;
  Buffer<BasicBlock>& blocks_;
  Buffer<Arrival> arrivals_;
};

}  // namespace

void simplify_blocks(ir::Arena& arena, Body& body) {
  if (body.blocks.size() > 1) Simplifier(arena, body).run();
}

}  // namespace dovetail::dxil
