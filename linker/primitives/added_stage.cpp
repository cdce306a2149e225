#include "linker/primitives/added_stage.h"

#include "linker/ports.h"

namespace dovetail::linker {
namespace {

// A distance's place in a signature follows from its array's length, so such an array passes whole or not at all.
bool is_passed_on(const Shader& previous, const ir::Liveness& liveness, PortId output) {
  const BuiltIn built_in = previous.outputs[output].built_in;
  if (!is_distance(built_in)) return liveness.outputs[output] != 0;
  for (const PortId i : previous.outputs.ids()) {
    if (previous.outputs[i].built_in == built_in && liveness.outputs[i] != 0) return true;
  }
  return false;
}

// Input n feeds output n. They are what `previous` stores, and last the primitive's id.
void declare_ports(Shader& shader, const Shader& previous) {
  const ir::Liveness liveness = ir::find_liveness(previous);
  for (const PortId i : previous.outputs.ids()) {
    if (!is_passed_on(previous, liveness, i)) continue;
    shader.outputs.push_back(previous.outputs[i]);
    shader.outputs.back().word = 0;
    shader.inputs.push_back(shader.outputs.back());
    shader.inputs.back().arrayed = true;
  }
  shader.outputs.push_back({.built_in = BuiltIn::PrimitiveId, .type = Type::I32, .declared_float = false});
  shader.inputs.push_back(shader.outputs.back());
}

void declare_primitives(ir::Modes& modes, Topology topology) {
  using In = ir::InputPrimitive;
  using Out = ir::OutputPrimitive;
  modes.output_vertices = vertices_of(topology);
  if (modes.output_vertices == 1) {
    modes.input_primitive = In::Points;
    modes.output_primitive = Out::Points;
  } else if (modes.output_vertices == 2) {
    modes.input_primitive = has_adjacency(topology) ? In::LinesAdjacency : In::Lines;
    modes.output_primitive = Out::LineStrip;
  } else {
    modes.input_primitive = has_adjacency(topology) ? In::TrianglesAdjacency : In::Triangles;
    modes.output_primitive = Out::TriangleStrip;
  }
}

}  // namespace

Shader* make_passing_stage(const Shader& previous, Topology topology) {
  ir::Arena& arena = previous.arena();
  Shader& shader = *arena.make<Shader>(arena, Stage::Geometry);
  shader.names = previous.names;
  shader.modes.capture_strides = previous.modes.capture_strides;
  declare_primitives(shader.modes, topology);
  declare_ports(shader, previous);

  Builder b(shader, shader.functions.emplace_back(arena));
  const uint32_t count = shader.modes.output_vertices;
  for (uint32_t corner = 0; corner < count; ++corner) {
    const Value vertex = b.i32(!has_adjacency(topology) ? corner : count == 2 ? corner + 1 : 2 * corner);
    for (const PortId port : shader.inputs.ids()) {
      const Port& input = shader.inputs[port];
      const Value value = b.emit(Op::LoadInput, input.type, {input.arrayed ? vertex : Value()}, port);
      b.emit(Op::StoreOutput, input.type, {value}, port);
    }
    b.emit(Op::EmitVertex, Type::Void, {b.i32(0)});
  }
  b.ret();
  return &shader;
}

}  // namespace dovetail::linker
