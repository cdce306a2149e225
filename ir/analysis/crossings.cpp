#include "ir/analysis/crossings.h"

#include <algorithm>

namespace dovetail::ir {
namespace {

// Disjoint ranges of instructions, in order. A new one swallows those that start inside it.
class Ranges {
 public:
  struct Range {
    uint32_t begin;
    uint32_t end;
  };

  explicit Ranges(Arena& arena) : ranges_(arena) {}

  void add(uint32_t begin, uint32_t end) {
    while (!ranges_.empty() && ranges_.back().end >= begin) {
      begin = std::min(begin, ranges_.back().begin);
      ranges_.pop_back();
    }
    ranges_.push_back({begin, end});
  }

  // The instruction alone, if no range holds it.
  Range around(uint32_t index) const {
    const auto found = std::ranges::lower_bound(ranges_, index, {}, &Range::end);
    return found != ranges_.end() && found->begin <= index ? *found : Range{index, index};
  }

 private:
  Vec<Range> ranges_;
};

class CrossingFinder {
 public:
  CrossingFinder(Arena& arena, const Function& function, const Marks& marks)
      : function_(function),
        marks_(marks),
        found_{.joins = Vec<CrossedJoin>(arena), .switches_without_join = Vec<uint32_t>(arena)},
        open_(arena),
        farthest_(arena),
        switches_(arena),
        closed_(arena),
        gathered_(arena) {}

  Crossings run() && {
    for (uint32_t index = 0; index < function_.size(); ++index) {
      if (has_any(function_[index].op, kStructure | kTerminator) && marks_[index] != 0) visit(index, function_[index]);
    }
    found_.is_plain = found_.is_plain && found_.joins.empty() && found_.switches_without_join.empty() && returns_ <= 1;
    std::ranges::sort(found_.joins, {}, &CrossedJoin::opener);
    std::ranges::sort(found_.switches_without_join);
    return std::move(found_);
  }

 private:
  static constexpr uint32_t kNone = ~0U;
  // A region's depth counts from 1, and a return goes to depth 0.
  static constexpr uint32_t kFunction = 0;
  // Each case that another falls into passes on the jumps to all later ones, so the work grows with this product.
  // Vulkan does not promise that lanes meet there, so past it such a case is left as it is.
  static constexpr uint64_t kMostCasesTimesFallThroughs = 1U << 15;

  // A block or a loop.
  struct Region {
    uint32_t opener;
    uint32_t outer_loop;  // Its depth.
    uint32_t first_exit = kNone;
    uint32_t last_exit = 0;
    uint32_t fork = 0;
    uint32_t leaves_to = kNone;  // For a loop, the least depth that a jump out of it goes to.
    uint32_t last_break = 0;
    uint32_t cases = 0;  // Of a switch that names this block and one around it.
  };
  struct Jump {
    uint32_t index;
    uint32_t depth;
  };

  void visit(uint32_t index, const Inst& inst) {
    if (inst.op == Op::Block || inst.op == Op::Loop) {
      open_.push_back({index, loop_});
      if (inst.op == Op::Loop) loop_ = size32(open_);
    } else if (inst.op == Op::End) {
      if (function_[inst.imm].op != Op::If) close(index);
      closed_.add(inst.imm, index);
    } else if (inst.op == Op::Return) {
      ++returns_;
      note_jump(index, kFunction);
    } else if (inst.op == Op::Exit || inst.op == Op::Switch) {
      if (inst.op == Op::Switch) note_switch(index, inst);
      for (const Value operand : function_.operands(inst)) {
        if (operand.type() == Type::Region) note_exit(index, operand);
      }
    }
  }

  uint32_t depth_of(Value block) const {
    return static_cast<uint32_t>(std::ranges::lower_bound(open_, block.index(), {}, &Region::opener) - open_.begin()) +
           1;
  }

  void note_switch(uint32_t index, const Inst& inst) {
    switches_.push_back(index);
    const std::span<const Value> operands = function_.operands(inst);
    const uint32_t outermost = outermost_target(function_, inst);
    for (size_t at = 1; at < operands.size(); at += 2) {
      if (operands[at].index() != outermost) open_[depth_of(operands[at]) - 1].cases = size32(operands) / 2;
    }
  }

