#include "linker/lower/added_stage.h"

#include <algorithm>
#include <array>

#include "linker/lower/clip_space.h"
#include "linker/ports.h"

namespace dovetail::linker {
namespace {

constexpr uint32_t kCorners = 3;

// A distance's place in a signature follows from its array's length, so such an array passes whole or not at all.
bool is_passed_on(const Shader& previous, const ir::Liveness& liveness, PortId output) {
  const BuiltIn built_in = previous.outputs[output].built_in;
  if (built_in != BuiltIn::ClipDistance && built_in != BuiltIn::CullDistance) return liveness.outputs[output] != 0;
  for (const PortId i : previous.outputs.ids()) {
    if (previous.outputs[i].built_in == built_in && liveness.outputs[i] != 0) return true;
  }
  return false;
}

// Input n feeds output n. They are what `previous` stores, and last the primitive's id.
Shader& declare_stage(const Shader& previous, ir::InputPrimitive primitive, uint32_t vertices, bool with_size) {
  ir::Arena& arena = previous.arena();
  Shader& shader = *arena.make<Shader>(arena, Stage::Geometry);
  shader.modes.input_primitive = primitive;
  shader.modes.output_primitive = ir::OutputPrimitive::Points;
  shader.modes.output_vertices = vertices;
  shader.names = previous.names;
  shader.functions.emplace_back(arena);
  const ir::Liveness liveness = ir::find_liveness(previous);
  for (const PortId i : previous.outputs.ids()) {
    if (!is_passed_on(previous, liveness, i) || (previous.outputs[i].built_in == BuiltIn::PointSize && !with_size))
      continue;
    shader.outputs.push_back(previous.outputs[i]);
    shader.outputs.back().word = 0;
    shader.inputs.push_back(shader.outputs.back());
    shader.inputs.back().arrayed = true;
  }
  shader.outputs.push_back({.built_in = BuiltIn::PrimitiveId, .type = Type::I32, .declared_float = false});
  shader.inputs.push_back(shader.outputs.back());
  return shader;
}

Value load(Builder& b, PortId input, uint32_t vertex) {
  const Port& port = b.shader().inputs[input];
  return b.emit(Op::LoadInput, port.type, {port.arrayed ? b.i32(vertex) : Value()}, input);
}

void pass_on(Builder& b, PortId port, uint32_t vertex) {
  const Value value = load(b, port, vertex);
  b.emit(Op::StoreOutput, value.type(), {value}, port);
}

// Whether all of a triangle has the value of its first vertex.
bool is_flat(const Port& output, const Shader* fragment) {
  if (output.type != Type::F32) return true;
  if (fragment == nullptr || output.built_in != BuiltIn::None) return output.interpolation == Interpolation::Constant;
  return std::ranges::any_of(fragment->inputs, [&](const Port& input) {
    return input.built_in == BuiltIn::None && input.location == output.location &&
           input.component == output.component && input.interpolation == Interpolation::Constant;
  });
}

// The determinant of the corners' (x, y, w), in D3D12's clip space, is positive if they run counter-clockwise on the
// screen. Unlike the projected area, it holds for corners behind the eye too.
Value is_front_facing(const Options& options, Builder& b) {
  const auto load_built_in = [&](BuiltIn built_in, uint8_t component, uint32_t vertex, Value absent) {
    const PortId input = find_port(b.shader().inputs, built_in, component);
    return input ? load(b, input, vertex) : absent;
  };
  const Value viewport = load_built_in(BuiltIn::ViewportIndex, 0, 0, {});
  std::array<Value, kCorners> x;
  std::array<Value, kCorners> y;
  std::array<Value, kCorners> w;
  for (uint32_t i = 0; i < kCorners; ++i) {
    x[i] = load_built_in(BuiltIn::Position, 0, i, b.f32(0));
    y[i] = adjust_y(options, b, load_built_in(BuiltIn::Position, 1, i, b.f32(0)), viewport);
    w[i] = load_built_in(BuiltIn::Position, 3, i, b.f32(1));
  }
  std::array<Value, kCorners> minors;
  for (uint32_t i = 0; i < kCorners; ++i) {
    const Value forward = b.binary(Op::FMul, x[(i + 1) % kCorners], y[(i + 2) % kCorners]);
    minors[i] = b.binary(Op::FSub, forward, b.binary(Op::FMul, x[(i + 2) % kCorners], y[(i + 1) % kCorners]));
  }
  const Value determinant = b.emit(Op::Dot3, Type::F32, {w[0], w[1], w[2], minors[0], minors[1], minors[2]});
  return options.state.clockwise_front ? b.binary(Op::FOLt, determinant, b.f32(0))
                                       : b.binary(Op::FOLt, b.f32(0), determinant);
}

}  // namespace

Shader* make_point_stage(const Shader& previous) {
  Shader& shader = declare_stage(previous, ir::InputPrimitive::Points, 1, true);
  Builder b(shader, shader.entry());
  for (const PortId i : shader.inputs.ids()) pass_on(b, i, 0);
  b.emit(Op::EmitVertex, Type::Void, {b.i32(0)});
  b.ret();
  return &shader;
}

Shader* make_corner_stage(const Options& options, const Shader& previous, const Shader* fragment) {
  const PipelineState& state = options.state;
  Shader& shader = declare_stage(previous, ir::InputPrimitive::Triangles, kCorners, false);
  const bool tells_facing = fragment == nullptr || find_port(fragment->inputs, BuiltIn::FrontFacing);
  const PortId facing = tells_facing ? ensure_output(shader, BuiltIn::FrontFacing, 0, Type::I32) : PortId();
  Builder b(shader, shader.entry());
  const Value is_front = is_front_facing(options, b);
  b.when(b.select(is_front, b.boolean(!state.cull_front), b.boolean(!state.cull_back)), [&] {
    for (uint32_t corner = 0; corner < kCorners; ++corner) {
      for (const PortId i : shader.inputs.ids()) pass_on(b, i, is_flat(shader.outputs[i], fragment) ? 0 : corner);
      if (tells_facing) b.emit(Op::StoreOutput, Type::I32, {b.convert(Op::ZExt, Type::I32, is_front)}, facing);
      b.emit(Op::EmitVertex, Type::Void, {b.i32(0)});
    }
  });
  b.ret();
  return &shader;
}

}  // namespace dovetail::linker
