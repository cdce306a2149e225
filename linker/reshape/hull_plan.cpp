// Each function gets the slice of the source that its outputs depend on. Code in both slices runs twice, which is
// harmless unless its effects say otherwise. What writes storage or must run exactly once, here a write, goes to a
// function that can be alone in that and in seeing it. What depends on the wave may be in only one function.
#include "linker/reshape/hull_plan.h"

#include <algorithm>

#include "ir/base/error.h"
#include "ir/effects.h"
#include "linker/pipeline.h"

namespace dovetail::linker {
namespace {

using ir::Seed;

// The positions between which some instructions run. One in a loop counts for the whole of the outermost loop.
struct Extent {
  uint32_t first = ~0U;
  uint32_t last = 0;

  bool empty() const { return first > last; }
  void include(const Extent& other) { *this = {std::min(first, other.first), std::max(last, other.last)}; }
};

// Each function of a hull shader has waves of its own, and a simulated invocation is in none.
bool reads_lane(const Inst& inst) { return ir::has_any(inst.op, ir::kReadsLane); }
bool changes_ray_query(const Inst& inst) { return ir::has_any(inst.op, ir::kWritesRayQuery); }
bool is_fence(const Inst& inst) { return ir::has_any(inst.op, ir::kWaitsForGroup); }

class HullPlanner {
 public:
  explicit HullPlanner(const ir::Shader& shader)
      : shader_(shader),
        code_(shader.entry()),
        stores_(shader.outputs.size(), shader.arena()),
        read_back_(shader.outputs.size(), shader.arena()) {
    for_each([&](uint32_t, const Inst& inst, const Extent& when) {
      if (inst.op == Op::StoreOutput) stores_[inst.port()].include(when);
      if (inst.op == Op::LoadOutput) read_back_[inst.port()] = 1;
      if (is_write(inst)) writes_.include(when);
      if (is_write(inst) || reads_written_storage(inst)) accesses_.include(when);
    });
  }

  HullPlan plan() const {
    HullPlan plan{part(Rate::Vertex, false), part(Rate::Patch, false)};
    if (!writes_.empty()) place_writes(plan);
    check_waves(plan);
    return plan;
  }

  Vec<uint32_t> results_to_share() const {
    Vec<uint32_t> results(shader_.arena());
    if (writes_.empty() && std::ranges::none_of(code_.code, reads_lane)) return results;
    const HullPart control_point = part(Rate::Vertex, false);
    const HullPart patch = part(Rate::Patch, false);
    // The control-point function must then make the writes, and so the patch function may read no such storage.
    const bool shares_every_read = find_read_of_own_write(control_point) != nullptr;
    for_each([&](uint32_t index, const Inst& inst, const Extent& when) {
      if (patch.slice[index] == 0 || when.first != when.last || !ir::is_scalar(code_.value(index).type())) return;
      const uint32_t maker = inst.op == Op::Extract ? inst.operands[0].index() : index;
      if ((shares_every_read && reads_written_storage(code_[maker])) ||
          (control_point.slice[maker] != 0 && reads_lane(code_[maker]))) {
        results.push_back(index);
      }
    });
    return results;
  }

 private:
  template <class Visit>
  void for_each(Visit visit) const {
    Extent when;
    for (uint32_t index = 0; index < code_.size(); ++index) {
      const Inst& inst = code_[index];
      if (when.empty() || index > when.last) when = {index, inst.op == Op::Loop ? inst.imm : index};
      visit(index, inst, when);
    }
  }

  template <class Predicate>
  const Inst* find(const HullPart& part, Predicate predicate) const {
    for (uint32_t index = 0; index < code_.size(); ++index) {
      if (part.slice[index] != 0 && part.seeds[index] != Seed::Leaf && predicate(code_[index])) return &code_[index];
    }
    return nullptr;
  }

  // Of what goes through a descriptor.
  ir::Effects access_effects(const Inst& inst) const {
    return accesses_resource(inst) ? ir::effects_of(shader_, code_, inst) : ir::kPure;
  }

  bool is_write(const Inst& inst) const { return (access_effects(inst) & (ir::kWritesStorage | ir::kMustRun)) != 0; }
  bool sees_others(const Inst& inst) const { return (access_effects(inst) & ir::kSeesOthers) != 0; }

  bool reads_written_storage(const Inst& inst) const {
    if ((access_effects(inst) & ir::kReadsStorage) == 0) return false;
    return sees_others(inst) || !shader_.resources[code_[code_.operands(inst)[0]].resource()].read_only;
  }

