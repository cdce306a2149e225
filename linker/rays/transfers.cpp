// Puts the struct of its class in the place of each variable's own fields.
//
//   store_array @seed, 0, %s          store_array @member0, 0, %s
//   store_array @unread, 0, %u        trace_ray @0, ...
//   trace_ray @0, ...          gives  %t = load_array @member1, 0
//   %again = load_array @seed, 0      (%again is %s, since no callee writes it)
//   %t = load_array @distance, 0
//
// It relies on the order in ir/rays.h, so it comes before any optimisation. Cost: one copy.
#include "linker/rays/ray_pipeline.h"

namespace dovetail::linker {
namespace {

class TransferRewriter {
 public:
  TransferRewriter(const RayPipeline& pipeline, Shader& shader)
      : pipeline_(pipeline),
        shader_(shader),
        origins_(shader.arrays.size(), shader.arena()),
        variables_(shader.ray_variables.size(), shader.arena()) {}

  // Gives the variable new fields, which are the members of the class.
  void redeclare(RayVariableId id, ClassId class_id) {
    const RayClass& one = pipeline_.classes[class_id];
    ir::RayVariable& variable = shader_.ray_variables[id];
    variables_[id] = {&one, variable};
    for (uint32_t at = 0; at < variable.fields; ++at) origins_[variable.field(at)] = {id, at};
    variable.first_field = size32(shader_.arrays);
    variable.fields = std::max(one.members, 1U);  // A struct cannot be empty.
    variable.layout = one.layout;
    shader_.arrays.resize(variable.first_field + variable.fields, {.storage = ir::ArrayStorage::RayField, .length = 1});
    for (const ClassField& field : one.fields) {
      if (field.fate != FieldFate::Kept) continue;
      ir::Array& member = shader_.arrays[variable.field(field.member)];
      member.type = field.type;
      member.access = field.access;
    }
  }

  void run(const ir::Liveness& liveness) {
    const Options& options = pipeline_.base.options;
    ir::run_pass(shader_, "ray data", options.watch, [&](ir::Pass& pass) {
      pass.rebuild(kEntryPoint, algebra_of(options), [&](Builder& b, const ir::Function& source) {
        ir::Copier copier(source, liveness.entry(), b);
        while (const Inst* inst = copier.next()) rewrite(b, copier, *inst);
      });
    });
  }

 private:
  // Of one of the old fields.
  struct Origin {
    RayVariableId variable;
    uint32_t position = 0;
    Value stored;  // For the next call.
    Value sent;    // With the last call.
  };
  struct Redeclared {
    const RayClass* to = nullptr;
    ir::RayVariable before;
  };

  void rewrite(Builder& b, ir::Copier& copier, const Inst& inst) {
    const bool is_field = (inst.op == Op::LoadArray || inst.op == Op::StoreArray) && origins_[inst.array()].variable;
    if (is_field && inst.op == Op::LoadArray)
      return copier.bind(copier.index(), load(b, origins_[inst.array()], inst.type));
    if (is_field) return store(b, inst.array(), copier.operands()[1]);
    if (ir::info(inst.op).immediate == ir::Immediate::RayVariable && inst.op != Op::ObjectAttributes)
      send(b, inst.ray_variable());
    copier.copy();
  }

  void store_member(Builder& b, RayVariableId id, const ClassField& field, Value value) const {
    const Value cast = value ? b.bitcast(field.type, value) : b.zero(field.type);
    b.emit(Op::StoreArray, field.type, {b.i32(0), cast}, shader_.ray_variables[id].field(field.member));
  }

  void store(Builder& b, ArrayId array, Value value) {
    Origin& origin = origins_[array];
    const Redeclared& variable = variables_[origin.variable];
    if (!variable.before.incoming) {
      origin.stored = value;
      return;
    }
    const ClassField& field = variable.to->fields[origin.position];
    if (field.fate == FieldFate::Kept && shader_.arrays[array].needed) store_member(b, origin.variable, field, value);
  }

  // A field that this caller lacks or has not set is zero, for a callee or for the caller itself.
  void send(Builder& b, RayVariableId id) {
    const auto& [to, before] = variables_[id];
    if (to == nullptr) return;
    for (uint32_t at = 0; at < to->fields.size(); ++at) {
      const ClassField& field = to->fields[at];
      Value value;
      if (at < before.fields) {
        Origin& origin = origins_[before.field(at)];
        value = origin.sent = std::exchange(origin.stored, Value());
      }
      const bool is_taken = field.access == 0 || (field.access & written_by(ir::PayloadUser::Caller)) != 0;
      if (field.fate == FieldFate::Kept && is_taken) store_member(b, id, field, value);
    }
  }

  Value load(Builder& b, const Origin& origin, Type type) const {
    const auto& [to, before] = variables_[origin.variable];
    if (origin.position >= to->fields.size()) return b.zero(type);
    const ClassField& field = to->fields[origin.position];
    if (field.fate == FieldFate::Constant) return b.constant(type, field.constant.value_or(0));
    if (!before.incoming && field.writers == 0) return origin.sent ? origin.sent : b.zero(type);
    if (field.fate != FieldFate::Kept) return b.zero(type);  // No call runs this shader.
    const ArrayId member = shader_.ray_variables[origin.variable].field(field.member);
    return b.bitcast(type, b.emit(Op::LoadArray, field.type, {b.i32(0)}, member));
  }

  const RayPipeline& pipeline_;
  Shader& shader_;
  ir::Table<ArrayId, Origin> origins_;
  ir::Table<RayVariableId, Redeclared> variables_;
};

}  // namespace

void rewrite_transfers(const RayPipeline& pipeline, uint32_t stage, ClassId attributes) {
  Unit& unit = pipeline.base.units[stage];
  const RayUnit& rays = pipeline.units[stage];
  unit.refresh_liveness();
  TransferRewriter rewriter(pipeline, *unit.shader);
  for (const RayVariableId id : rays.classes.ids()) {
    if (rays.classes[id]) rewriter.redeclare(id, rays.classes[id]);
  }
  if (attributes) rewriter.redeclare(rays.attributes, attributes);
  rewriter.run(unit.liveness);
  unit.liveness_is_stale = true;
}

void rewrite_attributes(const RayPipeline& pipeline, Shader& shader, RayVariableId variable, ClassId attributes) {
  const ir::Liveness liveness = ir::find_liveness(shader);
  TransferRewriter rewriter(pipeline, shader);
  rewriter.redeclare(variable, attributes);
  rewriter.run(liveness);
}

}  // namespace dovetail::linker
