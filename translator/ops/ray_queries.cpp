// Ray queries. Flags and the kinds of intersection have the same values in SPIR-V and DXIL.
#include <algorithm>

#include "translator/memory/memory.h"
#include "translator/memory/resources.h"
#include "translator/rays/tracing.h"
#include "translator/values/numbers.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;
using enum ir::Type;

// An acceleration structure that comes from an address has this in place of a variable's number, and then the
// address's high word.
constexpr uint32_t kFromAddress = ~0U;

// DXIL's opcodes for the candidate intersection and the committed one. They are equal if there is no such choice.
struct State {
  spv::Op op;
  ir::Type type;
  uint8_t scalars;
  uint16_t candidate;
  uint16_t committed;
};

constexpr std::array kStates = {
    State{OpRayQueryGetIntersectionTypeKHR, I32, 1, 185, 184},
    State{OpRayQueryGetRayTMinKHR, F32, 1, 198, 198},
    State{OpRayQueryGetRayFlagsKHR, I32, 1, 195, 195},
    State{OpRayQueryGetIntersectionTKHR, F32, 1, 199, 200},
    // Vulkan's custom index is D3D12's InstanceID, and Vulkan's id is D3D12's InstanceIndex.
    State{OpRayQueryGetIntersectionInstanceCustomIndexKHR, I32, 1, 202, 208},
    State{OpRayQueryGetIntersectionInstanceIdKHR, I32, 1, 201, 207},
    State{OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, I32, 1, 214, 215},
    State{OpRayQueryGetIntersectionGeometryIndexKHR, I32, 1, 203, 209},
    State{OpRayQueryGetIntersectionPrimitiveIndexKHR, I32, 1, 204, 210},
    State{OpRayQueryGetIntersectionBarycentricsKHR, F32, 2, 193, 194},
    State{OpRayQueryGetIntersectionFrontFaceKHR, Bool, 1, 191, 192},
    State{OpRayQueryGetIntersectionCandidateAABBOpaqueKHR, Bool, 1, 190, 190},
    State{OpRayQueryGetIntersectionObjectRayDirectionKHR, F32, 3, 206, 212},
    State{OpRayQueryGetIntersectionObjectRayOriginKHR, F32, 3, 205, 211},
    State{OpRayQueryGetWorldRayDirectionKHR, F32, 3, 197, 197},
    State{OpRayQueryGetWorldRayOriginKHR, F32, 3, 196, 196},
    State{OpRayQueryGetIntersectionObjectToWorldKHR, F32, 12, 186, 188},
    State{OpRayQueryGetIntersectionWorldToObjectKHR, F32, 12, 187, 189},
};

void initialise(Context& c, const Instruction& inst, Value query) {
  const Operand origin = c.operand(inst[op_ray_initialize::kOrigin], 3);
  const Operand direction = c.operand(inst[op_ray_initialize::kDirection], 3);
  c.b().emit(Op::RayTrace, Void,
             {query, structure_handle(c, inst[op_ray_initialize::kStructure]),
              read_ray_flags(c, inst[op_ray_initialize::kFlags]), c.scalar(inst[op_ray_initialize::kCullMask]),
              origin[0], origin[1], origin[2], c.scalar(inst[op_ray_initialize::kNearest]), direction[0], direction[1],
              direction[2], c.scalar(inst[op_ray_initialize::kFarthest])});
  c.shader.modes.queries_micromaps |= c.shader.modes.forces_two_states;
}