  const Inst* find_read_of_own_write(const HullPart& part) const {
    const Inst* found = nullptr;
    for_each([&](uint32_t index, const Inst& inst, const Extent& when) {
      if (part.slice[index] != 0 && reads_written_storage(inst) && when.last >= writes_.first) found = &inst;
    });
    return found;
  }

  void check_waves(const HullPlan& plan) const {
    for (uint32_t index = 0; index < code_.size(); ++index) {
      if (plan.control_point.slice[index] == 0 || !reads_lane(code_[index])) continue;
      if (!plan.control_point.simulated && plan.patch.slice[index] == 0) continue;
      ir::fail(ir::ErrorKind::Unsupported, code_[index].word,
               "D3D12 cannot run a subgroup operation for a control point that %s",
               plan.control_point.simulated ? "depends on other invocations' outputs"
                                            : "shares its result with the patch outputs");
    }
  }

  // D3D12 runs the control-point function first. So if that one writes, any read in the patch function may see too
  // much; if the patch function writes, only a read that should have seen a write is wrong.
  void place_writes(HullPlan& plan) const {
    bool ordered_by_barrier = false;
    for_each([&](uint32_t index, const Inst& inst, const Extent&) {
      ordered_by_barrier |= is_phase_boundary(inst) && index > accesses_.first && index < accesses_.last;
    });
    if (!ordered_by_barrier &&
        find(plan.patch, [&](const Inst& inst) { return reads_written_storage(inst); }) == nullptr) {
      HullPart writer = part(Rate::Vertex, true);
      if (!writer.simulated) {
        plan.control_point = std::move(writer);
        return;
      }
    }
    if (const Inst* sees_write = find_read_of_own_write(plan.control_point)) {
      ir::fail(ir::ErrorKind::Unsupported, sees_write->word,
               "a per-vertex output depends on this shader's own writes to storage, and so do other invocations or "
               "the patch outputs; a D3D12 hull shader cannot share such a result");
    }
    plan.patch = part(Rate::Patch, true);
  }

  bool is_phase_boundary(const Inst& inst) const {
    return inst.op == Op::Barrier && (shader_.constants.bits(inst.operands[0]) & ir::kSyncGroup) != 0;
  }

  bool is_port(const Inst& inst, Op op, Rate rate) const {
    return inst.op == op && shader_.outputs[inst.port()].rate == rate;
  }

  HullPart part(Rate rate, bool with_writes) const {
    HullPart part{rate, ir::Marks(shader_.arena()), ir::Vec<Seed>(code_.size(), shader_.arena())};
    for_each([&](uint32_t index, const Inst& inst, const Extent& when) {
      const bool is_result =
          is_port(inst, Op::StoreOutput, rate) && (shader_.outputs[inst.port()].needed || read_back_[inst.port()] != 0);
      if (is_result || (with_writes && (is_write(inst) || is_fence(inst)))) {
        part.seeds[index] = Seed::Root;
      } else if (rate == Rate::Patch && is_port(inst, Op::LoadOutput, Rate::Vertex)) {
        const Extent& stores = stores_[inst.port()];
        if (!stores.empty() && when.first > stores.last) part.seeds[index] = Seed::Leaf;
      }
    });
    part.slice = ir::find_slice(shader_, part.seeds);
    const auto add_roots = [&](auto predicate) {
      for (uint32_t index = 0; index < code_.size(); ++index) {
        if (predicate(code_[index])) part.seeds[index] = Seed::Root;
      }
      part.slice = ir::find_slice(shader_, part.seeds);
    };
    // Fences order such loads, whether or not this shader writes.
    if (find(part, [&](const Inst& inst) { return sees_others(inst); }) != nullptr) add_roots(is_fence);
    const auto has_ray_query = [&] { return find(part, [](const Inst& inst) { return inst.op == Op::RayQuery; }); };
    if (has_ray_query() != nullptr) add_roots(changes_ray_query);

    part.simulated = find(part, [&](const Inst& inst) { return involves_others(inst, rate); }) != nullptr ||
                     (rate == Rate::Patch && !is_work_of_first_invocation(part));
    if (part.simulated) {
      add_roots([&](const Inst& inst) { return is_phase_boundary(inst); });
      if (has_ray_query() != nullptr) add_roots(changes_ray_query);
    }
    return part;
  }

  bool is_id(Value value) const { return value.is_instruction() && code_[value].op == Op::ControlPointId; }

