#include "linker/primitives/redrawing.h"

#include <algorithm>
#include <array>

#include "ir/transform/resumable.h"
#include "linker/ports.h"
#include "linker/primitives/planning.h"
#include "linker/primitives/triangle.h"

namespace dovetail::linker {
namespace {

class Redrawer {
 public:
  Redrawer(const Pipeline& pipeline, Unit& unit, Builder& b)
      : options_(pipeline.options),
        shader_(*unit.shader),
        b_(b),
        draws_corners_(unit.redrawing == Redrawing::AsCorners),
        corners_(shader_.modes.output_primitive == ir::OutputPrimitive::LineStrip ? 2 : 3),
        count_(ir::add_array(shader_, ir::ArrayStorage::Local, Type::I32, 1)),
        outputs_(shader_.outputs.size(), pipeline.arena) {
    const Shader* fragment = known_fragment_shader(pipeline);
    for (const PortId port : outputs_.ids()) {
      if (!unit.writes(port)) continue;
      Output& output = outputs_[port];
      output.kept = ir::add_array(shader_, ir::ArrayStorage::Local, shader_.outputs[port].type, corners_ - 1);
      output.is_flat = is_flat(shader_.outputs[port], fragment);
      const bool varies = shader_.outputs[port].built_in == BuiltIn::None;
      if (output.is_flat && varies && is_captured(shader_.outputs[port]))
        output.captured = separate_capture(shader_, port);
    }
    // Points face the front unless the shader says otherwise.
    const bool may_face_back = draws_corners_ && !options_.state.cull_back;
    if (may_face_back && (fragment == nullptr || find_port(fragment->inputs, BuiltIn::FrontFacing))) {
      facing_ = ensure_output(shader_, BuiltIn::FrontFacing, 0, Type::I32);
    }
  }

  void run(const ir::Function& source, const ir::Marks& marks) {
    set_count(b_.i32(0));
    ir::Copier copier(source, marks, b_);
    while (const Inst* inst = copier.next()) {
      switch (inst->op) {
        case Op::StoreOutput: outputs_[inst->port()].current = copier.operands()[0]; break;
        case Op::EmitVertex: add_vertex(); break;
        case Op::EndPrimitive: set_count(b_.i32(0)); break;
        case Op::Return: store_once(); [[fallthrough]];
        default: copier.copy();
      }
    }
    const uint32_t vertices = std::max(shader_.modes.output_vertices, corners_);
    shader_.modes.output_vertices = (vertices - corners_ + 1) * corners_;
    if (draws_corners_) shader_.modes.output_primitive = ir::OutputPrimitive::Points;
  }

 private:
  struct Output {
    ArrayId kept;     // The strip's vertices before this one. None if the port is never stored.
    PortId captured;  // The copy that transform feedback takes, which keeps each vertex's own value.
    bool is_flat = false;
    Value current;
    std::array<Value, 3> at;  // Each corner of the primitive being drawn.
  };

  void set_count(Value count) { b_.emit(Op::StoreArray, Type::I32, {b_.i32(0), count}, count_); }
  void store(PortId port, Value value) { b_.emit(Op::StoreOutput, value.type(), {value}, port); }

  void add_vertex() {
    const Value count = b_.emit(Op::LoadArray, Type::I32, {b_.i32(0)}, count_);
    const Value is_even = b_.with(Op::IEq, b_.with(Op::And, count, 1), 0);
    for (const PortId port : outputs_.ids()) {
      if (outputs_[port].kept) keep(outputs_[port], shader_.outputs[port].type, is_even);
    }
    set_count(b_.plus(count, 1));
    b_.when(b_.binary(Op::ULe, b_.i32(corners_ - 1), count), [&] { draws_corners_ ? draw_corners(is_even) : draw(); });
  }

  void keep(Output& output, Type type, Value is_even) {
    const Value own = output.current ? std::exchange(output.current, Value()) : b_.zero(type);
    output.at[corners_ - 1] = own;
    for (uint32_t slot = 0; slot + 1 < corners_; ++slot) {
      const Value old = output.at[slot] = b_.emit(Op::LoadArray, type, {b_.i32(slot)}, output.kept);
      const Value next = corners_ == 2 ? own : slot == 0 ? b_.select(is_even, own, old) : b_.select(is_even, old, own);
      b_.emit(Op::StoreArray, type, {b_.i32(slot), next}, output.kept);
    }
  }

  void draw(Value is_front = {}) {
    for (uint32_t corner = 0; corner < corners_; ++corner) {
      for (const PortId port : outputs_.ids()) {
        const Output& output = outputs_[port];
        if (output.kept) store(port, output.at[output.is_flat ? corners_ - 1 : corner]);
        if (output.captured) store(output.captured, output.at[corner]);
      }
      if (facing_) store(facing_, b_.convert(Op::ZExt, Type::I32, is_front));
      b_.emit(Op::EmitVertex, Type::Void, {b_.i32(0)});
    }
    if (!draws_corners_) b_.emit(Op::EndPrimitive, Type::Void, {b_.i32(0)});
    has_stored_ = true;
  }

  void draw_corners(Value is_even) {
    const PipelineState& state = options_.state;
    Triangle triangle;
    for (const PortId id : outputs_.ids()) {
      const Port& port = shader_.outputs[id];
      auto& [first, second, last] = outputs_[id].at;
      if (!outputs_[id].kept) continue;
      if (outputs_[id].is_flat && !state.last_vertex_provokes) last = b_.select(is_even, first, second);
      if (port.built_in == BuiltIn::Position) triangle.position[port.component] = outputs_[id].at;
      if (port.built_in == BuiltIn::ViewportIndex) triangle.viewport = last;
      // It is the triangle that is culled, and only if all its corners are outside.
      if (port.built_in == BuiltIn::CullDistance) {
        first = second = last = b_.binary(Op::FMax, b_.binary(Op::FMax, first, second), last);
      }
    }
    const Value is_front = is_front_facing(state, b_, triangle);
    b_.when(b_.select(is_front, b_.boolean(!state.cull_front), b_.boolean(!state.cull_back)), [&] {
      if (state.depth_bias)
        outputs_[find_port(shader_.outputs, BuiltIn::Position, 2)].at = biased_z(options_, b_, triangle);
      draw(is_front);
    });
  }

  // The validator wants a store of each system value, even where no primitive is ever complete.
  void store_once() {
    for (const PortId port : outputs_.ids()) {
      outputs_[port].current = {};
      if (!has_stored_ && outputs_[port].kept) store(port, b_.zero(shader_.outputs[port].type));
    }
  }

  const Options& options_;
  Shader& shader_;
  Builder& b_;
  bool draws_corners_;
  uint32_t corners_;
  ArrayId count_;  // Of the vertices in the strip so far.
  PerPort<Output> outputs_;
  PortId facing_;
  bool has_stored_ = false;
};

}  // namespace

void redraw_primitives(const Pipeline& pipeline, Unit& geometry) {
  const Options& options = pipeline.options;
  if (std::ranges::any_of(geometry.shader->outputs, [](const Port& port) { return port.stream != 0; })) {
    fail(ErrorKind::Unsupported, 0, "D3D12 allows streams other than 0 only for points");
  }
  geometry.refresh_liveness();
  rewrite_entry(*geometry.shader, "redrawing", options, geometry.is_added ? ir::Algebra::On : algebra_of(options),
                [&](Builder& b, const ir::Function& source, const ir::Marks& marks) {
                  Redrawer(pipeline, geometry, b).run(source, marks);
                });
  geometry.liveness_is_stale = true;
}

}  // namespace dovetail::linker
