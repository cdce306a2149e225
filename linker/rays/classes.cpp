// Sorts the variables into classes. Both APIs want one type on both sides of a call, but real pipelines pass a vector
// for a struct that holds it, or a type that only begins the callee's, and drivers take that. So variables share a
// class if the fields of one begin those of the other, if a hit group has both, or if a callee that declares no data
// may be reached by either. Cost: sorting the types.
#include <algorithm>
#include <numeric>

#include "linker/rays/ray_pipeline.h"

namespace dovetail::linker {
namespace {

constexpr uint32_t kFieldBytes = 4;

RayChannel channel_into(Stage stage) { return stage == Stage::Callable ? RayChannel::Callable : RayChannel::Payload; }

std::span<const ir::Array> declared_fields(const RayPipeline& pipeline, const ClassUser& user) {
  const ir::RayVariable& variable = pipeline.variable(user);
  return std::span(pipeline.shader(user.stage).arrays).subspan(variable.first_field, variable.fields);
}

ClassId add_class(RayPipeline& pipeline, RayChannel channel) {
  if (pipeline.classes.size() == UINT16_MAX) {
    fail(ErrorKind::OverLimit, 0, "the pipeline is over the limit of %u types of ray data", UINT16_MAX);
  }
  return pipeline.classes.add(RayClass(pipeline.base.arena, channel));
}

// A field that is a float for one user and not for another is passed as its bits.
void join_class(RayPipeline& pipeline, ClassId id, const ClassUser& user) {
  RayClass& joined = pipeline.classes[id];
  const std::span<const ir::Array> fields = declared_fields(pipeline, user);
  for (size_t at = 0; at < fields.size(); ++at) {
    if (at == joined.fields.size()) joined.fields.push_back({.type = fields[at].type});
    if (joined.fields[at].type != fields[at].type) joined.fields[at].type = Type::I32;
  }
  joined.users.push_back(user);
  if (pipeline.variable(user).incoming) joined.callees |= ir::mask_of(pipeline.shader(user.stage).stage);
  joined.has_callers |= !pipeline.variable(user).incoming;
  pipeline.units[user.stage].classes[user.variable] = id;
}

// Finds a shader's incoming variables, and adds an empty one for each that DXR passes and it does not declare.
void complete_variables(RayPipeline& pipeline, uint32_t stage) {
  Shader& shader = pipeline.shader(stage);
  RayUnit& unit = pipeline.units[stage];
  const bool reports = shader.stage == Stage::Intersection;
  for (const RayVariableId id : shader.ray_variables.ids()) {
    const ir::RayVariable& variable = shader.ray_variables[id];
    if (variable.incoming || reports) (variable.channel == RayChannel::Attributes ? unit.attributes : unit.data) = id;
  }
  if (!unit.data && has_any(shader.stage, ir::kIsCalled)) {
    unit.data = shader.ray_variables.add({.channel = channel_into(shader.stage), .incoming = true});
  }
  if (!unit.attributes && (reports || has_any(shader.stage, ir::kTakesAttributes))) {
    unit.attributes = shader.ray_variables.add({.channel = RayChannel::Attributes, .incoming = !reports});
  }
  unit.classes.resize(shader.ray_variables.size());
  unit.may_run.resize(shader.ray_variables.size());
}

// The payloads, or the callable data.
class ChannelSorter {
 public:
  ChannelSorter(RayPipeline& pipeline, RayChannel channel)
      : pipeline_(pipeline),
        channel_(channel),
        users_(pipeline.base.arena),
        parents_(pipeline.base.arena),
        data_users_(pipeline.units.size(), pipeline.base.arena),
        may_run_(pipeline.base.arena) {
    for (uint32_t stage = 0; stage < pipeline.units.size(); ++stage) {
      const Shader& shader = pipeline.shader(stage);
      for (const RayVariableId id : shader.ray_variables.ids()) {
        const ir::RayVariable& variable = shader.ray_variables[id];
        if (variable.channel != channel) continue;
        if (variable.incoming) data_users_[stage] = size32(users_);
        if (variable.incoming || pipeline.base.units[stage].liveness.ray_variables[id] != 0)
          users_.push_back({stage, id});
      }
    }
    parents_.resize(users_.size());
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  // `may_run` has the stages that some call may run.
  void run(ir::StageMask may_run) {
    if (pipeline_.options.is_open) return keep_open();
    merge_prefixes();
    find_callers();
    check_stages(may_run);
    if (channel_ == RayChannel::Payload) merge_groups();
    for (const Stage stage : {Stage::AnyHit, Stage::ClosestHit, Stage::Miss, Stage::Callable}) merge_undeclared(stage);
    Vec<ClassId> classes(users_.size(), pipeline_.base.arena);
    for (uint32_t user = 0; user < users_.size(); ++user) {
      ClassId& id = classes[root(user)];
      if (!id) id = add_class(pipeline_, channel_);
      join_class(pipeline_, id, users_[user]);
    }
  }

 private:
  std::span<const ir::Array> fields(uint32_t user) const { return declared_fields(pipeline_, users_[user]); }

  ir::StageMask stage_of(uint32_t user) const { return ir::mask_of(pipeline_.shader(users_[user].stage).stage); }

  uint32_t root(uint32_t user) {
    while (parents_[user] != user) user = parents_[user] = parents_[parents_[user]];
    return user;
  }
  void merge(uint32_t first, uint32_t second) { parents_[root(second)] = root(first); }

  // In sorted order, the types that one begins follow it at once.
  void merge_prefixes() {
    Vec<uint32_t> order(parents_);
    order.erase_if([&](uint32_t user) { return fields(user).empty(); });
    std::ranges::sort(order, [&](uint32_t a, uint32_t b) {
      return std::ranges::lexicographical_compare(fields(a), fields(b), {}, &ir::Array::type, &ir::Array::type);
    });
    for (uint32_t at = 1, shortest = 0; at < order.size(); ++at) {
      const std::span<const ir::Array> prefix = fields(order[shortest]);
      const std::span<const ir::Array> other = fields(order[at]);
      if (std::ranges::mismatch(prefix, other, {}, &ir::Array::type, &ir::Array::type).in1 == prefix.end()) {
        merge(order[shortest], order[at]);
      } else {
        shortest = at;
      }
    }
  }

  void find_callers() {
    may_run_.resize(users_.size());
    for (uint32_t user = 0; user < users_.size(); ++user) {
      if (pipeline_.variable(users_[user]).incoming || fields(user).empty()) continue;
      may_run_[root(user)] |= pipeline_.units[users_[user].stage].may_run[users_[user].variable];
      if (!first_caller_) first_caller_ = user;
    }
    for (uint32_t user = 0; user < users_.size(); ++user) may_run_[user] = may_run_[root(user)];
  }

  // Whether it declares a type that no call passes.
  bool is_stranded(uint32_t user) const { return first_caller_ && may_run_[user] == 0 && !fields(user).empty(); }

  void fail_to_agree(uint32_t first, uint32_t second) const {
    ir::String text(pipeline_.base.arena);
    describe_user(pipeline_, users_[first], text);
    describe_user(pipeline_, users_[second], text.append(", cannot agree with "));
    within_unit(pipeline_, users_[second].stage,
                [&] { fail(ErrorKind::Invalid, pipeline_.variable(users_[second]).word, "%s", text.c_str()); });
  }

  // A pipeline may hold shaders that nothing calls, but not so that a call can only go wrong. It need not where a hit
  // group lacks the stage.
  void check_stages(ir::StageMask may_run) const {
    ir::StageMask callable = 0;
    for (const RayGroup& group : pipeline_.groups) {
      if (group.type == GroupType::General) continue;
      if (!group[Role::ClosestHit]) callable |= ir::mask_of(Stage::ClosestHit);
      if (!group[Role::AnyHit]) callable |= ir::mask_of(Stage::AnyHit);
    }
    for (uint32_t user = 0; user < users_.size(); ++user) {
      const bool is_callee = pipeline_.variable(users_[user]).incoming;
      if (is_callee && !is_stranded(user)) callable |= stage_of(user);
    }
    for (uint32_t user = 0; user < users_.size(); ++user) {
      if (!is_stranded(user)) continue;
      if ((stage_of(user) & may_run & ~callable) != 0) fail_to_agree(first_caller_.value_or(0), user);
      ir::String& notice = pipeline_.base.add_notice();
      describe_user(pipeline_, users_[user], notice.append("no call passes "));
    }
  }

  // A callee that declares no data suits every call that may run its stage, and a call that passes none every callee.
  void merge_undeclared(Stage stage) {
    const auto is_callee = [&](uint32_t user) { return pipeline_.variable(users_[user]).incoming; };
    const auto is_involved = [&](uint32_t user) {
      const auto [unit, variable] = users_[user];
      return is_callee(user) ? pipeline_.shader(unit).stage == stage
                             : (pipeline_.units[unit].may_run[variable] & ir::mask_of(stage)) != 0;
    };
    for (const bool of_callee : {true, false}) {
      const auto is_empty = [&](uint32_t user) {
        return is_involved(user) && is_callee(user) == of_callee && fields(user).empty();
      };
      uint32_t empty = 0;
      while (empty < users_.size() && !is_empty(empty)) ++empty;
      for (uint32_t user = 0; empty < users_.size() && user < users_.size(); ++user) {
        if (is_empty(user) || (is_involved(user) && is_callee(user) != of_callee)) merge(empty, user);
      }
    }
  }

  // A member whose type no call passes does no harm if the calls that suit the other never run it, as shadow rays skip
  // the closest-hit shader.
  void merge_groups() {
    const auto is_misled = [&](uint32_t user, uint32_t other) {
      return is_stranded(user) && (may_run_[other] & stage_of(user)) != 0;
    };
    for (const RayGroup& group : pipeline_.groups) {
      const std::optional<uint32_t>&closest = group[Role::ClosestHit], &any = group[Role::AnyHit];
      if (!closest || !any) continue;
      const uint32_t first = data_users_[*closest];
      const uint32_t second = data_users_[*any];
      if (is_misled(first, second) || is_misled(second, first)) fail_to_agree(first, second);
      merge(first, second);
    }
  }

  // Other libraries must arrive at the same struct: for a payload, the most words that the interface allows; for
  // callable data, which has no such bound, as many as it declares.
  void keep_open() {
    const uint32_t most = (pipeline_.options.max_payload_bytes + kFieldBytes - 1) / kFieldBytes;
    ClassId id;
    for (const ClassUser& user : users_) {
      const ir::RayVariable& variable = pipeline_.variable(user);
      if (channel_ == RayChannel::Payload && variable.fields > most) {
        within_unit(pipeline_, user.stage, [&] {
          fail(ErrorKind::Invalid, variable.word, "the payload takes %u bytes, but the libraries' interface allows %u",
               kFieldBytes * variable.fields, pipeline_.options.max_payload_bytes);
        });
      }
      if (!id || channel_ == RayChannel::Callable) {
        id = add_class(pipeline_, channel_);
        pipeline_.classes[id].fields.resize(channel_ == RayChannel::Payload ? most : variable.fields);
        pipeline_.classes[id].is_fixed = true;
      }
      join_class(pipeline_, id, user);
    }
  }

  RayPipeline& pipeline_;
  RayChannel channel_;
  Vec<ClassUser> users_;
  Vec<uint32_t> parents_;       // Of a union-find forest.
  Vec<uint32_t> data_users_;    // For each stage, the user that is its incoming variable.
  Vec<ir::StageMask> may_run_;  // For each user, by the calls that pass its type.
  std::optional<uint32_t> first_caller_;
};

// Each intersection shader has a class, which the hit shaders of its groups join. A hit object shows attributes to a
// shader outside the group, and in an open pipeline that shader may be another library's.
void form_attribute_classes(RayPipeline& pipeline) {
  const bool are_seen =
      pipeline.reads_object_attributes || (pipeline.options.is_open && pipeline.base.options.max_shader_model >= 9);
  pipeline.triangles = add_class(pipeline, RayChannel::Attributes);
  pipeline.classes[pipeline.triangles].fields.resize(2, {.type = Type::F32});
  pipeline.classes[pipeline.triangles].is_fixed = true;
  for (uint32_t stage = 0; stage < pipeline.units.size(); ++stage) {
    const Shader& shader = pipeline.shader(stage);
    for (const RayVariableId variable : shader.ray_variables.ids()) {
      if (shader.ray_variables[variable].channel != RayChannel::Attributes || shader.ray_variables[variable].incoming)
        continue;
      const ClassId id = add_class(pipeline, RayChannel::Attributes);
      pipeline.classes[id].is_fixed = are_seen || shader.stage != Stage::Intersection;
      join_class(pipeline, id, {stage, variable});
    }
  }
  for (const RayGroup& group : pipeline.groups) {
    for (const Role role : {Role::ClosestHit, Role::AnyHit}) {
      const std::optional<uint32_t>& stage = group[role];
      if (!stage) continue;
      RayClass& joined = pipeline.classes[pipeline.attributes_of(group)];
      joined.users.push_back({*stage, pipeline.units[*stage].attributes});
      joined.callees |= ir::mask_of(pipeline.shader(*stage).stage);
    }
  }
  for (RayClass& one : pipeline.classes) {
    if (one.channel != RayChannel::Attributes || one.users.empty()) continue;
    const auto callees = std::span(one.users).subspan(one.has_callers ? 1 : 0);
    std::ranges::sort(callees, {}, &ClassUser::stage);
    const auto end = std::unique(callees.begin(), callees.end(),
                                 [](const ClassUser& a, const ClassUser& b) { return a.stage == b.stage; });
    one.users.resize(one.users.size() - static_cast<size_t>(callees.end() - end));
  }
}

template <class Visit>
void for_each_call(const RayPipeline& pipeline, Visit visit) {
  for (uint32_t stage = 0; stage < pipeline.units.size(); ++stage) {
    const ir::Function& function = pipeline.shader(stage).entry();
    const ir::Marks& marks = pipeline.base.units[stage].liveness.entry();
    for (uint32_t index = 0; index < function.size(); ++index) {
      const Inst& inst = function[index];
      if (ir::info(inst.op).immediate == ir::Immediate::RayVariable && marks[index] != 0) visit(stage, inst);
    }
  }
}

CallFacts facts_of_call(const Shader& shader, const Inst& call) {
  constexpr uint64_t kOpaque = 1, kSkipClosestHit = 8;
  constexpr ir::StageMask kClosestHit = ir::mask_of(Stage::ClosestHit), kAnyHit = ir::mask_of(Stage::AnyHit),
                          kMiss = ir::mask_of(Stage::Miss);
  switch (call.op) {
    case Op::TraceRay: break;
    case Op::CallShader: return {ir::mask_of(Stage::Callable), false};
    case Op::ObjectTrace: return {kAnyHit, true};
    case Op::ObjectInvoke: return {kClosestHit | kMiss, true};
    default: return {kClosestHit | kAnyHit, true};
  }
  const Value flags = shader.entry().operands(call)[1];
  if (!flags.is_constant()) return {kClosestHit | kAnyHit | kMiss, true};
  const uint64_t bits = shader.constants.bits(flags);
  const bool skips = (bits & kSkipClosestHit) != 0;
  return {kMiss | (skips ? 0 : kClosestHit) | ((bits & kOpaque) != 0 ? 0 : kAnyHit), skips};
}

}  // namespace

void form_classes(RayPipeline& pipeline) {
  for (uint32_t stage = 0; stage < pipeline.units.size(); ++stage) {
    complete_variables(pipeline, stage);
    pipeline.base.units[stage].refresh_liveness();
  }
  ir::StageMask may_run = 0;
  for_each_call(pipeline, [&](uint32_t stage, const Inst& call) {
    const Shader& shader = pipeline.shader(stage);
    if (shader.ray_variables[call.ray_variable()].channel != RayChannel::Attributes) {
      may_run |= pipeline.units[stage].may_run[call.ray_variable()] |= facts_of_call(shader, call).may_run;
    }
    pipeline.units[stage].traces |=
        call.op == Op::TraceRay || call.op == Op::ObjectTrace || call.op == Op::ObjectInvoke;
    pipeline.has_hit_objects |= ir::has_any(call.op, ir::kOnHitObject);
    pipeline.reads_object_attributes |= call.op == Op::ObjectAttributes || call.op == Op::ObjectFromQuery;
  });
  for (const RayChannel channel : {RayChannel::Payload, RayChannel::Callable})
    ChannelSorter(pipeline, channel).run(may_run);
  form_attribute_classes(pipeline);
  for_each_call(pipeline, [&](uint32_t stage, const Inst& call) {
    const CallFacts facts = facts_of_call(pipeline.shader(stage), call);
    RayClass& called = pipeline.classes[pipeline.units[stage].classes[call.ray_variable()]];
    called.may_run |= facts.may_run;
    called.may_run_nothing |= facts.may_run_nothing;
  });
}

}  // namespace dovetail::linker
