#include "translator/rays/tracing.h"

#include <algorithm>

#include "translator/rays/ray_data.h"

namespace dovetail::translator {
namespace {

// DXR wants attributes with every hit. The linker gives a variable that has no fields one.
Value report_without_attributes(Context& c, std::span<const Value> operands) {
  auto& variables = c.shader.ray_variables;
  if (variables.empty()) variables.add({.channel = ir::RayChannel::Attributes, .word = c.word()});
  return c.b().emit(Op::ReportHit, ir::Type::Void, operands, ir::RayVariableId(0));
}

void report_hit(Context& c, const Instruction& inst) {
  const std::array operands = {c.scalar(inst[op_report::kDistance]), c.scalar(inst[op_report::kKind])};
  Variable* attributes = reported_attributes(c);
  c.result(inst, attributes != nullptr ? emit_with_data(c, Op::ReportHit, operands, *attributes, Transfer::Send)
                                       : report_without_attributes(c, operands));
}

}  // namespace

Value read_ray_flags(Context& c, Id flags) {
  constexpr uint32_t kSkipPrimitives = 0x300, kForceTwoStates = 0x400;
  const Capabilities& declared = c.module().capabilities;
  const Value value = c.scalar(flags);
  const uint64_t possible = c.b().known_bits(value).value_or((declared.primitive_culling ? kSkipPrimitives : 0) |
                                                             (declared.opacity_micromaps ? kForceTwoStates : 0));
  c.shader.modes.skips_primitives |= (possible & kSkipPrimitives) != 0;
  c.shader.modes.forces_two_states |= (possible & kForceTwoStates) != 0;
  return value;
}

void read_ray(Context& c, const Instruction& inst, uint32_t first, Value* operands) {
  for (const uint32_t at : {first, first + 2}) {
    operands = std::ranges::copy(c.operand(inst[at], 3).span(), operands).out;
    *operands++ = c.scalar(inst[at + 1]);
  }
}

void read_trace(Context& c, const Instruction& inst, uint32_t first, Value* operands) {
  constexpr uint32_t kRay = op_trace::kOrigin - op_trace::kStructure;
  operands[0] = structure_handle(c, inst[first]);
  operands[1] = read_ray_flags(c, inst[first + 1]);
  for (uint32_t at = 2; at < kRay; ++at) operands[at] = c.scalar(inst[first + at]);
  read_ray(c, inst, first + kRay, operands + kRay);
}

void translate_ray_call(Context& c, const Instruction& inst) {
  const spv::Op op = inst.opcode();
  if (op == spv::Op::OpReportIntersectionKHR) return report_hit(c, inst);
  const auto variable =
      op == spv::Op::OpTraceNV || op == spv::Op::OpExecuteCallableNV ? ray_variable_by_location : ray_variable_at;
  if (op == spv::Op::OpExecuteCallableKHR || op == spv::Op::OpExecuteCallableNV) {
    const Value index = c.scalar(inst[op_callable::kIndex]);
    emit_with_data(c, Op::CallShader, {&index, 1}, variable(c, inst[op_callable::kData], ir::RayChannel::Callable),
                   Transfer::Both);
    return;
  }
  std::array<Value, kTraceOperands> operands;
  read_trace(c, inst, op_trace::kStructure, operands.data());
  emit_with_data(c, Op::TraceRay, operands, variable(c, inst[op_trace::kPayload], ir::RayChannel::Payload),
                 Transfer::Both);
}

// No code may follow either call in DXIL. Within a loop or a branch, making control flow plain would put some there, so
// all paths meet first and the calls come last.
void end_any_hit(Context& c, Value ignores, Value ends_search) {
  Builder& b = c.b();
  for (const auto& [condition, op] : {std::pair(ignores, Op::IgnoreHit), std::pair(ends_search, Op::AcceptHit)}) {
    if (condition.is_constant()) {
      if (b.bits(condition) != 0) b.emit(op, ir::Type::Void, {});
      continue;
    }
    b.open_if(condition);
    b.emit(op, ir::Type::Void, {});
    b.ret();
    b.end();
  }
}

}  // namespace dovetail::translator
