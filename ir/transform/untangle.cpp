// A jump that stops early must bring along the operands of its target's phis, and a value that dominated its uses may
// cease to. Both are handled alike: an edge carries values under the names of source instructions, and where edges
// meet, each name is bound to the merge of what they carried.
#include "ir/transform/untangle.h"

#include <algorithm>

#include "ir/analysis/crossings.h"
#include "ir/base/error.h"
#include "ir/limits.h"

namespace dovetail::ir {
namespace {

// Visits each live phi of a block.
template <class Visit>
void for_each_phi(const Function& function, const Marks& marks, uint32_t opener, Visit visit) {
  for (uint32_t phi = function[opener].imm + 1; phi < function.size() && function[phi].op == Op::Phi; ++phi) {
    if (marks[phi] != 0) visit(phi);
  }
}

// Handles and tuples cannot pass through a phi. So a handle is made again where it is needed, which needs its index
// there, and a tuple is taken apart as soon as it is made.
struct Uses {
  Uses(Arena& arena, const Function& function, const Marks& marks)
      : last(function.size(), arena), next_extract(function.size(), arena) {
    for (uint32_t index = function.size(); index-- > 0;) {
      if (marks[index] != 0) visit(function, marks, index);
    }
  }

  void visit(const Function& function, const Marks& marks, uint32_t index) {
    const Inst& inst = function[index];
    if (inst.op == Op::Phi) return;
    if (inst.op == Op::Extract) next_extract[index] = std::exchange(next_extract[inst.operands[0].index()], index);
    if (inst.op == Op::Loop) {
      for (uint32_t param = index + 1; function[param].op == Op::Param; ++param) {
        if (marks[param] != 0) note(function[param].operands[1], inst.imm);
      }
    }
    for (const Value operand : function.operands(inst)) {
      note(operand, inst.op == Op::Handle ? last[index] : index);
      if (operand.type() != Type::Region || inst.op == Op::Repeat) continue;
      for_each_phi(function, marks, operand.index(),
                   [&](uint32_t phi) { note(function.operands(function[phi])[inst.imm], index); });
    }
  }

  void note(Value value, uint32_t at) {
    if (value.is_instruction()) last[value.index()] = std::max(last[value.index()], at);
  }

  Vec<uint32_t> last;          // For a phi's operand that is the exit, and for a param's next value the loop's end.
  Vec<uint32_t> next_extract;  // For a tuple its first live extract, and for that the next; then 0.
};

class Untangler {
 public:
  Untangler(const Function& source, const Marks& marks, const Crossings& crossings, Builder& builder)
      : source_(source),
        marks_(marks),
        next_join_(crossings.joins),
        switches_without_join_(crossings.switches_without_join),
        builder_(builder),
        arena_(builder.shader().arena()),
        uses_(arena_, source, marks),
        map_(source.size() + 1, arena_),
        targets_(arena_),
        edges_(arena_),
        carried_(arena_),
        headed_for_(arena_),
        escaping_(arena_),
        operands_(arena_) {}

  void run() {
    open_target(Kind::Function, 0, source_.size());
    for (; at_ < source_.size(); ++at_) {
      if (marks_[at_] == 0) continue;
      builder_.set_word(source_[at_].word);
      has_any(source_[at_].op, kStructure | kTerminator) ? follow_structure(source_[at_]) : copy(at_);
    }
    close_target();
    builder_.ret(map_[result_name()]);
  }

 private:
  // A position in `targets_`.
  using Depth = uint32_t;
  static constexpr uint32_t kNone = ~0U;

  enum class Kind : uint8_t {
    Function,     // Around all the code, for the returns.
    Block,        // Of the source, and not crossed.
    CrossedJoin,  // It gathers the jumps that would cross it.
    Bypassed,     // A crossed join whose exits go where the jump after it does.
    LoopMerge,    // Added around a loop, to gather the jumps out of it.
  };

  // An open block of the copy.
  struct Target {
    Kind kind;
    uint32_t opener;
    uint32_t end;
    uint32_t fork;
    Value copy;
    uint32_t first_escaping;
    Depth outer_gatherer;
    Depth outer_loop;
    uint32_t last_edge = kNone;
    bool stops_breaks = false;
  };

  struct Slice {
    uint32_t begin;
    uint32_t end;
  };

  struct Edge {
    uint32_t previous;
    Value goal;        // The depth that a lane on it is headed for.
    Slice headed_for;  // All that `goal` can be.
    Slice carried;
  };

  struct Carried {
    uint32_t name;
    Value value;
    uint32_t edge = 0;  // Its number among those that meet.
  };

  uint32_t result_name() const { return source_.size(); }

