// Walks a function's blocks from its entry, turning SPIR-V's constructs into regions and inlining calls as it meets
// them.
//
//   selection   block { if c { then; exit } else; exit }
//   loop        block { loop { block { header; body } continue; repeat } }
//   switch      block { block { block { switch } case 1 } case 2 }
//   call        block { callee, where a return is an exit }
//
// A branch goes either to a block that an open construct waits for, and is then a jump, or to an unseen block, where
// the walk carries on. After a jump the walk takes up the innermost construct's next part. Constructs are on an
// explicit stack, so deep input does not deepen ours. Each block is translated once for each call, or not at all.
#include <algorithm>

#include "translator/memory/resources.h"
#include "translator/walk/call_graph.h"
#include "translator/walk/handlers.h"
#include "translator/walk/merge.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;

struct Construct {
  enum class Kind : uint8_t {
    Target,  // Waits for jumps to `block`.
    Return,  // Waits for the returns of a call.
    Arm,     // An `if`, after which the walk takes the edge from `from` to `block`.
    Loop,    // Waits for the back edge to `block`.
  };

  Kind kind;
  uint32_t block = 0;
  uint32_t from = 0;
  uint32_t first_carried = 0;
  bool is_case = false;
  Join join;
};

struct Call {
  TranslationUnit* unit;
  const FunctionInfo* function;
  uint32_t serial;
  uint32_t first_slot;
  uint32_t end_slot;
  uint32_t return_construct;  // kAbsent for a function of one block, unless it is an any-hit shader.
  // Where the caller goes on.
  uint32_t call_word;
  uint32_t call_block;
};

struct Case {
  Value literal;
  uint32_t target;
};

uint8_t hints_of(const Instruction& merge) {
  // Bits 0 and 1 of both kinds of control ask for the transformation and against it.
  const bool is_loop = merge.opcode() == OpLoopMerge;
  const uint32_t control = is_loop ? merge[op_loop_merge::kControl] : merge[op_merge::kSelectionControl];
  if ((control & 2) != 0) return is_loop ? ir::kDontUnroll : ir::kDontFlatten;
  return (control & 1) == 0 ? 0 : is_loop ? ir::kUnroll : ir::kFlatten;
}

class Walker {
 public:
  explicit Walker(Context& c) : c_(c), constructs_(c.arena), calls_(c.arena), carried_(c.arena), merger_(c) {}

  std::span<const Value> run(const FunctionInfo& function) {
    enter_function({c_.unit, &function}, 0);
    while (!calls_.empty()) {
      if (word_ != 0) {
        translate_run();
      } else {
        close_construct();
      }
    }
    return returned_;
  }

 private:
  Builder& b() { return c_.b(); }
  const Module& module() const { return c_.module(); }
  const Block& block(uint32_t index) const { return module().blocks[index]; }
  TranslationUnit::BlockState& state(uint32_t index) { return c_.unit->blocks[index]; }
  uint32_t block_of(Id label) const { return module().block_of(label, *calls_.back().function, c_.word()); }
  bool is_any_hit() const { return c_.shader.stage == ir::Stage::AnyHit; }
  const Type& return_type() { return c_.type(module().at(calls_.back().function->word).result_type()); }

  // Goes on from `word_` to the block's terminator, or into a call.
  void translate_run() {
    const uint32_t terminator = block(block_).terminator_word;
    const uint32_t library = c_.place(0);
    for (uint32_t word = std::exchange(word_, 0); word != terminator;) {
      const Instruction inst = module().at(word);
      b().set_word(library | word);
      switch (inst.opcode()) {
        case OpFunctionCall:
          if (start_call(inst)) return;
          break;
        case OpBeginInvocationInterlockEXT:
        case OpEndInvocationInterlockEXT: mark_interlock(inst); break;
        // These two end the shader, though they do not end their block.
        case OpIgnoreIntersectionNV:
        case OpTerminateRayNV: return leave_any_hit(inst.opcode() == OpIgnoreIntersectionNV);
        default: translate_instruction(c_, inst);
      }
      word = inst.next_word();
    }
    b().set_word(c_.place(terminator));
    b().set_precise(false);
    terminate(module().at(terminator));
  }

