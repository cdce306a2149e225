// The instructions that an invocation carries out alone.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "tests/random/reference/subgroup.h"

namespace dovetail::test::reference {

std::span<std::byte> Subgroup::memory_of(uint32_t lane, const Variable& variable) {
  return std::span(variable.is_shared ? group_.memory : lanes_[lane].memory)
      .subspan(variable.offset, module_.type(variable.type).bytes);
}

Descriptor Subgroup::descriptor_at(uint64_t pointer) const {
  const Id variable = module_.variables[pointer / kVariableUnit].id;
  return {.set = module_.decoration(variable, spv::Decoration::DescriptorSet).value_or(0),
          .binding = module_.decoration(variable, spv::Decoration::Binding).value_or(0),
          .element = static_cast<uint32_t>(pointer % kVariableUnit / kDescriptorUnit)};
}

// Empty for an access that does nothing: one outside its buffer, or a helper's write to a buffer.
std::span<std::byte> Subgroup::bytes_at(uint32_t lane, uint64_t pointer, uint32_t size, bool writes) {
  const Variable& variable = module_.variables[pointer / kVariableUnit];
  const bool is_buffer =
      variable.storage == spv::StorageClass::StorageBuffer || variable.storage == spv::StorageClass::Uniform;
  if (is_buffer && writes && lanes_[lane].is_helper) return {};
  const std::span<std::byte> all = is_buffer
                                       ? std::as_writable_bytes(std::span(group_.device.buffer(descriptor_at(pointer))))
                                       : memory_of(lane, variable);
  const uint64_t offset = pointer % kDescriptorUnit - kZeroOffset;
  if (offset < all.size() && offset + size <= all.size()) return all.subspan(offset, size);
  if (!is_buffer) throw std::runtime_error("the SPIR-V reaches outside a variable");
  return {};
}

void Subgroup::load(uint32_t lane, uint64_t pointer, const Type& type, uint64_t* scalars) {
  for (const Type::Scalar& scalar : type.scalars) {
    *scalars = 0;
    std::ranges::copy(bytes_at(lane, pointer + scalar.offset, scalar.bytes, false),
                      reinterpret_cast<std::byte*>(scalars++));
  }
}

void Subgroup::store(uint32_t lane, uint64_t pointer, const Type& type, const uint64_t* scalars) {
  for (const Type::Scalar& scalar : type.scalars) {
    const std::span<std::byte> bytes = bytes_at(lane, pointer + scalar.offset, scalar.bytes, true);
    std::copy_n(reinterpret_cast<const std::byte*>(scalars++), bytes.size(), bytes.begin());
  }
}

uint64_t Subgroup::access_chain(uint32_t lane, const Instruction& inst) {
  uint64_t pointer = *value(lane, inst.operands[0]);
  const Type* type = &module_.type_of(inst.operands[0]);
  if (inst.op == OpAccessChain) type = &module_.type(type->element);
  for (const Id id : inst.operands.subspan(1)) {
    const auto index = static_cast<int32_t>(*value(lane, id));
    const bool is_struct = type->op == OpTypeStruct;
    pointer += is_struct ? type->members[index].offset : static_cast<uint64_t>(int64_t{index}) * type->stride;
    type = &module_.type(is_struct ? type->members[index].type : type->element);
  }
  return pointer;
}

uint64_t Subgroup::atomic(uint32_t lane, const Instruction& inst) {
  const Type& type = module_.type(inst.type);
  const uint64_t pointer = *value(lane, inst.operands[0]);
  Scalars s{type.bits, type.bits, 0, *value(lane, inst.operands.back()), 0};
  load(lane, pointer, type, &s.a);
  uint64_t updated = s.a;
  switch (inst.op) {
    case OpAtomicLoad: break;
    case OpAtomicExchange: updated = s.b; break;
    case OpAtomicCompareExchange: updated = s.a == s.b ? *value(lane, inst.operands[4]) : s.a; break;
    case OpAtomicIAdd: updated = compute(OpIAdd, s); break;
    case OpAtomicXor: updated = compute(OpBitwiseXor, s); break;
    case OpAtomicUMax: updated = compute_glsl(GLSLstd450UMax, s); break;
    case OpAtomicSMin: updated = compute_glsl(GLSLstd450SMin, s); break;
    default: updated = compute(inst.op, s); break;
  }
  store(lane, pointer, type, &updated);
  return s.a;
}

// A vector is one row on the left, and one column on the right. Sums go from left to right.
void Subgroup::multiply(uint32_t lane, const Instruction& inst) {
  const Type& left = module_.type_of(inst.operands[0]);
  const uint32_t inner = left.length;
  const size_t rows = left.scalars.size() / inner;
  const uint64_t* x = value(lane, inst.operands[0]);
  const uint64_t* y = value(lane, inst.operands[1]);
  for (size_t i = 0; i < module_.type(inst.type).scalars.size(); ++i) {
    uint64_t& sum = value(lane, inst.result)[i];
    for (size_t k = 0; k < inner; ++k) {
      const uint64_t term = compute(OpFMul, {left.bits, left.bits, x[k * rows + i % rows], y[i / rows * inner + k], 0});
      sum = k == 0 ? term : compute(OpFAdd, {left.bits, left.bits, sum, term, 0});
    }
  }
}

void Subgroup::execute(uint32_t lane, const Instruction& inst) {
  const std::span<const uint32_t> in = inst.operands;
  const auto scalar = [&](size_t i) { return i < in.size() ? *value(lane, in[i]) : 0; };
  const auto scalars_from = [&](size_t first) {
    return Scalars{module_.type(inst.type).bits, module_.type_of(in[first]).bits, scalar(first), scalar(first + 1),
                   scalar(first + 2)};
  };
  uint64_t* result = value(lane, inst.result);
  switch (inst.op) {
    case OpSelectionMerge:
    case OpLoopMerge:
    case OpMemoryBarrier: break;
    case OpDemoteToHelperInvocation: lanes_[lane].is_helper = true; break;
    case OpIsHelperInvocationEXT: *result = lanes_[lane].is_helper ? 1 : 0; break;
    case OpSetMeshOutputsEXT:
    case OpEmitMeshTasksEXT:
      for (size_t i = 0; i < group_.counts.size(); ++i) group_.counts[i] = static_cast<uint32_t>(scalar(i));
      break;
    case OpVariable: return store(lane, *result, module_.type_of(in[1]), value(lane, in[1]));
    case OpStore: return store(lane, scalar(0), module_.type_of(in[1]), value(lane, in[1]));
    case OpLoad:
      if (module_.type(inst.type).op == OpTypeSampledImage) return copy(lane, inst.result, in[0]);
      return load(lane, scalar(0), module_.type(inst.type), result);
    case OpAccessChain:
    case OpPtrAccessChain: *result = access_chain(lane, inst); break;
    case OpSelect: return copy(lane, inst.result, in[scalar(0) != 0 ? 1 : 2]);
    case OpCompositeExtract: *result = value(lane, in[0])[in[1]]; break;
    case OpCompositeConstruct:
      for (const Id part : in) result = std::copy_n(value(lane, part), module_.type_of(part).scalars.size(), result);
      break;
    case OpBitcast: {
      const Type& from = module_.type_of(in[0]);
      *result = 0;
      for (size_t i = 0; i < from.scalars.size(); ++i) *result |= value(lane, in[0])[i] << (i * from.bits);
      break;
    }
    case OpDot:
    case OpMatrixTimesMatrix:
    case OpMatrixTimesVector:
    case OpVectorTimesMatrix: return multiply(lane, inst);
    case OpExtInst: *result = compute_glsl(in[1], scalars_from(2)); break;
    case OpUnreachable: throw std::runtime_error("the SPIR-V reaches OpUnreachable");
    default:
      *result =
          inst.op >= OpAtomicLoad && inst.op <= OpAtomicXor ? atomic(lane, inst) : compute(inst.op, scalars_from(0));
  }
}

}  // namespace dovetail::test::reference
