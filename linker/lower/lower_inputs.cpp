#include "linker/lower/lower_inputs.h"

#include <bit>

#include "ir/limits.h"
#include "linker/cross_stage/matching.h"
#include "linker/cross_stage/transplant.h"
#include "linker/lower/lower_resources.h"
#include "linker/lower/operations.h"
#include "linker/lower/points.h"
#include "linker/lower/scratch.h"
#include "linker/lower/vertex_formats.h"
#include "linker/ports.h"
#include "linker/primitives/planning.h"

namespace dovetail::linker {
namespace {

Interpolation at_sample(Interpolation mode) {
  switch (mode) {
    case Interpolation::Linear: return Interpolation::LinearSample;
    case Interpolation::NoPerspective: return Interpolation::NoPerspectiveSample;
    default: return mode;
  }
}

// Vulkan's x and y are never those of the centroid.
bool is_off_centre(const Port& frag_coord) {
  return frag_coord.component < 2 && frag_coord.interpolation == Interpolation::NoPerspectiveCentroid;
}

const VertexConversion& conversion_of(const PipelineState& state, const Port& attribute) {
  return state.vertex_conversions[attribute.location % ir::limits::kLocations];
}

uint32_t thread_count(const ir::Modes& modes) {
  return modes.workgroup_size[0] * modes.workgroup_size[1] * modes.workgroup_size[2];
}

void ensure_input(Shader& shader, BuiltIn built_in, uint8_t component) {
  if (find_port(shader.inputs, built_in, component)) return;
  shader.inputs.push_back({.built_in = built_in, .component = component});
}

}  // namespace

void prepare_fragment_inputs(const PipelineState& state, const Unit& fragment) {
  Shader& shader = *fragment.shader;
  for (uint8_t axis = 0; axis < 2; ++axis) {
    if (!find_port(shader.inputs, BuiltIn::PointCoord, axis)) continue;
    ensure_input(shader, BuiltIn::FragCoord, axis);
    ensure_input(shader, BuiltIn::PointCoord, kPixelWeight);
  }
  shader.modes.sample_rate = shader.modes.sample_rate || state.force_sample_shading;
  for (Port& port : shader.inputs) {
    if (port.built_in == BuiltIn::AttachmentLayer) {
      port.built_in = state.view_mask != 0 ? BuiltIn::ViewIndex : BuiltIn::Layer;
      port.declared_float = false;
    }
    // D3D12 does not generate these two, so an unknown stage might not have them.
    if (fragment.producer == nullptr && (port.built_in == BuiltIn::Layer || port.built_in == BuiltIn::ViewportIndex)) {
      port.component = port.built_in == BuiltIn::Layer ? 0 : 1;
      port.built_in = BuiltIn::LayerAndViewport;
    }
    if (port.type != Type::F32 || port.arrayed || port.rate == Rate::Primitive) {
      port.interpolation = Interpolation::Constant;
    }
    if (port.built_in == BuiltIn::FragCoord) port.interpolation = position_interpolation(shader.modes);
    if (port.built_in == BuiltIn::FrontFacing) port.type = Type::I32;
    if (state.force_sample_shading) port.interpolation = at_sample(port.interpolation);
  }
}

Value view_index(const Options& options, Builder& b) {
  const uint32_t mask = options.state.view_mask;
  if (std::has_single_bit(mask)) return b.i32(static_cast<uint32_t>(std::countr_zero(mask)));
  if (options.state.view_source == ViewSource::RuntimeData) {
    return mask == 0 ? b.i32(0) : load_runtime_word(options, b, RuntimeWord::ViewIndex);
  }
  if (b.shader().stage == Stage::Task) {
    fail(ErrorKind::Unsupported, b.word(), "view instancing gives a task shader no ViewIndex");
  }
  // Without view instancing this is 0.
  const Value id = b.emit(Op::ViewId, Type::I32, {});
  if ((mask & (mask + 1)) == 0) return id;
  uint32_t table = 0;
  for (uint32_t rest = mask, shift = 0; rest != 0; rest &= rest - 1, shift += 8) {
    table |= static_cast<uint32_t>(std::countr_zero(rest)) << shift;
  }
  const Value shift = b.binary(Op::Shl, id, b.i32(3));
  return b.emit(Op::UBitExtract, Type::I32, {b.i32(8), shift, b.i32(table)});
}

bool has_plain_inputs(const PipelineState& state, const Unit& unit) {
  for (const PortId i : unit.shader->inputs.ids()) {
    const Port& port = unit.shader->inputs[i];
    // FrontFacing has changed its type, so even a dead load of it has to go.
    if (!unit.reads(i) && port.built_in != BuiltIn::FrontFacing) continue;
    if (port.built_in == BuiltIn::FragCoord && port.component != 3 && !is_off_centre(port)) continue;
    if (port.built_in != BuiltIn::None || port.arrayed || unit.source(i).fate != Fate::Kept) return false;
    if (unit.stage() == Stage::Vertex && converts(conversion_of(state, port))) return false;
  }
  return true;
}

InputLowering::InputLowering(const Pipeline& pipeline, Unit& unit, Builder& builder)
    : pipeline_(pipeline), unit_(unit), shader_(*unit.shader), b_(builder), replacements_(pipeline.arena) {
  if (!unit.sources.empty()) replace_varyings();
  if (pipeline.state.last_vertex_provokes && takes_assembled_triangles(pipeline, unit))
    is_turned_ = has_last_vertex_in_middle();
  if (!ir::has_workgroups(shader_.stage)) return;
  if (unit.reads_built_in(BuiltIn::SubgroupId)) subgroup_id_ = number_subgroups();
}

// Triangle n of a strip arrives as (n, n + 2, n + 1) if n is odd, and that of a fan as (n + 1, n + 2, 0). After a
// restart the id does not say which are odd, and the order stays: Vulkan allows any that keeps the winding.
Value InputLowering::has_last_vertex_in_middle() {
  const PipelineState& state = pipeline_.state;
  if (state.topology == Topology::TriangleFan) return b_.boolean(true);
  if (!is_triangle_strip(state.topology) || state.primitive_restart) return {};
  unit_.reads_primitive_id = true;
  return b_.with(Op::INe, b_.with(Op::And, b_.emit(Op::PrimitiveId, Type::I32, {}), 1), 0);
}

Value InputLowering::turned_vertex(Value vertex) {
  const uint32_t step = shader_.modes.input_primitive == ir::InputPrimitive::Triangles ? 1 : 2;
  return b_.select(is_turned_, b_.with(Op::URem, b_.plus(vertex, 2 * step), uint64_t{3} * step), vertex);
}

void InputLowering::replace_varyings() {
  replacements_.resize(unit_.sources.size());
  Transplant transplant(*unit_.producer->shader, b_);
  for (const PortId i : replacements_.ids()) {
    const Source& source = unit_.sources[i];
    if (source.value) replacements_[i] = transplant.bring(source.value);
    if (source.fate == Fate::Zero && unit_.reads(i)) replacements_[i] = b_.zero(shader_.inputs[i].type);
  }
}

// Waves take the threads of a one-dimensional group in order. In any other they may take tiles, so each draws a ticket.
Value InputLowering::number_subgroups() {
  const Value thread = b_.emit(Op::LocalIndex, Type::I32, {});
  if (thread_count(shader_.modes) == shader_.modes.workgroup_size[0])
    return b_.binary(Op::UDiv, thread, subgroup_size());
  const Scratch counter = find_scratch(shader_, unit_.liveness, 1);
  const Type type = shader_.arrays[counter.array].type;
  const Value zero = b_.i32(0);
  const auto synchronise = [&] { b_.emit(Op::Barrier, Type::Void, {b_.i32(ir::kSyncGroup | ir::kFenceShared)}); };
  b_.emit(Op::StoreArray, type, {zero, b_.zero(type)}, counter.array);
  synchronise();

  const Value done = b_.open_block();
  b_.open_if(b_.emit(Op::WaveIsFirst, Type::Void, {}));
  const Value add = b_.i32(static_cast<uint32_t>(ir::AtomicOp::Add));
  const Value drawn = b_.emit(Op::ArrayAtomic, type, {zero, add, b_.constant(type, 1)}, counter.array);
  const Value ticket = b_.resize(Type::I32, drawn, false);
  b_.exit(done);
  b_.end();
  b_.exit(done);
  b_.end();
  const Value id = b_.unary(Op::WaveReadFirst, b_.phi(std::array{ticket, zero}));
  if (counter.is_borrowed) synchronise();
  return id;
}

Value InputLowering::load(const Inst& inst, std::span<const Value> operands) {
  const Value value = load_scalar(inst, operands);
  const Port& port = shader_.inputs[inst.port()];
  return port.built_in == BuiltIn::PointCoord ? point_coordinate(value, port.component) : value;
}

Value InputLowering::point_coordinate(Value varying, uint8_t axis) {
  const PortId frag_coord = find_port(shader_.inputs, BuiltIn::FragCoord, axis);
  if (!frag_coord || (unit_.producer != nullptr && unit_.producer->expands_points)) return varying;
  const Value pixel = fragment_built_in(frag_coord, shader_.inputs[frag_coord]);
  if (unit_.producer != nullptr) return b_.binary(Op::FAdd, varying, pixel);
  const Value weight =
      b_.emit(Op::LoadInput, Type::F32, {}, find_port(shader_.inputs, BuiltIn::PointCoord, kPixelWeight));
  return b_.emit(Op::FMad, Type::F32, {weight, pixel, varying});
}

Value InputLowering::load_scalar(const Inst& inst, std::span<const Value> operands) {
  if (replacements_.contains(inst.port()) && replacements_[inst.port()]) return replacements_[inst.port()];
  const Source source = unit_.source(inst.port());
  const PortId index = source.fate == Fate::Merged ? source.twin : inst.port();
  const Port port = shader_.inputs[index];
  if (inst.op != Op::LoadInput && port.interpolation != Interpolation::Constant) {
    if (is_barycentric(port.built_in)) return b_.emit(inst.op, port.type, operands, index);
    if (port.built_in != BuiltIn::None && !is_distance(port.built_in)) {
      fail(ErrorKind::Unsupported, inst.word, "D3D12 cannot interpolate this built-in at another place");
    }
  }
  if (is_varying(unit_, port)) return load_port(inst.op, index, operands);
  if (port.built_in != BuiltIn::None) return built_in(index, port);
  const VertexConversion& conversion = conversion_of(pipeline_.state, port);
  return converts(conversion) ? load_attribute(b_, port, conversion) : load_port(inst.op, index, operands);
}

Value InputLowering::load_port(Op op, PortId index, std::span<const Value> operands) {
  const Port& port = shader_.inputs[index];
  if (op != Op::LoadInput) {
    // Instr.EvalInterpolationMode. A flat input is the same everywhere.
    const Port* output =
        unit_.producer != nullptr ? &unit_.producer->shader->outputs[unit_.sources[index].output] : nullptr;
    const bool is_flat =
        port.interpolation == Interpolation::Constant || (output != nullptr && output->rate == Rate::Primitive);
    return is_flat ? b_.emit(Op::LoadInput, port.type, {}, index) : b_.emit(op, port.type, operands, index);
  }
  if (is_turned_ && port.arrayed) return b_.emit(op, port.type, {turned_vertex(operands[0])}, index);
  if (shader_.stage == Stage::Fragment && port.arrayed) return load_at_vertex(b_, index, operands[0]);
  if (shader_.stage == Stage::TessControl || shader_.stage == Stage::TessEval) {
    const bool is_past_patch = operands[0].is_constant() && b_.bits(operands[0]) >= shader_.modes.input_vertices;
    const bool has_no_place =
        unit_.producer == nullptr && is_tess_level(port.built_in) && !is_tess_factor(shader_, port);
    if (is_past_patch || has_no_place) return b_.zero(port.type);
  }
  return b_.emit(op, port.type, operands, index);
}

Value InputLowering::built_in(PortId index, const Port& port) {
  if (port.built_in == BuiltIn::ViewIndex) return view_index(pipeline_.options, b_);
  if (port.built_in == BuiltIn::DrawIndex) return runtime_word(RuntimeWord::DrawIndex);
  Value value;
  if (shader_.stage == Stage::Fragment) {
    value = fragment_built_in(index, port);
  } else {
    value = ir::has_workgroups(shader_.stage) ? workgroup_built_in(port) : vertex_built_in(index, port);
  }
  if (!value) fail(ErrorKind::Invalid, port.word, "a %s shader has no such built-in input", name_of(shader_.stage));
  return value;
}

Value InputLowering::vertex_built_in(PortId index, const Port& port) {
  const bool is_vertex_shader = shader_.stage == Stage::Vertex;
  switch (port.built_in) {
    case BuiltIn::VertexIndex:
    case BuiltIn::InstanceIndex: {
      if (!is_vertex_shader) return {};
      const Value id = b_.emit(Op::LoadInput, Type::I32, {}, index);
      if (pipeline_.state.draw_bases == DrawBases::Zero) return id;
      return b_.binary(Op::IAdd, id,
                       port.built_in == BuiltIn::VertexIndex ? draw_base(RuntimeWord::FirstVertex, Op::StartVertex)
                                                             : draw_base(RuntimeWord::BaseInstance, Op::StartInstance));
    }
    case BuiltIn::BaseVertex: return draw_base(RuntimeWord::FirstVertex, Op::StartVertex);
    case BuiltIn::BaseInstance: return draw_base(RuntimeWord::BaseInstance, Op::StartInstance);
    case BuiltIn::InvocationId:
      if (shader_.stage != Stage::Geometry) return b_.emit(Op::ControlPointId, Type::I32, {});
      return shader_.modes.invocations == 1 ? b_.i32(0) : b_.emit(Op::GeometryInstance, Type::I32, {});
    case BuiltIn::PatchVertices: return b_.i32(shader_.modes.input_vertices);
    case BuiltIn::PrimitiveId: unit_.reads_primitive_id = true; return b_.emit(Op::PrimitiveId, Type::I32, {});
    case BuiltIn::TessCoord:
      if (port.component == 2 && shader_.modes.domain != ir::TessDomain::Triangles) return b_.f32(0);
      return b_.emit(Op::DomainLocation, Type::F32, {b_.i32(port.component)});
    default: return {};
  }
}

Value InputLowering::fragment_built_in(PortId index, const Port& port) {
  const auto element = [&] { return b_.emit(Op::LoadInput, port.type, {}, index); };
  const auto sample = [&] {
    shader_.modes.sample_rate = true;
    return b_.emit(Op::SampleIndex, Type::I32, {});
  };
  const auto plus_half = [&](Value value) { return b_.binary(Op::FAdd, value, b_.f32(0.5F)); };
  switch (port.built_in) {
    case BuiltIn::FragCoord: {
      const Value position = element();
      if (port.component == 3) return b_.binary(Op::FDiv, b_.f32(1), position);
      return is_off_centre(port) ? plus_half(b_.unary(Op::Floor, position)) : position;
    }
    case BuiltIn::FrontFacing: {
      const Value is_front = element();
      return b_.binary(Op::INe, is_front, b_.i32(0));
    }
    case BuiltIn::SampleId: return sample();
    case BuiltIn::SamplePosition:
      return plus_half(b_.extract(b_.emit(Op::SamplePosition, Type::Void, {sample()}), port.component));
    case BuiltIn::SampleMask: return port.component == 0 ? own_coverage(b_) : b_.i32(0);
    case BuiltIn::FullyCovered: {
      const Value inner = b_.emit(Op::InnerCoverage, Type::I32, {});
      return b_.binary(Op::INe, inner, b_.i32(0));
    }
    case BuiltIn::PrimitiveId:
    case BuiltIn::ShadingRate:
    case BuiltIn::BaryCoord:
    case BuiltIn::BaryCoordNoPerspective: return element();
    default: return {};
  }
}

Value InputLowering::workgroup_built_in(const Port& port) {
  const uint32_t axis = port.component % 3U;
  const bool is_compute = shader_.stage == Stage::Compute;
  const auto id = [&](Op op, uint32_t per_group) {
    const Value own = b_.emit(op, Type::I32, {b_.i32(axis)});
    if (!is_compute || !pipeline_.state.dispatch_base) return own;
    const Value base = runtime_word(RuntimeWord::BaseGroup, axis);
    return b_.binary(Op::IAdd, own, b_.binary(Op::IMul, base, b_.i32(per_group)));
  };
  switch (port.built_in) {
    case BuiltIn::NumWorkgroups:
      if (shader_.stage == Stage::Mesh && unit_.group_counts) {
        return b_.emit(Op::LoadArray, Type::I32, {b_.i32(axis)}, unit_.group_counts);
      }
      return runtime_word(is_compute ? RuntimeWord::GroupCount : RuntimeWord::MeshGroupCount, axis);
    case BuiltIn::WorkgroupId: return id(Op::GroupId, 1);
    case BuiltIn::GlobalInvocationId: return id(Op::ThreadId, shader_.modes.workgroup_size[axis]);
    case BuiltIn::LocalInvocationId:
      return shader_.modes.workgroup_size[axis] == 1 ? b_.i32(0) : b_.emit(Op::LocalId, Type::I32, {b_.i32(axis)});
    case BuiltIn::LocalInvocationIndex: return b_.emit(Op::LocalIndex, Type::I32, {});
    case BuiltIn::SubgroupId: return subgroup_id_;
    case BuiltIn::NumSubgroups: {
      const Value size = subgroup_size();
      return b_.binary(Op::UDiv, b_.binary(Op::IAdd, size, b_.i32(thread_count(shader_.modes) - 1)), size);
    }
    default: return {};
  }
}

Value InputLowering::draw_base(RuntimeWord word, Op native) {
  if (pipeline_.state.draw_bases == DrawBases::Zero) return b_.i32(0);
  return pipeline_.state.draw_bases == DrawBases::Native ? b_.emit(native, Type::I32, {}) : runtime_word(word);
}

Value InputLowering::subgroup_size() {
  return shader_.modes.wave_size != 0 ? b_.i32(shader_.modes.wave_size) : b_.emit(Op::WaveSize, Type::Void, {});
}

Value InputLowering::runtime_word(RuntimeWord word, uint32_t offset) {
  return load_runtime_word(pipeline_.options, b_, word, offset);
}

}  // namespace dovetail::linker