  bool involves_others(const Inst& inst, Rate rate) const {
    if (is_port(inst, Op::LoadOutput, Rate::Vertex)) return !is_id(inst.operands[0]);
    if (is_port(inst, Op::StoreOutput, Rate::Vertex)) return !is_id(inst.operands[1]);
    return rate == Rate::Vertex && inst.op == Op::LoadOutput;
  }

  bool compares_id_with_zero(Value condition, Op op) const {
    if (!condition.is_instruction()) return false;
    const Inst& compare = code_[condition];
    return compare.op == op && is_id(compare.operands[0]) && compare.operands[1].is_constant() &&
           shader_.constants.bits(compare.operands[1]) == 0;
  }

  // Whether the instruction may give another result in each invocation, by itself or through an operand that does.
  bool may_differ(const HullPart& part, std::span<const uint8_t> differs, uint32_t index) const {
    const Inst& inst = code_[index];
    const bool is_source =
        inst.op == Op::ControlPointId ||
        (ir::has_any(inst.op, ir::kReadsAnything | ir::kUnique | ir::kConvergent) && part.seeds[index] != Seed::Leaf);
    return is_source || std::ranges::any_of(code_.operands(inst), [&](Value operand) {
             return operand.is_instruction() && operand.type() != ir::Type::Region && differs[operand.index()] != 0;
           });
  }

  // If nothing that differs enters a loop or arises in it, every invocation goes round it alike.
  bool loop_may_differ(const HullPart& part, std::span<const uint8_t> differs, uint32_t loop) const {
    for (uint32_t index = loop; index < code_[loop].imm; ++index) {
      if (part.slice[index] != 0 && may_differ(part, differs, index)) return true;
    }
    return false;
  }

  // Whether the other invocations add nothing to what invocation 0 does: each write lies behind a test for id 0, or
  // stores a patch output alike in all of them. Whatever involves memory is taken to differ.
  bool is_work_of_first_invocation(const HullPart& part) const {
    ir::Vec<uint8_t> differs(code_.size(), shader_.arena());
    ir::Vec<uint32_t> region_ends(1, code_.size(), shader_.arena());
    uint32_t divergent_until = 0;
    uint32_t only_first_until = 0;
    uint32_t alike_until = 0;
    for (uint32_t index = 0; index < code_.size(); ++index) {
      if (part.slice[index] == 0) continue;
      const Inst& inst = code_[index];
      if (inst.op == Op::Loop && index >= std::max(alike_until, divergent_until) &&
          !loop_may_differ(part, differs, index)) {
        alike_until = inst.imm;
      }
      const bool varies = may_differ(part, differs, index) ||
                          ((inst.op == Op::Param || inst.op == Op::Loop) && index >= alike_until) ||
                          (inst.op == Op::Phi && code_[inst.imm].imm <= divergent_until);
      differs[index] = varies ? 1 : 0;
      const bool divergent = varies || index < divergent_until;

      if (ir::is_opener(inst.op)) {
        region_ends.push_back(inst.imm);
        if (varies) divergent_until = std::max(divergent_until, inst.imm);
        if (compares_id_with_zero(inst.operands[0], Op::IEq)) only_first_until = std::max(only_first_until, inst.imm);
      } else if (inst.op == Op::End) {
        region_ends.pop_back();
        if (compares_id_with_zero(code_[inst.imm].operands[0], Op::INe)) {
          only_first_until = std::max(only_first_until, region_ends.back());
        }
      } else if (divergent && ir::has_any(inst.op, ir::kTerminator)) {
        const uint32_t landing = inst.op == Op::Return ? code_.size() : code_[ir::outermost_target(code_, inst)].imm;
        divergent_until = std::max(divergent_until, landing);
      } else if (index >= only_first_until) {
        if (is_write(inst) || (divergent && is_port(inst, Op::StoreOutput, Rate::Patch))) return false;
      }
    }
    return true;
  }

  const ir::Shader& shader_;
  const ir::Function& code_;
  ir::Table<ir::PortId, Extent> stores_;  // For each output.
  ir::Table<ir::PortId, uint8_t> read_back_;
  Extent writes_;  // To storage.
  Extent accesses_;
};

}  // namespace

Vec<uint32_t> find_results_to_share(const ir::Shader& shader) { return HullPlanner(shader).results_to_share(); }

HullPlan plan_hull(const ir::Shader& shader) { return HullPlanner(shader).plan(); }

}  // namespace dovetail::linker