  void note_exit(uint32_t index, Value block) {
    const uint32_t depth = depth_of(block);
    Region& target = open_[depth - 1];
    target.first_exit = std::min(target.first_exit, index);
    target.last_exit = index;
    target.fork = closed_.around(target.first_exit).begin;
    note_jump(index, depth);
  }

  void note_jump(uint32_t index, uint32_t depth) {
    if (depth < loop_) {
      uint32_t& leaves_to = open_[loop_ - 1].leaves_to;
      if (leaves_to != kNone && leaves_to != depth) found_.is_plain = false;
      leaves_to = std::min(leaves_to, depth);
      open_[loop_ - 1].last_break = index;
      return;
    }
    while (!farthest_.empty() && farthest_.back().depth >= depth) farthest_.pop_back();
    farthest_.push_back({index, depth});
  }

  void close(uint32_t end) {
    const Region region = open_.back();
    const uint32_t depth = size32(open_);
    open_.pop_back();
    loop_ = region.outer_loop;
    if (function_[region.opener].op == Op::Loop) {
      gathered_.add(region.opener, end);
      for (; has_switch_from(region.opener); switches_.pop_back())
        found_.switches_without_join.push_back(switches_.back());
      if (region.leaves_to != kNone) note_jump(end, region.leaves_to);
      return;
    }
    // Exits that a loop or a crossed join gathers arrive as one.
    if (region.first_exit == kNone || gathered_.around(region.first_exit).end >= region.last_exit) return;
    if (region.cases != 0 && (cases_passed_on_ += region.cases) > kMostCasesTimesFallThroughs) return;
    const bool of_switch = has_switch_from(region.fork);
    while (has_switch_from(region.fork)) switches_.pop_back();
    const auto farthest = std::ranges::lower_bound(farthest_, region.fork, {}, &Jump::index);
    const bool is_crossed = (farthest != farthest_.end() && farthest->depth < depth) ||
                            (of_switch && loop_ != kFunction && open_[loop_ - 1].last_break >= region.fork);
    if (!is_crossed) return;
    using enum CrossedJoin::Kind;
    const CrossedJoin::Kind kind = of_switch ? OfSwitch : pass_exits_on(region) ? OnlyJumpsOn : OfBranch;
    if (kind != OnlyJumpsOn) gathered_.add(region.fork, end);
    found_.joins.push_back({region.opener, region.fork, kind});
  }

  bool has_switch_from(uint32_t begin) const { return !switches_.empty() && switches_.back() >= begin; }

  // The next block must have another exit, or what follows it could use this one's phis.
  bool pass_exits_on(const Region& region) {
    const Inst& next = function_[first_after_phis(function_, marks_, region.opener)];
    if (next.op != Op::Exit || next.imm == 0) return next.op == Op::Return;
    uint32_t& first_exit = open_[depth_of(next.operands[0]) - 1].first_exit;
    first_exit = std::min(first_exit, region.first_exit);
    return true;
  }

  const Function& function_;
  const Marks& marks_;
  Crossings found_;
  Vec<Region> open_;
  Vec<Jump> farthest_;      // Each jump, breaks aside, that goes farther than all later ones.
  Vec<uint32_t> switches_;  // Those whose cases have not met again.
  Ranges closed_;           // The regions that have ended.
  Ranges gathered_;         // The loops and crossed joins among them.
  uint32_t loop_ = kFunction;
  uint32_t returns_ = 0;
  uint64_t cases_passed_on_ = 0;
};

}  // namespace

Crossings find_crossings(Arena& arena, const Function& function, const Marks& marks) {
  return CrossingFinder(arena, function, marks).run();
}

uint32_t first_after_phis(const Function& function, const Marks& marks, uint32_t opener) {
  uint32_t index = function[opener].imm + 1;
  while (index < function.size() && (marks[index] == 0 || function[index].op == Op::Phi)) ++index;
  return index;
}

}  // namespace dovetail::ir
