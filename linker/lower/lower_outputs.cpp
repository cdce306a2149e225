#include "linker/lower/lower_outputs.h"

#include <algorithm>

#include "linker/lower/clip_space.h"
#include "linker/lower/lower_inputs.h"
#include "linker/ports.h"

namespace dovetail::linker {
namespace {

// Outside every clip volume, so that a primitive without a position draws nothing.
constexpr std::array<float, 4> kNowhere = {0, 0, 0, -1};
constexpr std::array<float, 4> kOrigin = {0, 0, 0, 1};

[[noreturn]] void fail_mesh_depth(uint32_t word) {
  fail(ErrorKind::Unsupported, word,
       "to flip z or change the depth range, a mesh shader must store z and w of a position together");
}

bool changes_position(const PipelineState& state) {
  return may_flip(state.flip_y) || adjusts_depth(state) || state.rasterizer_discard;
}

bool adds_view_to_layer(const PipelineState& state) {
  return state.view_mask != 0 && state.view_source == ViewSource::RuntimeData && !state.view_keeps_layer;
}

}  // namespace

bool has_plain_outputs(const PipelineState& state, const Unit& unit) {
  if (unit.open_outputs) return false;
  uint32_t position_components = 0;
  for (const PortId i : unit.shader->outputs.ids()) {
    const BuiltIn built_in = unit.writes(i) ? unit.shader->outputs[i].built_in : BuiltIn::None;
    if (built_in == BuiltIn::Position) ++position_components;
  }
  return position_components == kColumns && !changes_position(state) && !adds_view_to_layer(state) &&
         !needs_point_coordinates(state, unit);
}

void store_missing_tess_factors(const Options& options, Unit& hull) {
  Shader& shader = *hull.shader;
  Vec<PortId> missing(shader.arena());
  for (const BuiltIn levels : {BuiltIn::TessLevelOuter, BuiltIn::TessLevelInner}) {
    for (uint8_t i = 0; i < tess_factor_count(shader.modes.domain, levels); ++i) {
      const PortId port = ensure_output(shader, levels, i, Type::F32, Rate::Patch);
      if (!hull.writes(port)) missing.push_back(port);
    }
  }
  if (missing.empty()) return;
  ir::run_pass(shader, "adding factors", options.watch, [&](ir::Pass& pass) {
    pass.rebuild(shader.patch_function, ir::Algebra::Off, [&](Builder& b, const ir::Function& source) {
      for (const PortId port : missing) b.emit(Op::StoreOutput, Type::F32, {b.f32(1)}, port);
      ir::copy_function(source, hull.liveness.functions[shader.patch_function], b);
    });
  });
  hull.liveness = ir::find_liveness(shader);
}

OutputLowering::OutputLowering(const Pipeline& pipeline, Unit& unit, Builder& builder)
    : pipeline_(pipeline),
      options_(pipeline.options),
      unit_(unit),
      shader_(*unit.shader),
      b_(builder),
      stores_in_place_(shader_.stage == Stage::TessControl || shader_.stage == Stage::Mesh ||
                       shader_.stage == Stage::Fragment),
      pending_(pipeline.arena),
      defaults_(pipeline.arena),
      captures_(pipeline.arena) {
  if (unit.feeds_rasterizer || unit.open_outputs) require_position();
  if (unit.open_outputs) require_distances();
  if (unit.feeds_rasterizer) prepare_rasterizer();
  if (may_feed_unknown_fragment_shader(unit)) prepare_copies();
  if (!stores_in_place_) pending_.resize(shader_.outputs.size());
}

void OutputLowering::require_position() {
  bool is_written = false;
  for (uint8_t i = 0; i < kColumns; ++i) {
    position_[i] = ensure_output(shader_, BuiltIn::Position, i, Type::F32);
    is_written = is_written || unit_.writes(position_[i]);
  }
  if (shader_.outputs[position_[0]].stream != 0) {
    // Only stream 0 is rasterised, so this position is just data.
    position_.fill(PortId());
    is_written = false;
  }
  if (!is_written && !unit_.open_outputs) pipeline_.result.rasterization_off = true;
  for (uint32_t i = 0; i < kColumns && position_[0]; ++i) {
    const bool is_stored_anyway = stores_in_place_ && unit_.writes(position_[i]);
    if (!is_stored_anyway) defaults_.push_back({position_[i], b_.f32((is_written ? kOrigin : kNowhere)[i])});
  }
}

// Where locations decide the layout, an array of distances keeps its declared length.
void OutputLowering::require_distances() {
  for (const BuiltIn distance : {BuiltIn::ClipDistance, BuiltIn::CullDistance}) {
    bool is_written = false;
    for (const PortId i : shader_.outputs.ids()) {
      is_written = is_written || (shader_.outputs[i].built_in == distance && unit_.writes(i));
    }
    for (const PortId i : shader_.outputs.ids()) {
      // A geometry shader's store may be at a vertex that is never emitted.
      const bool is_stored = unit_.writes(i) && shader_.stage != Stage::Geometry;
      if (is_written && shader_.outputs[i].built_in == distance && !is_stored) defaults_.push_back({i, b_.f32(0)});
    }
  }
}

void OutputLowering::prepare_rasterizer() {
  const PipelineState& state = options_.state;
  const bool is_mesh = shader_.stage == Stage::Mesh;
  viewport_ = find_port(shader_.outputs, BuiltIn::ViewportIndex);
  if (is_mesh && unit_.writes(viewport_) && (depends_on_viewport(state.flip_y) || depends_on_viewport(state.flip_z))) {
    fail(ErrorKind::Unsupported, shader_.outputs[viewport_].word,
         "a mesh shader chooses the viewport for each primitive, so its vertices cannot be flipped for each viewport");
  }
  if (adds_view_to_layer(state)) {
    view_layer_ = ensure_output(shader_, BuiltIn::Layer, 0, Type::I32, is_mesh ? Rate::Primitive : Rate::Vertex);
  }
  if (is_mesh || !position_[0]) return;
  prepare_points();
  if (changes_position(state)) separate_captures();
}

// Writing the system values themselves would need an optional feature, and would take the layer from view instancing.
void OutputLowering::prepare_copies() {
  layer_ = find_port(shader_.outputs, BuiltIn::Layer);
  viewport_ = find_port(shader_.outputs, BuiltIn::ViewportIndex);
  const Rate rate = shader_.stage == Stage::Mesh ? Rate::Primitive : Rate::Vertex;
  for (uint8_t i = 0; i < 2; ++i) copies_[i] = ensure_output(shader_, BuiltIn::LayerAndViewport, i, Type::I32, rate);
}

void OutputLowering::prepare_points() {
  const bool has_coordinates = needs_point_coordinates(options_.state, unit_);
  // Without them the varying stays out of the signature, and so no shader that reads it will link.
  const bool lacks_viewports = unit_.writes(viewport_) && options_.state.viewports.empty();
  if (lacks_viewports && unit_.open_outputs && !unit_.expands_points) return;
  if (!has_coordinates) return;
  for (uint8_t axis = 0; axis < 2; ++axis) {
    point_coordinates_[axis] = ensure_output(shader_, BuiltIn::PointCoord, axis, Type::F32);
  }
  if (!unit_.open_outputs) return;
  const PortId weight = ensure_output(shader_, BuiltIn::PointCoord, kPixelWeight, Type::F32);
  defaults_.push_back({weight, b_.f32(unit_.expands_points ? 0 : 1)});
}

// Transform feedback wants the position as the shader wrote it.
void OutputLowering::separate_captures() {
  for (const PortId port : position_) {
    if (is_captured(shader_.outputs[port]) && unit_.writes(port))
      captures_.push_back({port, separate_capture(shader_, port)});
  }
}

void OutputLowering::emit_store(PortId port, Value value, Value vertex) {
  b_.emit(Op::StoreOutput, value.type(), {value, vertex}, port);
}

void OutputLowering::store(PortId port, std::span<const Value> operands) {
  if (stores_in_place_) {
    store_in_place(port, operands[0], operands[1]);
  } else {
    pending_[port] = operands[0];
  }
}

void OutputLowering::store_in_place(PortId port, Value value, Value vertex) {
  const BuiltIn built_in = shader_.outputs[port].built_in;
  if (built_in == BuiltIn::PrimitiveIndex && view_layer_ && !unit_.writes(view_layer_) &&
      shader_.outputs[port].component == 0) {
    const Value view = view_index(options_, b_);
    emit_store(view_layer_, view, vertex);
    store_mesh_copies(view_layer_, view, vertex);
  }
  const auto adjust_and_store = [&](PortId to, Value stored) {
    const bool is_adjusted = unit_.feeds_rasterizer;
    if (to == view_layer_) stored = b_.binary(Op::IAdd, stored, view_index(options_, b_));
    if (is_adjusted && to == position_[1]) stored = adjust_y(options_, b_, stored, {});
    const bool is_depth = is_adjusted && adjusts_depth(options_.state) && (to == position_[2] || to == position_[3]);
    if (!is_depth || to == position_[3]) emit_store(to, stored, vertex);
    store_mesh_copies(to, stored, vertex);
    if (is_depth) store_mesh_depth(to == position_[3], stored, vertex);
  };
  adjust_and_store(port, value);
  for (const Default& missing : defaults_) {
    if (shader_.outputs[missing.port].built_in == built_in) adjust_and_store(missing.port, missing.value);
  }
}

// Beside the store of a primitive's layer or viewport; or, where there is none, beside that of one of its indices.
void OutputLowering::store_mesh_copies(PortId port, Value value, Value primitive) {
  if (!copies_[0]) return;
  const Port& stored = shader_.outputs[port];
  for (uint32_t i = 0; i < 2; ++i) {
    const PortId original = i == 0 ? layer_ : viewport_;
    const bool is_written = unit_.writes(original) || (original && original == view_layer_);
    if (port == original) emit_store(copies_[i], value, primitive);
    if (!is_written && stored.built_in == BuiltIn::PrimitiveIndex && stored.component == 0)
      emit_store(copies_[i], b_.i32(0), primitive);
  }
}

// Outputs cannot be read back, so z waits for the w that is stored beside it.
void OutputLowering::store_mesh_depth(bool is_w, Value value, Value vertex) {
  const MeshDepth& other = mesh_depth_[is_w ? 0 : 1];
  const bool is_paired = other.value && other.vertex == vertex && b_.is_in_current_run(other.stored_at);
  if (mesh_depth_waits_ && !is_paired) fail_mesh_depth(b_.word());
  mesh_depth_[is_w ? 1 : 0] = {value, vertex, b_.function().size()};
  mesh_depth_waits_ = !is_paired;
  if (is_paired)
    emit_store(position_[2], adjust_z(options_, b_, mesh_depth_[0].value, mesh_depth_[1].value, {}), vertex);
}

Point OutputLowering::point() const {
  return {{pending_[position_[0]], pending_[position_[1]], pending_[position_[2]], pending_[position_[3]]},
          pending(viewport_)};
}

void OutputLowering::complete_vertex() {
  for (const Capture& capture : captures_) pending_[capture.copy] = pending_[capture.port];
  for (const Default& missing : defaults_) {
    if (!pending_[missing.port]) pending_[missing.port] = missing.value;
  }
  if (unit_.feeds_rasterizer && position_[0]) adjust_vertex();
  for (uint32_t i = 0; i < 2 && copies_[0]; ++i) {
    const Value original = pending(i == 0 ? layer_ : viewport_);
    pending_[copies_[i]] = original ? original : b_.i32(0);
  }
}

void OutputLowering::adjust_vertex() {
  if (options_.state.rasterizer_discard) {
    for (uint32_t i = 0; i < kColumns; ++i) pending_[position_[i]] = b_.f32(kNowhere[i]);
    return;
  }
  const std::array<Value, 4> given = point().position;
  pending_[position_[1]] = adjust_y(options_, b_, given[1], pending(viewport_));
  pending_[position_[2]] = adjust_z(options_, b_, given[2], given[3], pending(viewport_));
  if (view_layer_) {
    const Value view = view_index(options_, b_);
    pending_[view_layer_] = pending_[view_layer_] ? b_.binary(Op::IAdd, pending_[view_layer_], view) : view;
  }
  for (uint32_t axis = 0; axis < 2 && point_coordinates_[0] && !unit_.expands_points; ++axis) {
    pending_[point_coordinates_[axis]] = single_pixel_coordinate(options_, b_, point(), axis);
  }
}

void OutputLowering::write_vertex(uint32_t stream) {
  for (const PortId i : pending_.ids()) {
    if (pending_[i] && shader_.outputs[i].stream == stream) emit_store(i, pending_[i]);
  }
}

void OutputLowering::emit_square() {
  const Point centre = point();
  const Value size = clamped_point_size(options_.state, b_, pending(find_port(shader_.outputs, BuiltIn::PointSize)));
  // Points are front-facing, and a strip that starts across and then goes down is clockwise.
  const uint32_t first_axis = options_.state.clockwise_front ? 0 : 1;
  for (uint32_t corner = 0; corner < 4; ++corner) {
    for (uint32_t axis = 0; axis < 2; ++axis) {
      const bool far = (corner >> (axis ^ first_axis) & 1U) != 0;
      pending_[position_[axis]] = point_corner(options_, b_, centre, size, axis, far);
      if (point_coordinates_[axis]) pending_[point_coordinates_[axis]] = b_.f32(far ? 1 : 0);
    }
    write_vertex(0);
    b_.emit(Op::EmitVertex, Type::Void, {b_.i32(0)});
  }
  b_.emit(Op::EndPrimitive, Type::Void, {b_.i32(0)});
}

void OutputLowering::emit_vertex(Value stream) {
  const auto number = static_cast<uint32_t>(b_.bits(stream));
  if (number == 0) complete_vertex();
  has_emitted_ = has_emitted_ || number == 0;
  if (unit_.expands_points) {
    // Triangles leave no room for another stream, and nothing captures one here.
    if (number == 0 && position_[0]) emit_square();
  } else {
    write_vertex(number);
    b_.emit(Op::EmitVertex, Type::Void, {stream});
  }
  std::ranges::fill(pending_, Value());
}

void OutputLowering::finish() {
  if (mesh_depth_waits_) fail_mesh_depth(b_.word());
  // The validator wants a store of each system value, even in a geometry shader that emits nothing.
  if (stores_in_place_ || has_emitted_) return;
  complete_vertex();
  write_vertex(0);
  std::ranges::fill(pending_, Value());
}

}  // namespace dovetail::linker
