// Statements, structured control flow and functions. A value stays in scope wherever it dominates, so code after a loop
// uses what the loop's body defined.
#include <algorithm>

#include "tests/random/spirv/shader_writer.h"

namespace dovetail::test::generator {
namespace {

constexpr uint32_t kDeepestConstruct = 4;
constexpr uint32_t kDeepestLoop = 2;

// Gives a variable another value until the end of the scope.
template <class T>
class Setting {
 public:
  Setting(T& variable, std::type_identity_t<T> value) : variable_(variable), old_(std::exchange(variable, value)) {}
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting() { variable_ = old_; }

 private:
  T& variable_;
  T old_;
};

}  // namespace

Spread ShaderWriter::any_spread() {
  return choices_.pick({Spread::Uniform, Spread::Quad, Spread::Lane, Spread::Lane, Spread::Lane, Spread::Unsure});
}

Id ShaderWriter::edge_to(Label& label) {
  label.edges.emplace_back(f_.block, f_.scope);
  return label.id;
}

void ShaderWriter::terminate(spv::Op op, Operands operands, std::span<const uint32_t> more) {
  act(op, operands, more);
  f_.block = 0;
}

void ShaderWriter::jump(Label& label) {
  if (f_.block != 0) terminate(OpBranch, {edge_to(label)});
}

// Returns whether anything leads to the label.
bool ShaderWriter::start(Label& label) {
  act(OpLabel, {label.id});
  if (label.edges.empty()) return false;
  f_.block = label.id;
  f_.scope = label.edges[0].second;
  for (const auto& [block, scope] : label.edges)
    f_.scope.erase(std::ranges::mismatch(f_.scope, scope).in1, f_.scope.end());
  if (label.edges.size() > 1) merge_values(label);
  return true;
}

void ShaderWriter::merge_values(const Label& label) {
  for (uint32_t count = choices_.below(3); count != 0; --count) {
    Value phi{.kind = features_.pointers && choices_.one_in(3) ? Kind::BufferPointer : any_kind(),
              .spread = label.spread};
    Words operands;
    for (const auto& [block, scope] : label.edges) {
      std::optional<Value> value = recall(scope, phi.kind, Spread::Unsure);
      if (!value && phi.kind == Kind::BufferPointer) return;
      if (!value) value = number(0, phi.kind);
      phi.spread = std::max(phi.spread, value->spread);
      phi.digits = {std::max(phi.digits.whole, value->digits.whole),
                    std::max(phi.digits.fraction, value->digits.fraction)};
      operands.insert(operands.end(), {value->id, block});
    }
    phi.id = emit(OpPhi, type_of(phi.kind), {}, operands);
    keep(phi, Echo::Never);
  }
}

void ShaderWriter::branch(Value test, const Body& then, const Body& otherwise) {
  const Setting control(f_.control, std::max(f_.control, test.spread));
  Label first = new_label(f_.control);
  Label second = new_label(f_.control);
  Label merge = new_label(f_.control);
  act(OpSelectionMerge, {merge.id, choices_.pick({0, 0, 0, 0, 1, 2})});
  terminate(OpBranchConditional, {test.id, edge_to(first), edge_to(otherwise ? second : merge)});
  start(first);
  then();
  jump(merge);
  if (otherwise) {
    start(second);
    otherwise();
    jump(merge);
  }
  if (!start(merge)) act(OpUnreachable);
}

// The body must both leave the loop and reach its end.
void ShaderWriter::loop_forever(const Body& body) {
  const Setting control(f_.control, Spread::Unsure);
  Label header = new_label(f_.control);
  Label inside = new_label(f_.control);
  Label latch = new_label(f_.control);
  Label exit = new_label(f_.control);
  const Setting loop_exit(f_.loop_exit, &exit);
  jump(header);
  start(header);
  act(OpLoopMerge, {exit.id, latch.id, 0});
  jump(inside);
  start(inside);
  body();
  jump(latch);
  start(latch);
  jump(header);
  start(exit);
}

void ShaderWriter::statements(uint32_t expected) {
  while (f_.block != 0 && statements_left_ != 0) {
    const size_t first = choices_.made().size();
    if (choices_.below(expected + 1) == 0) return;
    --statements_left_;
    statement();
    choices_.mark_range_from(first);
  }
}

void ShaderWriter::nested_statements() {
  const Setting nesting(nesting_, nesting_ + 1);
  statements(3);
}

void ShaderWriter::statement() {
  const bool is_fragment = stage_ == ir::Stage::Fragment;
  const bool may_nest = nesting_ < kDeepestConstruct;
  const bool may_loop = may_nest && loops_ < kDeepestLoop;
  const bool may_jump = may_nest && (f_.loop_exit != nullptr || f_.switch_exit != nullptr || f_.return_spread);
  struct Option {
    uint32_t weight;
    void (ShaderWriter::*write)();
  };
  const std::array<Option, 19> options = {{
      {3, &ShaderWriter::assign_variable},
      {4, &ShaderWriter::echo},
      {features_.wild ? 5U : 0, &ShaderWriter::observe_rounding},
      {1, &ShaderWriter::read_neighbours},
      {owns_storage_ ? 3U : 0, &ShaderWriter::access_neighbours},
      {owns_storage_ ? 3U : 0, &ShaderWriter::access_typed},
      {owns_storage_ ? 1U : 0, &ShaderWriter::access_atomically},
      {owns_storage_ && features_.pointers ? 4U : 0, &ShaderWriter::access_through_pointer},
      {features_.descriptors ? 4U : 0, &ShaderWriter::read_descriptor},
      {is_fragment ? 4U : 0, &ShaderWriter::take_derivative},
      {is_fragment ? 1U : 0, &ShaderWriter::demote},
      {has_subgroups() ? 4U : 0, &ShaderWriter::use_subgroup},
      {tally_pointer_ != 0 ? 2U : 0, &ShaderWriter::add_to_tally},
      {group_size_ != 0 && f_.control == Spread::Uniform ? 2U : 0, &ShaderWriter::cooperate},
      {may_nest ? 3U : 0, &ShaderWriter::random_branch},
      {may_loop ? 4U : 0, &ShaderWriter::random_loop},
      {may_nest ? 1U : 0, &ShaderWriter::random_switch},
      {may_jump ? 5U : 0, &ShaderWriter::random_jump},
      {may_nest ? 2U : 0, &ShaderWriter::random_call},
  }};
  constexpr uint32_t kObserved = 4, kKept = 3;
  uint32_t total = kObserved + kKept;
  for (const Option& option : options) total += option.weight;
  uint32_t roll = choices_.below(total);
  if (roll < kObserved) return observe(any(any_kind(), Spread::Unsure));
  if (roll < kObserved + kKept) {
    const Kind kind = any_kind();
    const Value value = any(kind, any_spread());
    keep(kind == Kind::Wild ? storable(value) : value);
    return;
  }
  roll -= kObserved + kKept;
  for (const Option& option : options) {
    if (roll < option.weight) return (this->*option.write)();
    roll -= option.weight;
  }
}

// What is easily got wrong in a loop that invocations leave at different times.
void ShaderWriter::involve_neighbours() {
  const size_t first = choices_.made().size();
  const uint32_t roll = choices_.below(4);
  if (roll == 1 && features_.descriptors) read_descriptor();
  if (roll == 2 && stage_ == ir::Stage::Fragment) take_derivative();
  if (roll == 3 && has_subgroups()) use_subgroup();
  choices_.mark_range_from(first);
}

void ShaderWriter::random_branch() {
  const Body arm = [&] { nested_statements(); };
  const Value test = condition(any_spread());
  branch(test, arm, choices_.one_in(2) ? arm : Body());
}

// The counter is the same in all invocations that run an iteration, however they leave the loop.
void ShaderWriter::random_loop() {
  const Spread spread = std::max(f_.control, any_spread());
  const Value bound = with(OpIAdd, index_below(4, spread), 1);
  const Value first_carried = integer(Spread::Unsure, 0);
  const bool tests_first = choices_.one_in(2);
  const size_t first_inside = f_.known.size();
  Label header = new_label(spread);
  Label inside = new_label(spread);
  Label latch = new_label(spread);
  Label exit = new_label(spread);
  {
    const Setting control(f_.control, spread);
    const Setting loops(loops_, loops_ + 1);
    const Setting loop_exit(f_.loop_exit, &exit);
    const Setting loop_latch(f_.loop_latch, &latch);
    const Setting switch_exit(f_.switch_exit, nullptr);
    const Id before = f_.block;
    jump(header);
    start(header);
    // Until the latch is written, each phi stays as it is.
    const auto open_phi = [&](Value first) {
      first.id = emit(OpPhi, type_of(Kind::U32), {first.id, before, first.id, latch.id});
      return std::pair(keep(first, Echo::Never), f_.code.size() - 2);
    };
    const auto [carried, next_carried] = open_phi({.id = first_carried.id, .spread = Spread::Unsure});
    const auto [counter, next_counter] = open_phi(number(0));
    const Setting innermost(f_.counter, counter);
    const Value goes_on = make(OpULessThan, Kind::Bool, {counter, bound});
    act(OpLoopMerge, {exit.id, latch.id, choices_.pick({0, 0, 0, 1, 2})});
    if (tests_first) terminate(OpBranchConditional, {goes_on.id, edge_to(inside), edge_to(exit)});
    jump(inside);
    start(inside);
    involve_neighbours();
    nested_statements();
    if (choices_.one_in(2)) random_jump();
    jump(latch);
    const bool repeats = start(latch);
    if (repeats) {
      const Id mixed = make(OpIAdd, Kind::U32, {with(OpIMul, carried, 3), integer(Spread::Unsure, 1)}).id;
      const Id stepped = with(OpIAdd, counter, 1).id;
      f_.code[next_carried] = mixed;
      f_.code[next_counter] = stepped;
    }
    if (repeats && !tests_first) {
      terminate(OpBranchConditional, {goes_on.id, header.id, edge_to(exit)});
    } else {
      terminate(OpBranch, {header.id});
    }
  }
  for (Known& known : std::span(f_.known).subspan(first_inside)) {
    known.value.spread = std::max(known.value.spread, spread);
    if (known.echo == Echo::WhileIndexIsUniform && spread != Spread::Uniform) known.echo = Echo::Never;
  }
  if (!start(exit)) return act(OpUnreachable);
  for (const uint32_t index : Scope(f_.scope)) {
    if (index < first_inside || !choices_.one_in(2)) continue;
    const Known known = f_.known[index];
    if (known.is_defined) observe(known.value);
    if (can_echo(known)) write_again(known);
  }
}

void ShaderWriter::random_switch() {
  const Spread spread = std::max(f_.control, any_spread());
  const Value selector = with(OpBitwiseAnd, integer(spread, 1), 3);
  const Setting control(f_.control, spread);
  const Setting in_switch(f_.in_switch, true);
  Label merge = new_label(spread);
  const Setting switch_exit(f_.switch_exit, &merge);
  std::vector<Label> cases;
  for (uint32_t count = choices_.between(1, 3); count != 0; --count) cases.push_back(new_label(spread));
  const size_t default_at = choices_.below(cases.size() + 1);
  Words targets;
  for (uint32_t i = 0; i < cases.size(); ++i) {
    if (i != default_at) targets.insert(targets.end(), {i, edge_to(cases[i])});
  }
  act(OpSelectionMerge, {merge.id, 0});
  terminate(OpSwitch, {selector.id, edge_to(default_at < cases.size() ? cases[default_at] : merge)}, targets);
  for (size_t i = 0; i < cases.size(); ++i) {
    start(cases[i]);
    nested_statements();
    jump(i + 1 < cases.size() && choices_.one_in(3) ? cases[i + 1] : merge);
  }
  if (!start(merge)) act(OpUnreachable);
}

// The statements before the jump are on a path that leaves.
void ShaderWriter::random_jump() {
  if (f_.block == 0) return;
  std::vector<Label*> targets;
  for (Label* label : {f_.loop_exit, f_.loop_exit, f_.loop_latch, f_.switch_exit}) {
    if (label != nullptr && label->spread >= f_.control) targets.push_back(label);
  }
  if (f_.return_spread >= f_.control) targets.push_back(nullptr);
  if (targets.empty()) return;
  Label* target = choices_.pick(targets);
  const Body leave = [&] {
    if (f_.counter) involve_neighbours();
    nested_statements();
    if (target != nullptr) jump(*target);
    if (f_.block != 0) write_return();
  };
  if (nesting_ != 0 && choices_.one_in(12)) return leave();
  // As a search does: each invocation stops at a count of its own.
  const bool searches = f_.counter && f_.control >= Spread::Lane && choices_.one_in(2);
  branch(searches ? make(OpIEqual, Kind::Bool, {with(OpBitwiseAnd, slot(), 3), *f_.counter}) : condition(f_.control),
         leave);
}

void ShaderWriter::write_return() {
  if (f_.result) return terminate(OpReturnValue, {storable(any(f_.result->kind, f_.result->spread, 1)).id});
  write_results();
  terminate(OpReturn);
}

void ShaderWriter::open_function(Id id, Id result, std::span<const Kind> parameters, Spread spread) {
  Words types;
  for (const Kind kind : parameters) types.push_back(type_of(kind));
  act(OpFunction, {result, id, f_.result ? choices_.pick({0, 2}) : 0, module_.type(OpTypeFunction, {result}, types)});
  for (const Kind kind : parameters)
    keep({emit(OpFunctionParameter, type_of(kind), {}), kind, spread, stored_digits(kind)}, Echo::Never);
  f_.block = module_.new_id();
  act(OpLabel, {f_.block});
  declare_variables(StorageClass::Function);
}

// Its arguments and its result have the spread of `result`.
ShaderWriter::Callee ShaderWriter::write_callee() {
  Callee callee{module_.new_id(), std::max(f_.control, any_spread()), {.kind = any_kind()}, {}};
  callee.result.spread = std::max(callee.control, any_spread());
  callee.result.digits = stored_digits(callee.result.kind);
  const bool takes_pointers = owns_storage_ && features_.pointers && callee.result.spread >= Spread::Lane;
  for (uint32_t count = choices_.below(3); count != 0; --count)
    callee.parameters.push_back(takes_pointers && choices_.one_in(2) ? Kind::BufferPointer : any_kind());
  Function caller = std::exchange(f_, {});
  f_.control = callee.control;
  f_.return_spread = callee.control;
  f_.result = callee.result;
  f_.in_switch = caller.in_switch;
  open_function(callee.id, type_of(callee.result.kind), callee.parameters, callee.result.spread);
  nested_statements();
  if (f_.block != 0) write_return();
  act(OpFunctionEnd);
  module_.add_function(f_.code);
  f_ = std::move(caller);
  return callees_.emplace_back(callee);
}

void ShaderWriter::random_call() {
  // Calling again from a loop would multiply the work, and from a switch might bring a subgroup operation into it.
  const bool reuses = !callees_.empty() && loops_ == 0 && !f_.in_switch && !f_.result && choices_.one_in(2);
  const Callee callee = reuses ? choices_.pick(callees_) : write_callee();
  if (callee.control < f_.control) return;
  Words arguments;
  for (const Kind kind : callee.parameters) arguments.push_back(storable(any(kind, callee.result.spread, 1)).id);
  Value result = callee.result;
  result.id = emit(OpFunctionCall, type_of(result.kind), {callee.id}, arguments);
  observe(keep(result, Echo::Never));
}

}  // namespace dovetail::test::generator