  // The two instructions may stand in any branch or loop, and the walk's order is then not that of execution.
  void mark_interlock(const Instruction& inst) {
    if (c_.shader.stage != ir::Stage::Fragment) fail(Invalid, inst.word(), "only a fragment shader has an interlock");
    c_.spend(size32(constructs_));
    if (inst.opcode() == OpBeginInvocationInterlockEXT) {
      c_.in_critical_section = true;
      if (std::ranges::count(constructs_, Construct::Kind::Loop, &Construct::kind) != 0) order_earlier_accesses(c_);
    } else if (constructs_.size() == (calls_.front().return_construct == kAbsent ? 0U : 1U)) {
      c_.in_critical_section = false;  // All that the walk has yet to see comes after this.
    }
  }

  // Calls.

  bool start_call(const Instruction& inst) {
    const Callee callee = resolve_function(c_, inst[op_call::kFunction]);
    if (should_keep(c_, inst, callee)) {
      call_kept_function(c_, inst, callee);
      return false;
    }
    const Module& source = *callee.unit->module;
    for (uint32_t i = 0; i < callee.info->parameters; ++i) {
      const Id id = source.variables[callee.info->first_variable + i].id;
      Definition& parameter = callee.unit->definitions[id];
      if (parameter.kind == Definition::Kind::Type) fail(Invalid, inst.word(), "a parameter has the id of a type");
      c_.overwrite(parameter, c_.value(inst[op_call::kArguments + i]));
      note_non_uniform(c_, *callee.unit, id);
    }
    enter_function(callee, inst.word());
    return true;
  }

  void enter_function(const Callee& callee, uint32_t call_word) {
    check_nesting();
    const FunctionInfo& function = *callee.info;
    if (!calls_.empty() && callee.unit != c_.unit &&
        std::ranges::any_of(calls_, [&](const Call& call) { return call.function == &function; })) {
      fail(Invalid, call_word, "functions of different modules call each other recursively");
    }
    c_.unit = callee.unit;
    c_.spend(function.instructions + function.blocks + function.parameters);
    Call call{c_.unit, &function, ++c_.serial, c_.slots.size(), 0, kAbsent, call_word, block_};
    for (uint32_t i = 0; i < function.variables; ++i) {
      const VariableUse& use = module().variables[function.first_variable + function.parameters + i];
      b().set_word(c_.place(use.word));
      declare_local(c_, use, c_.type(module().at(use.word).result_type()));
    }
    call.end_slot = c_.slots.size();
    if (function.blocks > 1 || (calls_.empty() && is_any_hit())) {
      call.return_construct = size32(constructs_);
      open_join(Construct::Kind::Return, 0, 0);
    }
    calls_.push_back(call);
    enter_block(function.first_block);
  }

  void return_from_call(std::span<const Value> result) {
    const Call call = calls_.back();
    calls_.pop_back();
    returned_ = result;
    if (calls_.empty()) return;
    c_.unit = calls_.back().unit;
    if (!b().is_reachable()) return abandon_straight_calls();
    const Instruction inst = module().at(call.call_word);
    b().set_word(c_.place(call.call_word));
    c_.result(inst, result);
    note_non_uniform(c_, *c_.unit, inst.result());
    block_ = call.call_block;
    word_ = inst.next_word();
  }

  // A function of one block has no construct that would notice that its end is never reached.
  void abandon_straight_calls() {
    while (!calls_.empty() && calls_.back().return_construct == kAbsent) calls_.pop_back();
    if (!calls_.empty()) c_.unit = calls_.back().unit;
  }

  // Blocks and edges.

  // A level of nesting takes up to three constructs.
  void check_nesting() const {
    if (constructs_.size() - open_cases_ + calls_.size() < 3 * size_t{ir::limits::kNesting}) return;
    fail(OverLimit, c_.word(), "control flow and calls nest deeper than the limit of %u", ir::limits::kNesting);
  }

  void open_join(Construct::Kind kind, uint32_t target, uint8_t hints) {
    constructs_.push_back({.kind = kind, .block = target, .join = {b().open_block(hints), c_.slots.open_scope()}});
    if (kind == Construct::Kind::Target) state(target).construct = size32(constructs_);
  }

  // A block that an outer construct already waits for needs no second one.
  void await(Id label, uint8_t hints) {
    check_nesting();
    const uint32_t target = block_of(label);
    if (state(target).construct == 0) open_join(Construct::Kind::Target, target, hints);
  }