  // The walk.

  Value mapped(Value value) {
    if (!value.is_instruction()) return value;
    Value& copy = map_[value.index()];
    if (value.type() == Type::Handle && !builder_.is_visible(copy)) {
      const Value index = mapped_scalar(source_[value].operands[0]);
      copy = builder_.copy_verbatim(source_[value], {&index, 1});
    }
    return copy;
  }
  Value mapped_scalar(Value value) const { return value.is_instruction() ? map_[value.index()] : value; }

  void define(uint32_t index, Value value) {
    map_[index] = value;
    if (uses_.last[index] > targets_[gatherer_].end && is_scalar(value.type())) escaping_.push_back(index);
  }

  void copy(uint32_t index) {
    const Inst& inst = source_[index];
    if (inst.op == Op::Extract) return;
    operands_.clear();
    for (const Value operand : source_.operands(inst)) operands_.push_back(mapped(operand));
    const Value made = builder_.copy_verbatim(inst, operands_);
    define(index, made);
    for (uint32_t extract = uses_.next_extract[index]; extract != 0; extract = uses_.next_extract[extract]) {
      define(extract, builder_.copy_verbatim(source_[extract], {&made, 1}));
    }
  }

  void follow_structure(const Inst& inst) {
    switch (inst.op) {
      case Op::Block: return open_block(inst);
      case Op::If: builder_.open_if(mapped(inst.operands[0])); return;
      case Op::Loop:
        open_target(Kind::LoopMerge, at_, inst.imm);
        builder_.open_loop(inst.flags);
        return;
      case Op::Param: return define(at_, builder_.param(mapped(inst.operands[0])));
      case Op::Repeat: return take_repeat(inst.operands[0].index());
      case Op::End:
        if (source_[inst.imm].op != Op::Block) builder_.end();
        if (source_[inst.imm].op != Op::If) close_target();
        return;
      case Op::Switch:
        return std::ranges::binary_search(switches_without_join_, at_) ? test_cases(inst) : take_switch(inst);
      case Op::Exit:
      case Op::Return: return jump(goal_of(inst));
      default: return;  // A phi went with its block.
    }
  }

  void take_repeat(uint32_t loop) {
    operands_.clear();
    for (uint32_t param = loop + 1; source_[param].op == Op::Param; ++param) {
      if (marks_[param] != 0) operands_.push_back(mapped(source_[param].operands[1]));
    }
    builder_.repeat(operands_);
  }

  void open_block(const Inst& inst) {
    if (next_join_.empty() || next_join_.front().opener != at_)
      return open_target(Kind::Block, at_, inst.imm, inst.flags);
    const CrossedJoin& join = next_join_.front();
    open_target(join.kind == CrossedJoin::Kind::OnlyJumpsOn ? Kind::Bypassed : Kind::CrossedJoin, at_, inst.imm,
                inst.flags);
    targets_.back().fork = join.fork;
    targets_.back().stops_breaks = join.kind == CrossedJoin::Kind::OfSwitch;
    next_join_ = next_join_.subspan(1);
  }

  void open_target(Kind kind, uint32_t opener, uint32_t end, uint8_t hints = 0) {
    const Depth depth = size32(targets_);
    targets_.push_back({kind, opener, end, opener, builder_.open_block(hints), size32(escaping_), gatherer_, loop_});
    if (kind == Kind::CrossedJoin || kind == Kind::LoopMerge) gatherer_ = depth;
    if (kind == Kind::LoopMerge) loop_ = depth;
  }

  // Jumps.

  Depth depth_of(Value block) const {
    const auto found = std::ranges::upper_bound(targets_, block.index(), {}, &Target::opener);
    return static_cast<Depth>(found - targets_.begin()) - 1;
  }

  // Binds the block's phis to what this exit gives them.
  Depth bind_phis(Value block, uint32_t ordinal) {
    for_each_phi(source_, marks_, block.index(),
                 [&](uint32_t phi) { map_[phi] = mapped(source_.operands(source_[phi])[ordinal]); });
    return depth_of(block);
  }

  Depth goal_of(const Inst& jump) {
    if (jump.op == Op::Exit) return bind_phis(jump.operands[0], jump.imm);
    if (jump.count != 0) map_[result_name()] = mapped(jump.operands[0]);
    return 0;
  }

  // Where a jump from here to `goal` must stop first.
  Depth first_stop(Depth goal) {
    const bool breaks = loop_ > goal;
    const Depth farthest = breaks ? loop_ : goal;
    for (Depth join = gatherer_; join > farthest; join = targets_[join].outer_gatherer) {
      if (targets_[join].fork <= at_ && (!breaks || targets_[join].stops_breaks)) return join;
      spend(1);
    }
    return farthest;
  }

