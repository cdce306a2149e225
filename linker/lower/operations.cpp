#include "linker/lower/operations.h"

#include <algorithm>
#include <utility>

namespace dovetail::linker {
namespace {

// Among the operands of a `load_texel`.
constexpr size_t kTexelCoordinates = 2;
constexpr size_t kTexelOffsets = 5;
constexpr size_t kTexelAxes = 3;

}  // namespace

// Instr.BarrierModeForNonCS and Instr.BarrierModeNoMemory.
uint32_t legal_barrier(Stage stage, uint64_t flags) {
  if (!ir::has_workgroups(stage)) return static_cast<uint32_t>(flags & ir::kFenceStorage);
  return static_cast<uint32_t>(flags == ir::kSyncGroup ? flags | ir::kFenceShared : flags);
}

void emit_barrier(Builder& b, Value flags) {
  const uint32_t legal = legal_barrier(b.shader().stage, b.bits(flags));
  if (legal != 0) b.emit(Op::Barrier, Type::Void, {b.i32(legal)});
}

// Instr.TextureOffset and Instr.OffsetOnUAVLoad.
bool takes_offsets(const Shader& shader, const ir::Function& function, std::span<const Value> operands) {
  if (!operands[kTexelOffsets]) return true;
  const ir::Resource& image = shader.resources[function[operands[0]].resource()];
  return image.resource_class != ir::ResourceClass::Uav && image.kind != ir::ResourceKind::TypedBuffer &&
         std::ranges::all_of(operands.subspan(kTexelOffsets, kTexelAxes), [&](Value offset) {
           return !offset || (offset.is_constant() && static_cast<uint32_t>(shader.constants.bits(offset) + 8) < 16);
         });
}

void legalise_offsets(Builder& b, std::span<Value> operands) {
  if (takes_offsets(b.shader(), b.function(), operands)) return;
  for (size_t axis = 0; axis < kTexelAxes; ++axis) {
    Value& coordinate = operands[kTexelCoordinates + axis];
    const Value offset = std::exchange(operands[kTexelOffsets + axis], Value());
    if (coordinate && offset) coordinate = b.iadd(coordinate, offset);
  }
}

Value load_at_vertex(Builder& b, PortId input, Value vertex) {
  const Type type = b.shader().inputs[input].type;
  const auto at = [&](uint64_t known) { return b.emit(Op::LoadInput, type, {b.constant(Type::I32, known)}, input); };
  if (vertex.is_constant()) return at(std::min<uint64_t>(b.bits(vertex), 2));
  Value value = at(0);
  for (const uint64_t other : {1U, 2U}) {
    const Value is_other = b.with(Op::IEq, vertex, other);
    value = b.select(is_other, at(other), value);
  }
  return value;
}

Value own_coverage(Builder& b) {
  const Value covered = b.emit(Op::Coverage, Type::I32, {});
  if (!b.shader().modes.sample_rate) return covered;
  const Value sample = b.emit(Op::SampleIndex, Type::I32, {});
  return b.bit_and(covered, b.binary(Op::Shl, b.i32(1), sample));
}

}  // namespace dovetail::linker