  void enter_block(uint32_t index) {
    const Block& entered = block(index);
    if (std::exchange(state(index).visited_in, calls_.back().serial) == calls_.back().serial) {
      fail(Invalid, c_.word(), "control flow is not structured: the block %%%u is reached twice", entered.label);
    }
    block_ = index;
    word_ = entered.first_word;
    if (entered.is_loop_header) open_loop(index);
  }

  void branch(uint32_t target) {
    const uint32_t waiting = state(target).construct;
    const std::span<const Value> phis = merger_.phi_operands(block(target), block(block_).label);
    if (waiting == 0) {
      merger_.define_phis(block(target), phis);
      enter_block(target);
    } else if (constructs_[waiting - 1].kind == Construct::Kind::Loop) {
      repeat(waiting - 1, phis);
    } else {
      Construct& construct = constructs_[waiting - 1];
      note_exit(construct, phis);
      b().exit(construct.join.region);
    }
  }

  void note_exit(Construct& construct, std::span<const Value> results) {
    const Call& call = calls_.back();
    const bool returns = construct.kind == Construct::Kind::Return;
    merger_.note_exit(construct.join, results,
                      {call.first_slot, returns ? call.first_slot : call.end_slot, block(construct.block).rank});
  }

  void close_construct() {
    if (constructs_.empty()) return calls_.clear();
    const Construct construct = constructs_.back();
    constructs_.pop_back();
    open_cases_ -= construct.is_case ? 1 : 0;
    b().end();
    switch (construct.kind) {
      case Construct::Kind::Target:
        state(construct.block).construct = 0;
        if (const auto phis = merger_.merge(construct.join); b().is_reachable()) {
          merger_.define_phis(block(construct.block), phis);
          enter_block(construct.block);
        }
        break;
      case Construct::Kind::Return: return_from_call(merger_.merge(construct.join)); break;
      case Construct::Kind::Arm:
        c_.slots.undo_scope(construct.join.scope);
        block_ = construct.from;
        b().set_word(c_.place(block(block_).terminator_word));
        branch(construct.block);
        break;
      case Construct::Kind::Loop:
        state(construct.block).construct = 0;
        carried_.resize(construct.first_carried);
        break;
    }
  }

  // Loops.

  void carry(const Variable& variable, Value loop) {
    for (const Variable& member : variable.members) carry(member, loop);
    if (variable.first_slot == kAbsent || variable.type->scalars == 0) return;
    // Several ways may lead to one variable, and a library's output shares its slots with the entry point's.
    const Value first = c_.slots[variable.first_slot].value;
    if (first.is_instruction() && first.index() > loop.index()) return;
    c_.spend(variable.type->scalars);
    for (uint32_t slot = variable.first_slot; slot < variable.first_slot + variable.type->scalars; ++slot) {
      c_.slots.write(slot, b().param(c_.slot_value(slot)));
      carried_.push_back(slot);
    }
  }

  void carry_variables(const Block& header, Value loop) {
    c_.spend(header.carried);
    for (const Carried what : std::span(module().carried).subspan(header.first_carried, header.carried)) {
      if (what.is_function) {
        // The globals that live in slots hold values of the entry point, and no later function touches them.
        if (!c_.shader.functions.empty()) continue;
        const Callee callee{c_.unit, &module().functions[what.index]};
        for (const ReachedGlobal& stored : find_reached_globals(c_, callee, Reach::Stores))
          carry(*stored.variable, loop);
      } else if (const Definition& found = c_.definition(module().variables[what.index].id);
                 found.kind == Definition::Kind::Pointer) {
        carry(*found.pointer->variable, loop);
      }
    }
  }

  void open_loop(uint32_t index) {
    const Block& header = block(index);
    const Instruction merge = module().at(header.merge_word);
    b().set_word(c_.place(header.merge_word));
    await(merge[op_loop_merge::kMerge], 0);
    const std::span<const Value> first = merger_.phi_results(header);
    constructs_.push_back({.kind = Construct::Kind::Loop, .block = index, .first_carried = size32(carried_)});
    state(index).construct = size32(constructs_);
    const Value loop = b().open_loop(hints_of(merge));
    const std::span<Value> params = c_.new_scalars(size32(first));
    std::ranges::transform(first, params.begin(), [&](Value value) { return b().param(value); });
    carry_variables(header, loop);
    merger_.define_phis(header, params);
    await(merge[op_loop_merge::kContinue], 0);
  }