  void jump(Depth goal) {
    while (targets_[goal].kind == Kind::Bypassed) {
      goal = goal_of(source_[first_after_phis(source_, marks_, targets_[goal].opener)]);
      spend(1);
    }
    depart(first_stop(goal), builder_.i32(goal), {&goal, 1});
  }

  void depart(Depth stop, Value goal, std::span<const Depth> headed_for) {
    add_edge(targets_[stop], goal, headed_for);
    builder_.exit(targets_[stop].copy);
  }

  void add_edge(Target& stop, Value goal, std::span<const Depth> headed_for) {
    const uint32_t first_carried = size32(carried_);
    const auto carry = [this](uint32_t name) { carried_.push_back({name, map_[name]}); };
    for (const Depth depth : headed_for) {
      if (depth != 0) for_each_phi(source_, marks_, targets_[depth].opener, carry);
      if (depth == 0 && source_.result != Type::Void) carry(result_name());
    }
    for (const uint32_t name : std::span(escaping_).subspan(stop.first_escaping)) {
      if (uses_.last[name] > stop.end && builder_.is_visible(map_[name])) carry(name);
    }
    spend(size32(headed_for) + size32(escaping_) - stop.first_escaping + size32(carried_) - first_carried);
    edges_.push_back({stop.last_edge,
                      goal,
                      {size32(headed_for_), size32(headed_for_) + size32(headed_for)},
                      {first_carried, size32(carried_)}});
    headed_for_.append(headed_for.begin(), headed_for.end());
    stop.last_edge = size32(edges_) - 1;
  }

  // A case that cannot go straight to its block gets one that only passes the jump on.
  void take_switch(const Inst& inst) {
    const std::span<const Value> operands = source_.operands(inst);
    Vec<Value> copied(operands.begin(), operands.end(), arena_);
    Vec<Value> passed_on(arena_);
    for (size_t at = 1; at < operands.size(); at += 2) {
      Value& named = map_[operands[at].index()];
      if (!named) {
        const Depth goal = depth_of(operands[at]);
        Target& target = targets_[goal];
        if (target.kind == Kind::Bypassed || target.last_edge != kNone || first_stop(goal) != goal) {
          named = builder_.open_block();
          passed_on.push_back(operands[at]);
        } else {
          named = target.copy;
          add_edge(target, builder_.i32(bind_phis(operands[at], 0)), {&goal, 1});
        }
      }
      copied[at] = named;
    }
    builder_.switch_on(mapped(operands[0]), copied[1], std::span(copied).subspan(2));
    for (; !passed_on.empty(); passed_on.pop_back()) {
      builder_.end();
      jump(bind_phis(passed_on.back(), 0));
    }
  }

  // Branches can break out of a loop.
  void test_cases(const Inst& inst) {
    const std::span<const Value> operands = source_.operands(inst);
    const Value selector = mapped(operands[0]);
    Vec<Value> blocks(arena_);
    for (size_t at = 2; at < operands.size(); at += 2) {
      if (operands[at + 1] == operands[1]) continue;
      const Value matches = builder_.binary(Op::IEq, selector, operands[at]);
      Value& chosen = map_[operands[at + 1].index()];
      if (!chosen) blocks.push_back(operands[at + 1]);
      chosen = chosen ? builder_.bit_or(chosen, matches) : matches;
    }
    for (const Value block : blocks) {
      builder_.open_if(map_[block.index()]);
      jump(bind_phis(block, 0));
      builder_.end();
    }
    jump(bind_phis(operands[1], 0));
  }

  // Where edges meet.

  void close_target() {
    const Target target = targets_.back();
    targets_.pop_back();
    gatherer_ = target.outer_gatherer;
    loop_ = target.outer_loop;
    builder_.end();
    Vec<Edge> arrivals(arena_);
    for (uint32_t edge = target.last_edge; edge != kNone; edge = edges_[edge].previous)
      arrivals.push_back(edges_[edge]);
    std::ranges::reverse(arrivals);
    merge_carried(arrivals);
    if (targets_.empty()) return;

    const auto stays = [&](uint32_t name) { return uses_.last[name] <= targets_.back().end; };
    escaping_.erase(std::remove_if(escaping_.begin() + target.first_escaping, escaping_.end(), stays), escaping_.end());
    if (target.kind == Kind::Bypassed) at_ = first_after_phis(source_, marks_, target.opener);
    if (arrivals.empty()) return;
    const Depth innermost = send_on(arrivals);
    if (target.kind == Kind::LoopMerge) return jump(innermost);
    for_each_phi(source_, marks_, target.opener, [&](uint32_t phi) { define(phi, map_[phi]); });
  }

