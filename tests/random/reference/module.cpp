#include "tests/random/reference/module.h"

#include <algorithm>

namespace dovetail::test::reference {
namespace {

ir::Stage stage_of(spv::ExecutionModel model) {
  switch (model) {
    case spv::ExecutionModel::Vertex: return ir::Stage::Vertex;
    case spv::ExecutionModel::TaskEXT: return ir::Stage::Task;
    case spv::ExecutionModel::MeshEXT: return ir::Stage::Mesh;
    case spv::ExecutionModel::Fragment: return ir::Stage::Fragment;
    default: return ir::Stage::Compute;
  }
}

void add_scalars(Type& whole, const Type& part, uint32_t offset) {
  for (const Type::Scalar& scalar : part.scalars) whole.scalars.push_back({offset + scalar.offset, scalar.bytes});
  whole.bytes = offset + part.bytes;
}

}  // namespace

Module::Module(const Spirv& words) : entries_(words.at(3)) {
  constexpr size_t kHeaderWords = 5;
  for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> spv::WordCountShift) {
    Instruction inst{.op = spv::Op{words[at] & spv::OpCodeMask}};
    bool has_result = false, has_type = false;
    spv::HasResultAndType(inst.op, &has_result, &has_type);
    const uint32_t* next = &words[at] + 1;
    if (has_type) inst.type = *next++;
    if (has_result) inst.result = *next++;
    inst.operands = {next, &words[at] + (words[at] >> spv::WordCountShift)};
    if (has_type) {
      entries_[inst.result] = {inst.type, static_cast<uint32_t>(registers.size())};
      registers.resize(registers.size() + type(inst.type).scalars.size());
    }
    declare(inst);
    code.push_back(inst);
  }
}

std::optional<uint32_t> Module::decoration(Id id, spv::Decoration kind, uint32_t member) const {
  const auto found = decorations_.find({id, kind, member});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

void Module::declare(const Instruction& inst) {
  const std::span<const uint32_t> in = inst.operands;
  switch (inst.op) {
    case OpEntryPoint:
      stage = stage_of(spv::ExecutionModel{in[0]});
      entry = in[1];
      break;
    case OpExecutionMode:
      if (spv::ExecutionMode{in[1]} == spv::ExecutionMode::LocalSize) modes.workgroup_size = {in[2], in[3], in[4]};
      break;
    case OpDecorate: decorations_[{in[0], spv::Decoration{in[1]}, kWhole}] = in.back(); break;
    case OpMemberDecorate: decorations_[{in[0], spv::Decoration{in[2]}, in[1]}] = in.back(); break;
    case OpConstantTrue: registers.back() = 1; break;
    case OpConstant: registers.back() = in[0] | (in.size() > 1 ? uint64_t{in[1]} << 32 : 0); break;
    case OpVariable: declare_variable(inst); break;
    case OpFunction:
    case OpLabel: entries_[inst.result].index = static_cast<uint32_t>(code.size()); break;
    default:
      if (inst.op >= OpTypeVoid && inst.op <= OpTypeFunction) declare_type(inst);
  }
}

// Without a decoration that says otherwise, scalars are packed.
void Module::declare_type(const Instruction& inst) {
  const std::span<const uint32_t> in = inst.operands;
  Type made{.op = inst.op};
  switch (inst.op) {
    case OpTypeBool: made.bits = 1, made.bytes = 1; break;
    case OpTypeInt:
    case OpTypeFloat: made.bits = in[0], made.bytes = in[0] / 8; break;
    case OpTypeSampledImage: made.bytes = sizeof(uint64_t); break;
    case OpTypePointer:
      made.bytes = sizeof(uint64_t);
      made.element = in[1];
      made.stride = type(in[1]).bytes;
      break;
    case OpTypeStruct:
      for (uint32_t i = 0; i < in.size(); ++i) {
        const uint32_t offset = decoration(inst.result, spv::Decoration::Offset, i).value_or(made.bytes);
        made.members.push_back({in[i], offset, static_cast<uint32_t>(made.scalars.size())});
        add_scalars(made, type(in[i]), offset);
      }
      break;
    case OpTypeVector:
    case OpTypeMatrix:
    case OpTypeArray:
    case OpTypeRuntimeArray: {
      const Type& element = type(made.element = in[0]);
      made.bits = element.bits;
      made.stride = decoration(inst.result, spv::Decoration::ArrayStride).value_or(element.bytes);
      if (element.op == OpTypeSampledImage || decoration(in[0], spv::Decoration::Block)) {
        made.stride = kDescriptorUnit;
      } else if (inst.op != OpTypeRuntimeArray) {
        made.length = inst.op == OpTypeArray ? static_cast<uint32_t>(registers[register_of(in[1])]) : in[1];
        for (uint32_t i = 0; i < made.length; ++i) add_scalars(made, element, i * static_cast<uint32_t>(made.stride));
      }
      break;
    }
    default: break;
  }
  if (made.scalars.empty() && made.bytes != 0) made.scalars = {{0, made.bytes}};
  entries_[inst.result].index = static_cast<uint32_t>(types_.size());
  types_.push_back(std::move(made));
}

void Module::declare_variable(const Instruction& inst) {
  using enum spv::StorageClass;
  const spv::StorageClass storage{inst.operands[0]};
  const Id pointee = type(inst.type).element;
  const bool is_shared =
      storage == Workgroup || storage == TaskPayloadWorkgroupEXT || (storage == Output && stage == ir::Stage::Mesh);
  uint32_t& used = is_shared ? shared_bytes : own_bytes;
  registers.back() = variables.size() * kVariableUnit + kZeroOffset;
  variables.push_back(
      {inst.result, storage, pointee, inst.operands.size() > 1 ? inst.operands[1] : 0, is_shared, used});
  if (!decoration(inst.result, spv::Decoration::Binding)) used += type(pointee).bytes;
}

}  // namespace dovetail::test::reference