  void repeat(uint32_t loop, std::span<const Value> phis) {
    if (loop + 1 != constructs_.size()) fail(Invalid, c_.word(), "a back edge does not end its continue construct");
    const std::span<const uint32_t> slots = std::span(carried_).subspan(constructs_[loop].first_carried);
    const std::span<Value> next = c_.new_scalars(size32(phis) + size32(slots));
    std::ranges::transform(slots, std::ranges::copy(phis, next.begin()).out,
                           [&](uint32_t slot) { return c_.slot_value(slot); });
    b().repeat(next);
  }

  // Terminators.

  void await_selection_merge() {
    const Block& header = block(block_);
    if (header.merge_word == 0 || header.is_loop_header) return;
    const Instruction merge = module().at(header.merge_word);
    await(merge[op_merge::kMerge], hints_of(merge));
    if (header.early_join != 0) await(header.early_join, hints_of(merge));
  }

  void branch_conditionally(const Instruction& inst) {
    Value condition = c_.scalar(inst[op_branch_conditional::kCondition]);
    uint32_t taken = block_of(inst[op_branch_conditional::kIfTrue]);
    uint32_t other = block_of(inst[op_branch_conditional::kIfFalse]);
    const size_t outer_constructs = constructs_.size();
    await_selection_merge();
    if (condition.is_constant() || taken == other) {
      return branch(!condition.is_constant() || b().bits(condition) != 0 ? taken : other);
    }
    // The `if` gets the side that only jumps or discards, so that the rest of a loop does not nest; a back edge comes
    // last.
    const auto repeats = [&](uint32_t target) {
      return state(target).construct != 0 && constructs_[state(target).construct - 1].kind == Construct::Kind::Loop;
    };
    const bool other_jumps = state(other).construct != 0 && state(other).construct <= outer_constructs;
    const bool other_discards = module().at(block(other).first_word).opcode() == OpKill;
    if (repeats(taken) || (!repeats(other) && (other_discards || (other_jumps && state(taken).construct == 0)))) {
      condition = b().invert(condition);
      std::swap(taken, other);
    }
    check_nesting();
    constructs_.push_back({.kind = Construct::Kind::Arm,
                           .block = other,
                           .from = block_,
                           .join = {b().open_if(condition), c_.slots.open_scope()}});
    branch(taken);
  }

  void branch_on_selector(const Instruction& inst) {
    const Value selector = c_.scalar(inst[op_switch::kSelector]);
    const uint32_t step = module().literal_words(inst) + 1;
    const uint64_t mask = c_.value(inst[op_switch::kSelector]).type->mask();
    if (!ir::is_integer(selector.type())) fail(Invalid, inst.word(), "a switch's selector is not an integer");
    c_.spend(inst.size());
    Vec<Case> cases(c_.arena);
    for (uint32_t i = op_switch::kCases; i < inst.size(); i += step) {
      const uint64_t literal = inst[i] | (step == 3 ? uint64_t{inst[i + 1]} << 32 : 0);
      cases.push_back({b().constant(selector.type(), literal & mask), block_of(inst[i + step - 1])});
    }
    std::ranges::sort(cases, {}, [&](const auto& entry) { return b().bits(entry.literal); });
    if (std::ranges::adjacent_find(cases, {}, &Case::literal) != cases.end()) {
      fail(Invalid, inst.word(), "a switch has two cases for one value");
    }
    const size_t outer_constructs = constructs_.size();
    await_selection_merge();
    const uint32_t fallback = block_of(inst[op_switch::kDefault]);
    if (cases.empty()) return branch(fallback);
    emit_switch(selector, cases, fallback, outer_constructs);
  }

  // Cases nest in the IR but not in the source, so they do not count toward the limit.
  void open_case(Construct::Kind kind, uint32_t target) {
    open_join(kind, target, 0);
    constructs_.back().from = block_;
    constructs_.back().is_case = true;
    ++open_cases_;
  }

