// Decides for each field of a class:
//
//   nobody reads it                       it goes, with the code that fed it
//   all who write it write one constant   readers get the constant
//   no callee touches it                  it stays in the caller
//
// A callee's store never makes the caller's dead, since the call may reach another shader, or none. What is read
// depends on what is stored, and recursion makes that a cycle, so liveness starts from nothing and grows. Cost: a
// liveness of each shader whose needs have grown, in at most kMostRounds rounds.
#include <algorithm>

#include "linker/rays/ray_pipeline.h"

namespace dovetail::linker {
namespace {

constexpr uint32_t kMostRounds = 8;
constexpr uint32_t kMostAttributeFields = 8;  // D3D12_RAYTRACING_MAX_ATTRIBUTE_SIZE_IN_BYTES.
constexpr uint32_t kQualifierModel = 6;
constexpr ir::StageMask kEndsRay = ir::mask_of(Stage::ClosestHit, Stage::Miss);

// What the live code of one shader does with one of its fields.
struct FieldUse {
  bool is_loaded = false;
  bool varies = false;
  uint32_t stores = 0;
  uint32_t constant = 0;
};

struct ShaderUse {
  explicit ShaderUse(ir::Arena& arena) : fields(arena), calls(arena) {}

  ir::Table<ArrayId, FieldUse> fields;
  ir::Table<RayVariableId, uint32_t> calls;
};

void find_uses(const Unit& unit, ShaderUse& use) {
  const Shader& shader = *unit.shader;
  const ir::Function& function = shader.entry();
  use.fields.assign(shader.arrays.size(), {});
  use.calls.assign(shader.ray_variables.size(), 0);
  for (uint32_t index = 0; index < function.size(); ++index) {
    if (unit.liveness.entry()[index] == 0) continue;
    const Inst& inst = function[index];
    if (inst.op == Op::LoadArray) use.fields[inst.array()].is_loaded = true;
    if (ir::info(inst.op).immediate == ir::Immediate::RayVariable) ++use.calls[inst.ray_variable()];
    if (inst.op != Op::StoreArray) continue;
    FieldUse& field = use.fields[inst.array()];
    const Value value = inst.operands[1];
    const auto bits = static_cast<uint32_t>(value.is_constant() ? shader.constants.bits(value) : 0);
    field.varies |= !value.is_constant() || (field.stores != 0 && field.constant != bits);
    field.constant = bits;
    ++field.stores;
  }
}

void note_constant(ClassField& field, uint32_t bits) {
  field.varies |= field.constant.value_or(bits) != bits;
  field.constant = bits;
}

class FieldPlanner {
 public:
  explicit FieldPlanner(RayPipeline& pipeline)
      : pipeline_(pipeline),
        options_(pipeline.base.options),
        uses_(pipeline.units.size(), ShaderUse(pipeline.base.arena), pipeline.base.arena) {
    const auto is_hit_group = [](const RayGroup& group) { return group.type != GroupType::General; };
    has_bare_group_ = std::ranges::any_of(
        pipeline.groups, [&](const RayGroup& group) { return is_hit_group(group) && !group[Role::ClosestHit]; });
  }

  void run() {
    refresh_uses(true);
    for (RayClass& one : pipeline_.classes) find_writes(one);
    for (uint32_t round = 0; mark_needed_stores() || round == 0; ++round) {
      if (round == kMostRounds) {
        assume_all_are_read();
        break;
      }
      refresh_uses(false);
      for (RayClass& one : pipeline_.classes) find_reads(one);
    }
    for (const ClassId id : pipeline_.classes.ids()) place_fields(id);
  }

 private:
  // Calls `visit(field, array)` for each field that a user both declares and shares with its class.
  template <class Visit>
  void for_each_field(RayClass& one, const ClassUser& user, Visit visit) {
    const ir::RayVariable& variable = pipeline_.variable(user);
    for (uint32_t at = 0; at < std::min(variable.fields, size32(one.fields)); ++at)
      visit(one.fields[at], variable.field(at));
  }

