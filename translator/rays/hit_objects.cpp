// Invocation reordering, in its NV and EXT forms. A variable's hit object is a number, which is its place in the one
// array of them that a shader has.
#include <algorithm>

#include "translator/memory/memory.h"
#include "translator/rays/ray_data.h"
#include "translator/rays/tracing.h"

namespace dovetail::translator {
namespace {

constexpr uint32_t kReorderingModel = 9;
constexpr uint32_t kTracePayload = op_trace::kPayload + 1;

// The two forms of an instruction, by number since the EXT ones are newer than some headers. 0 if there is no such
// form.
struct Forms {
  uint16_t nv;
  uint16_t ext;

  bool has(spv::Op op) const { return op != spv::Op::OpNop && (op == spv::Op{nv} || op == spv::Op{ext}); }
};

constexpr Forms kRecordEmpty{5259, 5318}, kRecordMiss{5263, 5305}, kRecordFromQuery{0, 5304}, kSetRecordIndex{0, 5309},
    kTrace{5260, 5316}, kExecute{5264, 5319}, kReorderAndExecute{0, 5310}, kTraceReorderAndExecute{0, 5311},
    kGetAttributes{5266, 5321}, kReorderByObject{5279, 5315}, kReorderByHint{5280, 5314}, kRecordHit{5261, 0},
    kRecordHitWithIndex{5262, 0}, kGetRecordAddress{5257, 5349};

struct HitState {
  Forms forms;
  ir::Type type;
  uint8_t scalars;
  uint16_t opcode;  // DXIL's.
};

constexpr std::array kHitStates = {
    HitState{{5278, 5352}, ir::Type::Bool, 1, 269},  // IsMiss
    HitState{{5277, 5351}, ir::Type::Bool, 1, 270},  // IsHit
    HitState{{5276, 5350}, ir::Type::Bool, 1, 271},  // IsEmpty
    HitState{{0, 5308}, ir::Type::I32, 1, 272},      // RayFlags
    HitState{{5275, 5347}, ir::Type::F32, 1, 273},   // RayTMin
    HitState{{5274, 5333}, ir::Type::F32, 1, 274},   // RayTMax
    HitState{{5273, 5330}, ir::Type::F32, 3, 275},   // WorldRayOrigin
    HitState{{5272, 5329}, ir::Type::F32, 3, 276},   // WorldRayDirection
    HitState{{5255, 5327}, ir::Type::F32, 3, 277},   // ObjectRayOrigin
    HitState{{5254, 5328}, ir::Type::F32, 3, 278},   // ObjectRayDirection
    HitState{{5253, 5331}, ir::Type::F32, 12, 279},  // ObjectToWorld
    HitState{{5252, 5332}, ir::Type::F32, 12, 280},  // WorldToObject
    HitState{{5269, 5324}, ir::Type::I32, 1, 281},   // GeometryIndex
    HitState{{5270, 5325}, ir::Type::I32, 1, 282},   // InstanceId
    HitState{{5271, 5326}, ir::Type::I32, 1, 283},   // InstanceCustomIndex
    HitState{{5268, 5323}, ir::Type::I32, 1, 284},   // PrimitiveIndex
    HitState{{5267, 5322}, ir::Type::I32, 1, 285},   // HitKind
    HitState{{5258, 5348}, ir::Type::I32, 1, 286},   // ShaderBindingTableRecordIndex
};

Value opaque_at(Context& c, Id id, TypeKind kind, const char* what) {
  const Pointer pointer = c.pointer(id);
  if (pointer.type->kind != kind) fail(Invalid, c.word(), "%%%u does not point to a %s", id, what);
  return load(c, pointer)[0];
}

Value hit_object_at(Context& c, Id id) { return opaque_at(c, id, TypeKind::HitObject, "hit object"); }
Value object_of(Context& c, const Instruction& inst) { return hit_object_at(c, inst[op_hit_object::kObject]); }

void read_hit_state(Context& c, const Instruction& inst, const HitState& state) {
  Builder& b = c.b();
  const Value object = hit_object_at(c, inst[op_hit_state::kObject]);
  const std::span<Value> scalars = c.result(inst);
  if (scalars.size() != state.scalars) fail(Invalid, inst.word(), "this instruction gives %u scalars", state.scalars);
  for (uint32_t at = 0; at < scalars.size(); ++at) {
    if (state.scalars == 1) {
      scalars[at] = b.emit(Op::ObjectScalar, state.type, {object}, state.opcode);
    } else if (state.scalars == 3) {
      scalars[at] = b.emit(Op::ObjectVector, state.type, {object, b.i32(at)}, state.opcode);
    } else {
      scalars[at] = b.emit(Op::ObjectMatrix, state.type, {object, b.i32(at % 3), b.i32(at / 3)}, state.opcode);
    }
  }
}

void trace_into(Context& c, const Instruction& inst) {
  std::array<Value, 1 + kTraceOperands> operands = {object_of(c, inst)};
  read_trace(c, inst, op_hit_object::kSecond, &operands[1]);
  emit_with_data(c, Op::ObjectTrace, operands, ray_variable_at(c, inst[kTracePayload], ir::RayChannel::Payload),
                 Transfer::Both);
}

void execute_object(Context& c, const Instruction& inst, uint32_t payload) {
  const Value object = object_of(c, inst);
  Variable& variable = ray_variable_at(c, inst[payload], ir::RayChannel::Payload);
  emit_with_data(c, Op::ObjectInvoke, {&object, 1}, variable, Transfer::Both);
}

// The hint and its width are optional.
void reorder(Context& c, const Instruction& inst, Value object, uint32_t hint) {
  const auto operand = [&](uint32_t at) { return hint + 1 < inst.size() ? c.scalar(inst[at]) : c.b().i32(0); };
  c.b().emit(Op::Reorder, ir::Type::Void, {object, operand(hint), operand(hint + 1)});
}

// It is only a hint, so an older shader model goes without.
void reorder_by_hint(Context& c, const Instruction& inst) {
  if (c.options.max_shader_model < kReorderingModel) return;
  const Value object = c.b().i32(c.shader.modes.hit_objects++);
  c.b().emit(Op::ObjectMakeNop, ir::Type::Void, {object});
  reorder(c, inst, object, op_hit_object::kObject);  // The hint comes first here.
}

void record_miss(Context& c, const Instruction& inst) {
  const bool has_flags = inst.opcode() == spv::Op{kRecordMiss.ext};
  const uint32_t index = has_flags ? op_hit_object::kThird : op_hit_object::kSecond;
  std::array<Value, 11> operands = {object_of(c, inst),
                                    has_flags ? read_ray_flags(c, inst[op_hit_object::kSecond]) : c.b().i32(0),
                                    c.scalar(inst[index])};
  read_ray(c, inst, index + 1, &operands[3]);
  c.b().emit(Op::ObjectMakeMiss, ir::Type::Void, operands);
}

void record_from_query(Context& c, const Instruction& inst) {
  const std::array operands = {
      object_of(c, inst), opaque_at(c, inst[op_hit_from_query::kQuery], TypeKind::RayQuery, "ray query"),
      inst.size() > op_hit_from_query::kKind ? c.scalar(inst[op_hit_from_query::kKind]) : c.b().i32(0)};
  emit_with_data(c, Op::ObjectFromQuery, operands,
                 ray_variable_at(c, inst[op_hit_from_query::kAttributes], ir::RayChannel::Attributes), Transfer::Send);
  c.b().emit(Op::ObjectSetIndex, ir::Type::Void, {operands[0], c.scalar(inst[op_hit_from_query::kRecordIndex])});
}

bool translate_recording(Context& c, const Instruction& inst) {
  const spv::Op op = inst.opcode();
  if (kRecordEmpty.has(op)) {
    c.b().emit(Op::ObjectMakeNop, ir::Type::Void, {object_of(c, inst)});
  } else if (kRecordMiss.has(op)) {
    record_miss(c, inst);
  } else if (kRecordFromQuery.has(op)) {
    record_from_query(c, inst);
  } else if (kSetRecordIndex.has(op)) {
    c.b().emit(Op::ObjectSetIndex, ir::Type::Void, {object_of(c, inst), c.scalar(inst[op_hit_object::kSecond])});
  } else if (kTrace.has(op)) {
    trace_into(c, inst);
  } else if (kRecordHit.has(op) || kRecordHitWithIndex.has(op)) {
    fail(Unsupported, inst.word(), "D3D12 cannot record a hit that no ray has found, as %s does", name_of(op).c_str());
  } else {
    return false;
  }
  return true;
}

bool translate_use(Context& c, const Instruction& inst) {
  const spv::Op op = inst.opcode();
  if (kExecute.has(op)) {
    execute_object(c, inst, op_hit_object::kSecond);
  } else if (kReorderAndExecute.has(op)) {
    reorder(c, inst, object_of(c, inst), op_hit_object::kThird);
    execute_object(c, inst, op_hit_object::kSecond);
  } else if (kTraceReorderAndExecute.has(op)) {
    trace_into(c, inst);
    reorder(c, inst, object_of(c, inst), kTracePayload + 1);
    execute_object(c, inst, kTracePayload);
  } else if (kReorderByObject.has(op)) {
    reorder(c, inst, object_of(c, inst), op_hit_object::kSecond);
  } else if (kReorderByHint.has(op)) {
    reorder_by_hint(c, inst);
  } else if (kGetAttributes.has(op)) {
    const Value object = object_of(c, inst);
    Variable& attributes = ray_variable_at(c, inst[op_hit_object::kSecond], ir::RayChannel::Attributes);
    emit_with_data(c, Op::ObjectAttributes, {&object, 1}, attributes, Transfer::Receive);
  } else if (kGetRecordAddress.has(op)) {
    fail(Unsupported, inst.word(), "D3D12 gives no address for the shader record of a hit object");
  } else {
    return false;
  }
  return true;
}

}  // namespace

bool translate_hit_object(Context& c, const Instruction& inst) {
  const auto state =
      std::ranges::find_if(kHitStates, [&](const HitState& one) { return one.forms.has(inst.opcode()); });
  if (state == kHitStates.end()) return translate_recording(c, inst) || translate_use(c, inst);
  read_hit_state(c, inst, *state);
  return true;
}

}  // namespace dovetail::translator