  void merge_carried(std::span<const Edge> arrivals) {
    Vec<Carried> all(arena_);
    for (uint32_t edge = 0; edge < size32(arrivals); ++edge) {
      for (uint32_t at = arrivals[edge].carried.begin; at < arrivals[edge].carried.end; ++at) {
        all.push_back({carried_[at].name, carried_[at].value, edge});
      }
    }
    std::ranges::sort(all, {}, &Carried::name);
    for (auto first = all.begin(), last = first; first != all.end(); first = last) {
      last = std::find_if(first, all.end(), [&](const Carried& each) { return each.name != first->name; });
      map_[first->name] = merge({first, last}, size32(arrivals));
    }
  }

  // A lane that comes by an edge without the value never uses it.
  Value merge(std::span<const Carried> brought, uint32_t edges) {
    const Value first = brought[0].value;
    const bool alike = std::ranges::all_of(brought, [&](const Carried& each) { return each.value == first; });
    if (alike && builder_.is_visible(first)) return first;
    spend(edges);
    operands_.assign(edges, builder_.zero(first.type()));
    for (const Carried& each : brought) operands_[each.edge] = each.value;
    return builder_.phi(operands_);
  }

  // Lets all lanes jump on but those that are headed for the innermost block, and returns that.
  Depth send_on(std::span<const Edge> arrivals) {
    Vec<Depth> goals(arena_);
    for (const Edge& edge : arrivals) {
      goals.append(headed_for_.begin() + edge.headed_for.begin, headed_for_.begin() + edge.headed_for.end);
    }
    std::ranges::sort(goals);
    goals.erase(std::unique(goals.begin(), goals.end()), goals.end());
    const Depth innermost = goals.back();
    goals.pop_back();
    if (goals.empty()) return innermost;

    const bool is_flag =
        goals.size() == 1 && std::ranges::all_of(arrivals, [](const Edge& edge) { return edge.goal.is_constant(); });
    operands_.clear();
    for (const Edge& edge : arrivals) {
      operands_.push_back(is_flag ? builder_.boolean(builder_.bits(edge.goal) != innermost) : edge.goal);
    }
    const Value goal = builder_.phi(operands_);
    // Those with the same first stop go together, the outermost first.
    for (auto first = goals.begin(), last = first; first != goals.end(); first = last) {
      const Depth stop = first_stop(*first);
      last = std::find_if(first, goals.end(), [&](Depth each) { return first_stop(each) != stop; });
      builder_.open_if(is_flag ? goal : builder_.with(Op::ULe, goal, last[-1]));
      depart(stop, last - first == 1 ? builder_.i32(*first) : goal, {first, last});
      builder_.end();
    }
    return innermost;
  }

  void spend(uint32_t steps) {
    if ((steps_ += steps) <= limits::kInstructions) return;
    fail(ErrorKind::OverLimit, builder_.word(),
         "jumps across constructs, times the values that they carry, exceed the limit of %u", limits::kInstructions);
  }

  const Function& source_;
  const Marks& marks_;
  std::span<const CrossedJoin> next_join_;
  std::span<const uint32_t> switches_without_join_;
  Builder& builder_;
  Arena& arena_;
  const Uses uses_;
  Vec<Value> map_;  // What each name is bound to. For a block, what stands for it in the copy of its switch.
  Vec<Target> targets_;
  Vec<Edge> edges_;
  Vec<Carried> carried_;
  Vec<Depth> headed_for_;
  Vec<uint32_t> escaping_;  // Values that are used after the crossed join or the loop that holds them.
  Vec<Value> operands_;
  Depth gatherer_ = 0;  // The innermost crossed join or loop merge, if not 0.
  Depth loop_ = 0;
  uint32_t at_ = 0;
  uint32_t steps_ = 0;
};

}  // namespace

bool untangle(Shader& shader, const Liveness& liveness, const PassWatch& watch) {
  bool changed = false;
  for (const FunctionId id : shader.functions.ids()) {
    const Marks& marks = liveness.functions[id];
    if (marks.empty()) continue;
    const Crossings crossings = find_crossings(shader.arena(), shader.functions[id], marks);
    if (crossings.is_plain) continue;
    changed = true;
    run_pass(shader, "untangling", watch, [&](Pass& pass) {
      pass.rebuild(id, Algebra::Off, [&](Builder& builder, const Function& source) {
        Untangler(source, marks, crossings, builder).run();
      });
    });
  }
  return changed;
}

}  // namespace dovetail::ir