  ir::StageMask stage_of(const ClassUser& user) const { return ir::mask_of(pipeline_.shader(user.stage).stage); }
  // A callee that no call can run neither reads nor writes.
  bool can_run(const RayClass& one, const ClassUser& user) const {
    return one.is_fixed || !pipeline_.variable(user).incoming || (one.may_run & stage_of(user)) != 0;
  }

  void refresh_uses(bool all) {
    for (uint32_t stage = 0; stage < uses_.size(); ++stage) {
      Unit& unit = pipeline_.base.units[stage];
      if (!all && !unit.liveness_is_stale) continue;
      unit.refresh_liveness();
      find_uses(unit, uses_[stage]);
    }
  }

  // Whether a closest-hit or miss shader replaces the field in every call, unless the record is null.
  bool is_always_overwritten(const RayClass& one, const ClassField& field) const {
    const ir::StageMask last = one.channel == RayChannel::Callable ? ir::mask_of(Stage::Callable) : kEndsRay;
    const bool may_run_nothing = one.may_run_nothing || (one.channel == RayChannel::Payload && has_bare_group_);
    return !may_run_nothing && (one.callees & last) == last && (field.passers & last) == 0;
  }

  // With every store still counted as needed.
  void find_writes(RayClass& one) {
    Vec<uint8_t> is_loaded_by_callee(one.fields.size(), pipeline_.base.arena);
    for (const ClassUser& user : one.users) {
      if (!can_run(one, user)) continue;
      const ir::RayVariable& variable = pipeline_.variable(user);
      const ShaderUse& shader = uses_[user.stage];
      for (uint32_t at = 0; at < one.fields.size(); ++at) {
        ClassField& field = one.fields[at];
        const FieldUse use = at < variable.fields ? shader.fields[variable.field(at)] : FieldUse{};
        field.varies |= use.varies;
        if (use.stores != 0) note_constant(field, use.constant);
        if (!variable.incoming) {
          field.caller_writes |= use.stores != 0;
          field.may_be_unset |= use.stores < shader.calls[user.variable];
          continue;
        }
        if (use.stores != 0) field.writers |= stage_of(user);
        if (use.stores == 0 || use.is_loaded) field.passers |= stage_of(user);
        is_loaded_by_callee[at] |= use.is_loaded ? 1 : 0;
      }
    }
    for (uint32_t at = 0; at < one.fields.size(); ++at) {
      // What a caller leaves unset reads as zero, as any variable does, unless nobody can see it.
      ClassField& field = one.fields[at];
      field.may_be_unset &= is_loaded_by_callee[at] != 0 || !is_always_overwritten(one, field);
      if (field.may_be_unset || !field.constant) note_constant(field, 0);
      if (!one.is_fixed) field.fate = options_.optimise && !field.varies ? FieldFate::Constant : FieldFate::Unread;
    }
  }

  static bool is_store_needed(const RayClass& one, const ClassField& field, bool incoming, Stage stage) {
    if (one.is_fixed) return true;
    if (field.fate == FieldFate::Constant) return false;
    if (!incoming) return field.readers != 0 || field.caller_reads;
    return field.caller_reads || (stage == Stage::AnyHit && field.readers != 0);
  }

  // Returns whether any changed.
  bool mark_needed_stores() {
    bool changed = false;
    for (RayClass& one : pipeline_.classes) {
      for (const ClassUser& user : one.users) {
        Unit& unit = pipeline_.base.units[user.stage];
        const bool incoming = pipeline_.variable(user).incoming;
        for_each_field(one, user, [&](const ClassField& field, ArrayId array) {
          if (incoming && one.channel == RayChannel::Attributes) return;
          const bool needed = can_run(one, user) && is_store_needed(one, field, incoming, unit.stage());
          if (std::exchange(unit.shader->arrays[array].needed, needed) != needed)
            unit.liveness_is_stale = changed = true;
        });
      }
    }
    return changed;
  }

  void find_reads(RayClass& one) {
    for (const ClassUser& user : one.users) {
      if (!can_run(one, user)) continue;
      const bool incoming = pipeline_.variable(user).incoming;
      for_each_field(one, user, [&](ClassField& field, ArrayId array) {
        if (!uses_[user.stage].fields[array].is_loaded) return;
        field.readers |= incoming ? stage_of(user) : 0;
        field.caller_reads |= !incoming;
      });
    }
  }

