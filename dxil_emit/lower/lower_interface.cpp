// Inputs, outputs and the operations that belong to one stage.
#include <algorithm>

#include "dxil_emit/lower/lowering.h"
#include "ir/error.h"

namespace dovetail::dxil {

using ir::ErrorKind;
using ir::fail;
using ir::Op;
using ir::Rate;
using ir::Stage;

void Lowering::require_entry(const Inst& inst) const {
  if (function_index_ == 0 || function_index_ == shader_.patch_function) return;
  fail(ErrorKind::Unsupported, inst.word, "D3D12 allows %s only in the entry point, not in a function kept out of line",
       ir::info(inst.op).name);
}

Lowering::PortPlace Lowering::place_of(const ir::Port& port, Signature& signature, bool counts_as_use) {
  require_entry(*inst_);
  if (port.element >= signature.elements.size()) {
    fail(ErrorKind::Internal, inst_->word, "%s names a port that is in no signature", ir::info(inst_->op).name);
  }
  if (counts_as_use) signature.used[port.element] |= static_cast<uint8_t>(1U << port.column);
  return {signature.elements[port.element], module_.i32(port.element), module_.i32(port.row), module_.i8(port.column)};
}

Ref Lowering::vertex_index(Value vertex, uint32_t count) {
  const Ref index = use_or_zero(vertex, Type::I32);
  return module_.known_bits(index).value_or(0) < count ? index : module_.i32(0);
}

Ref Lowering::load_input(const Inst& inst) {
  const ir::Port& port = shader_.inputs[inst.imm];
  const Stage stage = shader_.stage;
  const bool per_patch = stage == Stage::TessEval && port.rate == Rate::Patch;
  const Type type = inst.type == Type::Bool ? Type::I32 : inst.type;
  const PortPlace place = place_of(port, per_patch ? description_.patch : description_.inputs, true);
  const Value vertex = inst.operands[0];
  Ref loaded = Ref::None;
  if (per_patch) {
    loaded = call(DxOp::LoadPatchConstant, type, {place.id, place.row, place.column});
  } else if (stage == Stage::Fragment && vertex) {
    loaded = load_vertex_attribute(place, type, vertex_index(vertex, 3));
  } else {
    const bool arrayed = stage != Stage::Vertex && stage != Stage::Fragment;
    const Ref index = arrayed ? vertex_index(vertex, input_vertex_count(shader_)) : module_.undef(Type::I32);
    loaded = call(DxOp::LoadInput, type, {place.id, place.row, place.column, index});
  }
  return inst.type == Type::Bool ? compare(kNotEqual, loaded, module_.i32(0)) : loaded;
}

// The operation takes its vertex as an i8, which can only be a constant.
Ref Lowering::load_vertex_attribute(const PortPlace& place, Type type, Ref vertex) {
  description_.need_model(1, "a per-vertex input of a fragment shader", inst_->word);
  description_.flags.set(Flag::Barycentrics);
  if (place.element.interpolation != ir::Interpolation::Constant) {
    fail(ErrorKind::Invalid, inst_->word, "an input that is read per vertex cannot be interpolated");
  }
  const auto load = [&](uint64_t corner) {
    return call(DxOp::AttributeAtVertex, type,
                {place.id, place.row, place.column, module_.i8(static_cast<uint8_t>(corner))});
  };
  if (const std::optional<uint64_t> corner = module_.known_bits(vertex)) return load(*corner);
  Ref chosen = load(0);
  for (const uint32_t corner : {1U, 2U}) {
    const Ref other = load(corner);
    const Ref wanted = compare(kEqual, vertex, module_.i32(corner));
    chosen = body_->add(Record::Select, Header::kHasResult, {other, chosen, wanted}, {});
  }
  return chosen;
}

Ref Lowering::load_output(const Inst& inst) {
  if (function_index_ == 0) fail(ErrorKind::Internal, inst.word, "the control-point function reads an output");
  const ir::Port& port = shader_.outputs[inst.imm];
  const bool per_patch = port.rate == Rate::Patch;
  const PortPlace place = place_of(port, per_patch ? description_.patch : description_.outputs, false);
  if (per_patch) return call(DxOp::LoadPatchConstant, inst.type, {place.id, place.row, place.column});
  const Ref vertex = vertex_index(inst.operands[0], shader_.modes.output_vertices);
  return call(DxOp::LoadOutputControlPoint, inst.type, {place.id, place.row, place.column, vertex});
}

Ref Lowering::store_output(const Inst& inst) {
  const ir::Port& port = shader_.outputs[inst.imm];
  const bool per_vertex = port.rate == Rate::Vertex;
  const PortPlace place = place_of(port, per_vertex ? description_.outputs : description_.patch, true);
  Type type = inst.type;
  Ref value = lookup(inst.operands[0]);
  if (type == Type::Bool) {
    type = Type::I32;
    value = body_->add(Record::Cast, Header::kHasResult, {value}, {module_.types.of(type), ir::info(Op::ZExt).code});
  }
  if (shader_.stage == Stage::Mesh) {
    require_mesh_counts(inst);
    return call(per_vertex ? DxOp::StoreVertexOutput : DxOp::StorePrimitiveOutput, type,
                {place.id, place.row, place.column, value, use_or_zero(inst.operands[1], Type::I32)});
  }
  if (per_vertex != (function_index_ == 0)) {
    fail(ErrorKind::Internal, inst.word, "an output is stored by the wrong function of a hull shader");
  }
  return call(per_vertex ? DxOp::StoreOutput : DxOp::StorePatchConstant, type,
              {place.id, place.row, place.column, value});
}

// A flat input is the same everywhere.
Ref Lowering::interpolate(const Inst& inst) {
  const PortPlace place = place_of(shader_.inputs[inst.imm], description_.inputs, true);
  if (place.element.semantic == ir::Semantic::Position) {
    fail(ErrorKind::Unsupported, inst.word, "D3D12 cannot interpolate the fragment's position at another place");
  }
  if (place.element.interpolation <= ir::Interpolation::Constant) {
    return call(DxOp::LoadInput, inst.type, {place.id, place.row, place.column, module_.undef(Type::I32)});
  }
  if (inst.op == Op::EvalCentroid) return call(DxOp::EvalCentroid, inst.type, {place.id, place.row, place.column});
  const Ref first = lookup(inst.operands[0]);
  if (inst.op == Op::EvalSample)
    return call(DxOp::EvalSampleIndex, inst.type, {place.id, place.row, place.column, first});
  return call(DxOp::EvalSnapped, inst.type, {place.id, place.row, place.column, first, lookup(inst.operands[1])});
}

// The validator wants a store to every column of a system value, even in a geometry shader that emits nothing.
void Lowering::store_missing_system_values() {
  if (function_index_ != shader_.patch_function || has_workgroups(shader_.stage)) return;
  const bool hull = shader_.stage == Stage::TessControl;
  Signature& signature = hull ? description_.patch : description_.outputs;
  const std::span<uint8_t> named = module_.arena.make_span<uint8_t>(signature.elements.size());
  for (size_t index = 0; index < shader_.outputs.size(); ++index) {
    const ir::Port& port = shader_.outputs[index];
    if (liveness_.outputs[index] != 0 && (port.rate == Rate::Patch) == hull && port.element < named.size()) {
      named[port.element] |= static_cast<uint8_t>(1U << port.column);
    }
  }
  for (uint32_t id = 0; id < named.size(); ++id) {
    const ir::SignatureElement& element = signature.elements[id];
    if (element.semantic == ir::Semantic::User || element.semantic == ir::Semantic::Target) continue;
    const Type type = element.type == ir::ComponentType::F32 ? Type::F32 : Type::I32;
    for (uint8_t column = 0; column < element.columns; ++column) {
      if ((named[id] >> column & 1) != 0) continue;
      signature.used[id] |= static_cast<uint8_t>(1U << column);
      call(hull ? DxOp::StorePatchConstant : DxOp::StoreOutput, type,
           {module_.i32(id), module_.i32(0), module_.i8(column), module_.scalar(type, 0)});
    }
  }
}

void Lowering::require_mesh_counts(const Inst& inst) const {
  if (mesh_calls_ == 0) fail(ErrorKind::Invalid, inst.word, "a mesh output is written before the counts are set");
}

Ref Lowering::lower_stage_op(const Inst& inst) {
  require_entry(inst);
  const auto first_constant = [&] { return shader_.constants.bits(inst.operands[0]); };
  switch (inst.op) {
    case Op::Coverage: reads_coverage_ = true; break;
    case Op::DomainLocation:
      if (first_constant() >= (shader_.modes.domain == ir::TessDomain::Triangles ? 3 : 2)) {
        return module_.scalar(Type::F32, 0);
      }
      break;
    case Op::ControlPointId:
      if (function_index_ != 0) fail(ErrorKind::Internal, inst.word, "the patch function reads the invocation's id");
      break;
    case Op::ViewId:
      if (shader_.stage == Stage::Compute || shader_.stage == Stage::Task) {
        fail(ErrorKind::Unsupported, inst.word, "D3D12 has no view index in a %s shader", name_of(shader_.stage));
      }
      break;
    case Op::EmitVertex:
    case Op::EndPrimitive:
      if (first_constant() >= kStreams) fail(ErrorKind::Unsupported, inst.word, "D3D12 has only streams 0 to 3");
      description_.stream_mask |= 1U << first_constant();
      break;
    case Op::EmitIndices: require_mesh_counts(inst); break;
    case Op::SetMeshCounts: ++mesh_calls_; break;
    case Op::DispatchMesh:
      ++mesh_calls_;
      return call(DxOp::DispatchMesh, Type::Void,
                  {lookup(inst.operands[0]), lookup(inst.operands[1]), lookup(inst.operands[2]), payload_.base});
    default: break;
  }
  return lower_plain_intrinsic(inst);
}

void Lowering::check_stage_ops() const {
  if (reads_coverage_ && description_.flags.has(Flag::InnerCoverage)) {
    fail(ErrorKind::Unsupported, 0, "D3D12 cannot give one shader both the sample mask and FullyCovered");
  }
  if (shader_.stage == Stage::Task && mesh_calls_ == 0) {
    fail(ErrorKind::Invalid, 0, "the task shader never launches mesh shaders");
  }
  if (mesh_calls_ > 1) fail(ErrorKind::Internal, 0, "the shader sets its counts in more than one place");
}

}  // namespace dovetail::dxil