void read_state(Context& c, const Instruction& inst, Value handle, std::span<Value> scalars) {
  Builder& b = c.b();
  const auto state = std::ranges::find(kStates, inst.opcode(), &State::op);
  if (state == kStates.end()) refuse(inst);
  if (scalars.size() != state->scalars) fail(Invalid, inst.word(), "this ray query gives %u scalars", state->scalars);
  const uint32_t code = state->candidate == state->committed || c.constant(inst[op_ray_state::kCommitted]) == 0
                            ? state->candidate
                            : state->committed;
  for (uint32_t i = 0; i < scalars.size(); ++i) {
    if (scalars.size() == 1) {
      scalars[i] = b.emit(Op::RayScalar, state->type, {handle}, code);
    } else if (scalars.size() <= 3) {
      scalars[i] = b.emit(Op::RayVector, F32, {handle, b.i32(i)}, code);
    } else {
      scalars[i] = b.emit(Op::RayMatrix, F32, {handle, b.i32(i % 3), b.i32(i / 3)}, code);
    }
  }
  // DXIL asks whether the candidate is not opaque.
  if (inst.opcode() == OpRayQueryGetIntersectionCandidateAABBOpaqueKHR) scalars[0] = b.invert(scalars[0]);
}

void operate_on_query(Context& c, const Instruction& inst, Value query, std::span<Value> results) {
  Builder& b = c.b();
  switch (inst.opcode()) {
    case OpRayQueryInitializeKHR: initialise(c, inst, query); break;
    case OpRayQueryTerminateKHR: b.emit(Op::RayAbort, Void, {query}); break;
    case OpRayQueryConfirmIntersectionKHR: b.emit(Op::RayCommitTriangle, Void, {query}); break;
    case OpRayQueryGenerateIntersectionKHR:
      b.emit(Op::RayCommitProcedural, Void, {query, c.scalar(inst[op_ray_command::kHitDistance])});
      break;
    case OpRayQueryProceedKHR: std::ranges::fill(results, b.emit(Op::RayProceed, Bool, {query})); break;
    default: read_state(c, inst, query, results);
  }
}

// A query from an array gets a branch for each element, so that every operation names its query outright.
void for_chosen_query(Context& c, const Instruction& inst, Id id, std::span<Value> results) {
  const Pointer pointer = c.pointer(id);
  if (pointer.type->kind != TypeKind::RayQuery) fail(Invalid, c.word(), "%%%u does not point to a ray query", id);
  if (pointer.terms == nullptr) return operate_on_query(c, inst, load(c, pointer)[0], results);
  Vec<std::pair<Value, Value>> choices(c.arena);
  for_each_place(c, pointer.terms, pointer.offset, Value(), true, [&](uint32_t offset, Value condition) {
    Pointer element = pointer;
    element.terms = nullptr;
    element.offset = offset;
    choices.emplace_back(condition, load(c, element)[0]);
  });
  branch_to_one(
      c, choices.size(), results, [&](size_t row) { return choices[row].first; },
      [&](size_t row) { operate_on_query(c, inst, choices[row].second, results); });
}

}  // namespace

Value structure_handle(Context& c, Id id) {
  const Operand structure = c.operand(id, kDescriptorScalars);
  if (c.b().known_bits(structure[0]) == kFromAddress) {
    return address_handle(c, ir::ResourceKind::AccelerationStructure, structure[1], {}).value;
  }
  const Descriptor descriptor = find_descriptor(c, structure.values);
  if (descriptor.type->kind != TypeKind::AccelerationStructure)
    fail(Invalid, c.word(), "a ray needs an acceleration structure");
  return descriptor_handle(c, descriptor, View::Resource).value;
}

void translate_ray_query(Context& c, const Instruction& inst) {
  if (inst.opcode() == OpConvertUToAccelerationStructureKHR) {
    const Operand address = c.operand(inst[op_unary::kOperand]);
    const Value high = address.size() == 2 ? address[1] : split_words(c.b(), c.scalar(inst[op_unary::kOperand]))[1];
    return c.result(inst, std::array{c.b().i32(kFromAddress), high});
  }
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(inst.opcode(), &has_result, &has_type);
  const std::span<Value> results = c.new_scalars(has_result ? c.type(inst.result_type()).scalars : 0);
  for_chosen_query(c, inst, has_result ? inst[op_ray_state::kQuery] : inst[op_ray_command::kQuery], results);
  if (has_result) c.result(inst, results);
}

}  // namespace dovetail::translator
