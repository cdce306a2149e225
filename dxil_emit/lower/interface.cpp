#include "dxil_emit/lower/interface.h"

#include <algorithm>

#include "ir/base/error.h"

namespace dovetail::dxil {
namespace {

using ir::ErrorKind;
using ir::fail;
using ir::Rate;
using ir::Stage;

struct PortPlace {
  const ir::SignatureElement& element;
  Ref id;
  Ref row;
  Ref column;
};

void require_entry(const FunctionContext& f, const Inst& inst) {
  if (f.shader.is_entry(f.id)) return;
  fail(ErrorKind::Unsupported, inst.word, "D3D12 allows %s only in the entry point, not in a function kept out of line",
       ir::info(inst.op).name);
}

PortPlace place_of(FunctionContext& f, const ir::Port& port, Signature& signature, bool counts_as_use) {
  require_entry(f, *f.inst);
  if (port.element >= signature.elements.size()) {
    fail(ErrorKind::Internal, f.inst->word, "%s names a port that is in no signature", ir::info(f.inst->op).name);
  }
  if (counts_as_use) signature.used[port.element] |= static_cast<uint8_t>(1U << port.column);
  return {signature.elements[port.element], f.module.i32(port.element), f.module.i32(port.row),
          f.module.i8(port.column)};
}

Ref vertex_index(FunctionContext& f, Value vertex, uint32_t count) {
  const Ref index = f.use_or_zero(vertex, Type::I32);
  return f.module.known_bits(index).value_or(0) < count ? index : f.module.i32(0);
}

// The operation takes its vertex as an i8, which can only be a constant.
Ref load_vertex_attribute(FunctionContext& f, const PortPlace& place, Type type, Value vertex) {
  f.description.need_model(1, "a per-vertex input of a fragment shader", f.inst->word);
  f.description.flags.set(Flag::Barycentrics);
  if (place.element.interpolation != ir::Interpolation::Constant) {
    fail(ErrorKind::Invalid, f.inst->word, "an input that is read per vertex cannot be interpolated");
  }
  require_linked(vertex.is_constant() && f.bits(vertex) < 3, *f.inst, "names no fixed vertex of the primitive");
  return f.call(DxOp::AttributeAtVertex, type,
                {place.id, place.row, place.column, f.module.i8(static_cast<uint8_t>(f.bits(vertex)))});
}

}  // namespace

Ref load_input(FunctionContext& f, const Inst& inst) {
  const ir::Port& port = f.shader.inputs[inst.port()];
  const Stage stage = f.shader.stage;
  const bool per_patch = stage == Stage::TessEval && port.rate == Rate::Patch;
  const Type type = inst.type == Type::Bool ? Type::I32 : inst.type;
  const PortPlace place = place_of(f, port, per_patch ? f.description.patch : f.description.inputs, true);
  const Value vertex = inst.operands[0];
  Ref loaded = Ref::None;
  if (per_patch) {
    loaded = f.call(DxOp::LoadPatchConstant, type, {place.id, place.row, place.column});
  } else if (stage == Stage::Fragment && vertex) {
    loaded = load_vertex_attribute(f, place, type, vertex);
  } else {
    const bool arrayed = stage != Stage::Vertex && stage != Stage::Fragment;
    const Ref index = arrayed ? vertex_index(f, vertex, input_vertex_count(f.shader)) : f.module.undef(Type::I32);
    loaded = f.call(DxOp::LoadInput, type, {place.id, place.row, place.column, index});
  }
  return inst.type == Type::Bool ? f.compare(kNotEqual, loaded, f.module.i32(0)) : loaded;
}

Ref load_output(FunctionContext& f, const Inst& inst) {
  if (f.is_entry_point()) fail(ErrorKind::Internal, inst.word, "the control-point function reads an output");
  const ir::Port& port = f.shader.outputs[inst.port()];
  const bool per_patch = port.rate == Rate::Patch;
  const PortPlace place = place_of(f, port, per_patch ? f.description.patch : f.description.outputs, false);
  if (per_patch) return f.call(DxOp::LoadPatchConstant, inst.type, {place.id, place.row, place.column});
  const Ref vertex = vertex_index(f, inst.operands[0], f.shader.modes.output_vertices);
  return f.call(DxOp::LoadOutputControlPoint, inst.type, {place.id, place.row, place.column, vertex});
}

Ref interpolate(FunctionContext& f, const Inst& inst) {
  const PortPlace place = place_of(f, f.shader.inputs[inst.port()], f.description.inputs, true);
  require_linked(place.element.semantic != ir::Semantic::Position, inst, "is applied to the position");
  require_linked(place.element.interpolation > ir::Interpolation::Constant, inst, "is applied to a flat input");
  if (inst.op == Op::EvalCentroid) return f.call(DxOp::EvalCentroid, inst.type, {place.id, place.row, place.column});
  const Ref first = f.lookup(inst.operands[0]);
  if (inst.op == Op::EvalSample)
    return f.call(DxOp::EvalSampleIndex, inst.type, {place.id, place.row, place.column, first});
  return f.call(DxOp::EvalSnapped, inst.type, {place.id, place.row, place.column, first, f.lookup(inst.operands[1])});
}

void check_system_values(const FunctionContext& f) {
  const bool hull = f.shader.stage == Stage::TessControl;
  if (!(hull ? f.is_patch_function() : f.is_entry_point()) || has_workgroups(f.shader.stage)) return;
  const Signature& signature = hull ? f.description.patch : f.description.outputs;
  const std::span<uint8_t> named = f.module.arena.make_span<uint8_t>(signature.elements.size());
  for (const ir::PortId id : f.shader.outputs.ids()) {
    const ir::Port& port = f.shader.outputs[id];
    if (f.description.liveness.outputs[id] != 0 && (port.rate == Rate::Patch) == hull && port.element < named.size()) {
      named[port.element] |= static_cast<uint8_t>(1U << port.column);
    }
  }
  for (uint32_t id = 0; id < named.size(); ++id) {
    const ir::SignatureElement& element = signature.elements[id];
    if (element.semantic == ir::Semantic::User || element.semantic == ir::Semantic::Target) continue;
    if (named[id] + 1U != 1U << element.columns) fail(ErrorKind::Internal, 0, "a system value is not wholly stored");
  }
}

Ref StageOps::store_output(FunctionContext& f, const Inst& inst) const {
  const ir::Port& port = f.shader.outputs[inst.port()];
  const bool per_vertex = port.rate == Rate::Vertex;
  const PortPlace place = place_of(f, port, per_vertex ? f.description.outputs : f.description.patch, true);
  Type type = inst.type;
  Ref value = f.lookup(inst.operands[0]);
  if (type == Type::Bool) {
    type = Type::I32;
    value = f.body.add(Record::Cast, Header::kHasResult, {value}, {f.module.types.of(type), ir::info(Op::ZExt).code});
  }
  if (f.shader.stage == Stage::Mesh) {
    require_mesh_counts(inst);
    return f.call(per_vertex ? DxOp::StoreVertexOutput : DxOp::StorePrimitiveOutput, type,
                  {place.id, place.row, place.column, value, f.use_or_zero(inst.operands[1], Type::I32)});
  }
  if (per_vertex != f.is_entry_point()) {
    fail(ErrorKind::Internal, inst.word, "an output is stored by the wrong function of a hull shader");
  }
  return f.call(per_vertex ? DxOp::StoreOutput : DxOp::StorePatchConstant, type,
                {place.id, place.row, place.column, value});
}

void StageOps::require_mesh_counts(const Inst& inst) const {
  if (mesh_calls_ == 0) fail(ErrorKind::Invalid, inst.word, "a mesh output is written before the counts are set");
}

Ref StageOps::lower(FunctionContext& f, const Inst& inst) {
  require_entry(f, inst);
  const auto first_constant = [&] { return f.bits(inst.operands[0]); };
  switch (inst.op) {
    case Op::Coverage: reads_coverage_ = true; break;
    case Op::DomainLocation:
      require_linked(first_constant() < (f.shader.modes.domain == ir::TessDomain::Triangles ? 3 : 2), inst,
                     "names a coordinate that the domain lacks");
      break;
    case Op::ControlPointId:
      if (!f.is_entry_point()) fail(ErrorKind::Internal, inst.word, "the patch function reads the invocation's id");
      break;
    case Op::ViewId:
      if (f.shader.stage == Stage::Compute || f.shader.stage == Stage::Task) {
        fail(ErrorKind::Unsupported, inst.word, "D3D12 has no view index in a %s shader", name_of(f.shader.stage));
      }
      break;
    case Op::EmitVertex:
    case Op::EndPrimitive:
      if (first_constant() >= kStreams) fail(ErrorKind::Unsupported, inst.word, "D3D12 has only streams 0 to 3");
      f.description.stream_mask |= 1U << first_constant();
      break;
    case Op::EmitIndices: require_mesh_counts(inst); break;
    case Op::SetMeshCounts: ++mesh_calls_; break;
    default: break;
  }
  return f.call(inst);
}

Ref StageOps::dispatch_mesh(FunctionContext& f, const Inst& inst, Ref payload) {
  require_entry(f, inst);
  ++mesh_calls_;
  const auto [x, y, z] = inst.operands;
  return f.call(DxOp::DispatchMesh, Type::Void, {f.lookup(x), f.lookup(y), f.lookup(z), payload});
}

void StageOps::check(const ShaderDescription& description) const {
  if (reads_coverage_ && description.flags.has(Flag::InnerCoverage)) {
    fail(ErrorKind::Internal, 0, "the shader reads both coverage and inner coverage");
  }
  if (description.shader.stage == Stage::Task && mesh_calls_ == 0) {
    fail(ErrorKind::Invalid, 0, "the task shader never launches mesh shaders");
  }
  if (mesh_calls_ > 1) fail(ErrorKind::Internal, 0, "the shader sets its counts in more than one place");
}

}  // namespace dovetail::dxil
