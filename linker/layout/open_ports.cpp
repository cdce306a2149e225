#include "linker/layout/open_ports.h"

namespace dovetail::linker {
namespace {

// Returns whether there was any.
bool retype_integers(ir::Ports& ports) {
  bool has_any = false;
  for (Port& port : ports) {
    if (port.built_in != BuiltIn::None || port.type == Type::F32) continue;
    port.type = Type::F32;
    port.interpolation = Interpolation::Constant;
    has_any = true;
  }
  return has_any;
}

void cast_accesses(Builder& b, const ir::Function& source, const ir::Marks& marks) {
  const Shader& shader = b.shader();
  ir::Copier copier(source, marks, b);
  while (const Inst* inst = copier.next()) {
    const ir::Immediate names = ir::info(inst->op).immediate;
    const bool is_access = names == ir::Immediate::Input || names == ir::Immediate::Output;
    if (!is_access ||
        (names == ir::Immediate::Input ? shader.inputs : shader.outputs)[inst->port()].type == inst->type) {
      copier.copy();
      continue;
    }
    if (inst->op == Op::StoreOutput) copier.operands()[0] = b.bitcast(Type::F32, copier.operands()[0]);
    const Value loaded = b.emit(inst->op, Type::F32, copier.operands(), inst->port());
    if (loaded) copier.bind(copier.index(), b.bitcast(inst->type, loaded));
  }
}

}  // namespace

void pass_integers_as_floats(const Options& options, Unit& unit) {
  Shader& shader = *unit.shader;
  const bool has_open_inputs = unit.producer == nullptr && unit.stage() != Stage::Vertex;
  const bool casts_inputs = has_open_inputs && retype_integers(shader.inputs);
  const bool casts_outputs = unit.open_outputs && retype_integers(shader.outputs);
  if (!casts_inputs && !casts_outputs) return;
  rewrite_entry(shader, "passing integers as floats", options, ir::Algebra::Off, cast_accesses);
  unit.liveness_is_stale = true;
}

}  // namespace dovetail::linker