  void assume_all_are_read() {
    for (RayClass& one : pipeline_.classes) {
      for (ClassField& field : one.fields) {
        field.readers = one.callees & one.may_run;
        field.caller_reads = one.channel != RayChannel::Attributes;
      }
    }
    mark_needed_stores();
  }

  // DXR's rules: a field is undefined for a stage that does not say `read`, and one that says only `write` destroys it,
  // even through a null record. Some earlier stage must write what is read, and some later one read what is written.
  uint8_t qualifiers_of(const RayClass& one, const ClassField& field) const {
    using ir::PayloadUser;
    constexpr ir::StageMask kAnyHit = ir::mask_of(Stage::AnyHit);
    const bool is_result_only = !field.caller_writes && !field.may_be_unset && field.readers == 0 &&
                                (field.writers & kAnyHit) == 0 && is_always_overwritten(one, field);
    unsigned access = (is_result_only ? 0 : written_by(PayloadUser::Caller)) |
                      (field.caller_reads && field.writers != 0 ? read_by(PayloadUser::Caller) : 0);
    const auto add = [&](Stage stage, PayloadUser user, bool is_never_null) {
      const ir::StageMask mask = ir::mask_of(stage);
      const bool writes = (field.writers & mask) != 0;
      const bool replaces = is_result_only || (is_never_null && (field.passers & mask) == 0);
      if (writes) access |= written_by(user);
      if ((field.readers & mask) != 0 || (writes && !replaces)) access |= read_by(user);
    };
    add(Stage::AnyHit, PayloadUser::AnyHit, false);
    add(Stage::ClosestHit, PayloadUser::ClosestHit, pipeline_.options.no_null_closest_hit);
    add(Stage::Miss, PayloadUser::Miss, pipeline_.options.no_null_miss);
    return static_cast<uint8_t>(access);
  }

  // Libraries that are linked apart must name equal structs alike, and so must attributes that a hit object shows.
  static uint16_t layout_of(const RayClass& one, ClassId id) {
    if (one.channel != RayChannel::Attributes) return static_cast<uint16_t>(one.is_fixed ? one.members : id.index());
    uint32_t shape = 1U << one.members;
    for (const ClassField& field : one.fields) {
      if (field.fate == FieldFate::Kept && field.type == Type::F32) shape |= 1U << field.member;
    }
    return static_cast<uint16_t>(shape);
  }

  void place_fields(ClassId id) {
    RayClass& one = pipeline_.classes[id];
    const bool qualifies = one.channel == RayChannel::Payload && !one.is_fixed && options_.optimise &&
                           options_.max_shader_model >= kQualifierModel && !pipeline_.has_hit_objects;
    for (ClassField& field : one.fields) {
      if (one.is_fixed) {
        field.readers = field.writers = ir::kAllStages;
        field.caller_reads = true;
      } else if (field.fate != FieldFate::Constant) {
        // Only an any-hit shader writes for another callee.
        if (!field.caller_reads) field.writers &= field.readers != 0 ? ir::mask_of(Stage::AnyHit) : 0;
        const bool is_shared = field.readers != 0 || field.writers != 0;
        field.fate = is_shared ? FieldFate::Kept : field.caller_reads ? FieldFate::Private : FieldFate::Unread;
      }
      if (field.fate != FieldFate::Kept) continue;
      field.member = one.members++;
      if (qualifies) field.access = qualifiers_of(one, field);
    }
    if (one.channel == RayChannel::Attributes && one.members > kMostAttributeFields) {
      within_unit(pipeline_, one.users[0].stage, [&] {
        fail(ErrorKind::Unsupported, pipeline_.variable(one.users[0]).word,
             "the hit attributes take %u bytes, but D3D12 allows at most %u", 4 * one.members,
             4 * kMostAttributeFields);
      });
    }
    one.layout = layout_of(one, id);
  }

  RayPipeline& pipeline_;
  const Options& options_;
  Vec<ShaderUse> uses_;
  bool has_bare_group_;  // A hit group without a closest-hit shader.
};

}  // namespace

void settle_fields(RayPipeline& pipeline) { FieldPlanner(pipeline).run(); }

}  // namespace dovetail::linker