  void emit_switch(Value selector, std::span<const Case> cases, uint32_t fallback, size_t outer_constructs) {
    // A case falls through only to a later one, whose block must therefore be the outer.
    Vec<uint32_t> targets({fallback}, c_.arena);
    for (const auto& entry : cases) targets.push_back(entry.target);
    const auto later = [&](uint32_t a, uint32_t z) { return block(a).rank > block(z).rank; };
    std::ranges::sort(targets, later);
    targets.erase(std::unique(targets.begin(), targets.end()), targets.end());

    if (selector.is_constant()) {
      for (const uint32_t target : targets) {
        if (state(target).construct == 0) open_case(Construct::Kind::Target, target);
      }
      const auto found = std::ranges::find(cases, selector, &Case::literal);
      return branch(found != cases.end() ? found->target : fallback);
    }

    // A case that is itself a break or continue gets a block that only passes the jump on.
    Vec<Value> regions(c_.arena);
    for (const uint32_t target : targets) {
      const uint32_t waiting = state(target).construct;
      const bool is_merge = waiting > outer_constructs;
      if (!is_merge) open_case(waiting == 0 ? Construct::Kind::Target : Construct::Kind::Arm, target);
      Construct& construct = is_merge ? constructs_[waiting - 1] : constructs_.back();
      regions.push_back(construct.join.region);
      if (construct.kind == Construct::Kind::Target) {
        note_exit(construct, merger_.phi_operands(block(target), block(block_).label));
      }
    }
    const auto region_of = [&](uint32_t target) {
      return regions[static_cast<size_t>(std::ranges::lower_bound(targets, target, later) - targets.begin())];
    };
    Vec<Value> operands(c_.arena);
    for (const auto& [literal, target] : cases) {
      if (target != fallback) operands.append({literal, region_of(target)});
    }
    b().switch_on(selector, region_of(fallback), operands);
  }

  void leave_function(std::span<const Value> result) {
    if (calls_.size() == 1 && is_any_hit()) return join_end_of_any_hit(false, false);
    const uint32_t construct = calls_.back().return_construct;
    if (construct == kAbsent) return return_from_call(result);
    note_exit(constructs_[construct], result);
    b().exit(constructs_[construct].join.region);
  }

  void leave_any_hit(bool ignores) {
    if (!is_any_hit()) fail(Invalid, c_.word(), "only an any-hit shader can ignore a hit or end the search");
    join_end_of_any_hit(ignores, !ignores);
    abandon_straight_calls();
  }

  void join_end_of_any_hit(bool ignores, bool ends_search) {
    const Call& entry = calls_.front();
    Join& join = constructs_[entry.return_construct].join;
    const std::span<Value> verdict = c_.new_scalars(2);
    verdict[0] = b().boolean(ignores);
    verdict[1] = b().boolean(ends_search);
    merger_.note_exit(join, verdict, {entry.first_slot, entry.first_slot, 0});
    b().exit(join.region);
  }

  void leave_shader() {
    const ir::Type result = b().function().result;
    b().ret(result == ir::Type::Void ? Value() : b().zero(result));
    abandon_straight_calls();
  }

  void terminate(const Instruction& inst) {
    switch (inst.opcode()) {
      case OpBranch: return branch(block_of(inst[op_branch::kTarget]));
      case OpBranchConditional: return branch_conditionally(inst);
      case OpSwitch: return branch_on_selector(inst);
      case OpReturn:
        if (return_type().scalars != 0) fail(Invalid, inst.word(), "a function with a result returns none");
        return leave_function({});
      case OpReturnValue:
        return leave_function(c_.operand(inst[op_return_value::kValue], return_type().scalars).span());
      case OpKill:
      case OpTerminateInvocation: b().emit(Op::Discard, ir::Type::Void, {b().boolean(true)}); return leave_shader();
      case OpEmitMeshTasksEXT:
        b().emit(Op::DispatchMesh, ir::Type::Void,
                 {c_.scalar(inst[op_mesh_tasks::kX]), c_.scalar(inst[op_mesh_tasks::kY]),
                  c_.scalar(inst[op_mesh_tasks::kZ])});
        return leave_shader();
      case OpIgnoreIntersectionKHR:
      case OpTerminateRayKHR: return leave_any_hit(inst.opcode() == OpIgnoreIntersectionKHR);
      case OpUnreachable: return leave_shader();
      default: refuse(inst);
    }
  }

  Context& c_;
  Vec<Construct> constructs_;
  Vec<Call> calls_;
  Vec<uint32_t> carried_;  // The slots that have params, for each open loop.
  Merger merger_;
  std::span<const Value> returned_;
  size_t open_cases_ = 0;
  uint32_t block_ = 0;
  uint32_t word_ = 0;  // The next instruction, or 0 after a jump.
};

}  // namespace

std::span<const Value> translate_body(Context& c, const FunctionInfo& function) { return Walker(c).run(function); }

}  // namespace dovetail::translator
