// Copies a function forward through a builder, and optimises on the way. The client drives it, and so can lower
// instructions in the same copy:
//
//   Copier copier(shader, source, marks, builder, options);
//   while (const Inst* inst = copier.next()) {
//     if (inst->op == Op::LoadInput) copier.bind(copier.index(), builder.f32(1));
//     else copier.copy();
//   }
//
// The copier itself handles every marker, jump, phi and param. It skips dead code, follows constant branches, and
// drops needless phis, params and loops, and carries out a Plan. Cost: linear in the output.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "ir/analysis/liveness.h"
#include "ir/build/builder.h"
#include "ir/transform/plan.h"

namespace dovetail::ir {

class Copier {
 public:
  // `source` and `marks` must outlive the copier, and the builder must write to another function. Constants, ports,
  // resources and arrays keep their numbers, so the builder's shader must be the source's or start as a copy of it.
  Copier(const Function& source, const Marks& marks, Builder& builder, const CopyOptions& options = {});

  // The next live instruction that is a return or has no part in the control flow; null when the copy is complete.
  // The builder's word and precision are set to the instruction's. The client then calls `copy`, or emits something
  // in its place and `bind`s the result, or does nothing to drop an instruction that has no result. It may open
  // regions if it closes them again. In place of a return it must emit a terminator.
  //
  // Unrolling yields an instruction more than once. Flattening yields one that is safe to speculate
  // outside the branches around it, so what replaces it must be safe there too.
  const Inst* next();
  // The same, but short arithmetic and extracts, which are most of the code, are copied without asking.
  const Inst* next_besides_arithmetic();
  uint32_t index() const { return index_; }
  // The operands of that instruction, mapped. The client may change them before `copy`.
  std::span<Value> operands() { return {operands_.data(), operand_count_}; }

  // Emits the instruction with `operands()`, and binds and returns the result.
  Value copy() { return copy_as(source_[index_]); }
  // The same, with the op, type, flags and `imm` of `head`.
  Value copy_as(const Inst& head);

  void bind(uint32_t index, Value value) { map_[index] = value; }
  // What a value of the source has become. Constants and absent operands map to themselves.
  Value operator[](Value value) const { return value.is_instruction() ? map_[value.index()] : value; }

 private:
  static constexpr uint32_t kNone = ~0U;

  // What becomes of a region.
  enum class Treatment : uint8_t {
    Kept,
    Dissolved,  // Its body runs once, in line.
    Flattened,
    Unrolled,
    Latched,  // A loop whose body is wrapped in a block, so that more than one path can go round.
  };

  // While branches are flattened, what stands in for them.
  struct Predicates {
    Value path;               // Holds if execution gets here from the start of `root`. Absent unless flattening.
    Value outside;            // Holds if it gets to the start of `root`.
    uint32_t root = 0;        // The opener of the innermost block that no jump leaves.
    uint32_t side_exits = 0;  // How many jumps so far went to other blocks than `root`.
  };

  // A region of the source that is open.
  struct Frame {
    uint32_t opener;
    Treatment treatment;
    Value copy;                   // The new region, or the latch; for a flattened `if`, its condition.
    uint32_t last_edge = kNone;   // Into `edges_`.
    uint32_t outer_loop = kNone;  // For a loop, into `frames_`.
    Predicates outer;
  };

  // A jump that has been copied, with a value in `carried_` for each live phi of its target.
  struct Edge {
    uint32_t previous;
    uint32_t first_value;
    Value predicate;
  };

  // copier.cpp
  template <bool kCopiesArithmetic>
  const Inst* advance();
  const Inst* present(uint32_t index);
  const Inst* follow_structure(uint32_t index);
  Frame& push_frame(uint32_t opener, Treatment treatment, Value copy = {});
  Frame& frame_of(Value region) { return *std::ranges::lower_bound(frames_, region.index(), {}, &Frame::opener); }
  void open_block(uint32_t index);
  const Inst* open_if(uint32_t index);
  void add_edge(Frame& target, uint32_t exit_number);
  void take_exit(Value block, uint32_t exit_number);
  void take_switch(const Inst& inst);
  void leave_path();
  void close_region();
  bool close_block(const Frame& frame);
  Value merge(const Frame& frame, uint32_t position);

  // copier_loops.cpp
  void open_loop(uint32_t index);
  bool is_carried(const Frame& loop, uint32_t param) const;
  void collect_params(const Frame& loop, bool next);
  void take_repeat();
  void add_latch_edge(Frame& loop, bool next);
  void hold_in_loop(uint32_t loop);
  void close_loop(const Frame& frame);

  // copier_flattening.cpp
  bool is_flattening() const { return static_cast<bool>(predicates_.path); }
  void open_flat_block(uint32_t index);
  void open_flat_if(uint32_t index, Value condition);
  void take_flat_switch(std::span<const Value> operands);
  void close_flat_if(const Frame& frame);
  void close_flat_block(const Frame& frame);
  Value select_by_edge(const Frame& frame, uint32_t position);
  Value guard_discard(Value condition);

  const Function& source_;
  const Marks& marks_;
  Builder& builder_;
  CopyOptions options_;
  Plan plan_;
  Vec<Value> map_;
  Vec<Value> operands_;
  Vec<Value> scratch_;
  Vec<Frame> frames_;
  Vec<Edge> edges_;
  Vec<Value> carried_;
  Predicates predicates_;
  uint32_t operand_count_ = 0;
  uint32_t index_ = 0;
  uint32_t cursor_ = 0;
  uint32_t loop_ = kNone;  // The innermost loop in `frames_`.
};

// Copies all that is live in `source`, with no lowering.
void copy_function(const Function& source, const Marks& marks, Builder& builder, const CopyOptions& options = {});

}  // namespace dovetail::ir
