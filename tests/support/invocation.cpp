#include "tests/support/invocation.h"

#include <stdexcept>

#include "ir/build/evaluate.h"

namespace dovetail::test {
namespace {

using ir::Op;

constexpr uint32_t kMostSteps = 2'000'000;

}  // namespace

Invocation::Invocation(Group& group, uint32_t function, uint32_t lane)
    : group_(group), shader_(*group.program.shader), privates_(shader_.arrays.size()), lane_(lane) {
  enter(function, {});
}

void Invocation::enter(uint32_t function, std::vector<uint64_t> arguments) {
  const ir::Function& code = shader_.functions[ir::FunctionId(function)];
  const ir::Liveness* liveness = group_.program.liveness;
  calls_.push_back({&code, liveness != nullptr ? &liveness->functions[ir::FunctionId(function)] : nullptr,
                    group_.steps[function].data(), std::move(arguments),
                    std::vector<Tuple>(code.size(), Tuple{kPoison}), Arrays(shader_.arrays.size())});
}

std::strong_ordering Invocation::compare_progress(const Invocation& other) const {
  return std::lexicographical_compare_three_way(
      calls_.begin(), calls_.end(), other.calls_.begin(), other.calls_.end(),
      [](const Call& a, const Call& b) { return a.steps[a.at].rank <=> b.steps[b.at].rank; });
}

uint64_t Invocation::value_of(ir::Value value) const {
  if (!value) return 0;
  return value.is_constant() ? shader_.constants.bits(value) : calls_.back().values[value.index()][0];
}

void Invocation::run() {
  while (!is_done()) {
    if (++steps_ > kMostSteps) throw std::runtime_error("the shader does not end");
    Call& call = calls_.back();
    if (call.at >= call.function->size()) throw std::runtime_error("live code runs off the function's end");
    const ir::Inst& inst = instruction();
    if (call.marks != nullptr && (*call.marks)[call.at] == 0) {
      call.at = (ir::is_opener(inst.op) ? inst.imm : call.at) + 1;
    } else if (call.steps[call.at].waits) {
      return;
    } else {
      carry_out();
    }
  }
}

void Invocation::resume(const Tuple& result) { calls_.back().values[calls_.back().at++] = result; }

void Invocation::carry_out(double implicit_level) {
  const ir::Inst& inst = instruction();
  if (ir::has_any(inst.op, ir::kStructure | ir::kTerminator)) return follow_structure(inst);
  scratch_.clear();
  for (const ir::Value value : operands()) scratch_.push_back(value_of(value));
  if (inst.op == Op::Call) return enter(inst.imm, scratch_);
  resume(compute(inst, implicit_level));
}

void Invocation::follow_structure(const ir::Inst& inst) {
  Call& call = calls_.back();
  switch (inst.op) {
    case Op::If: call.at = (operand(0) != 0 ? call.at : inst.imm) + 1; break;
    case Op::Loop: land_after(call.at, Op::Param, 0); break;
    case Op::Repeat: land_after(operands()[0].index(), Op::Param, 1); break;
    case Op::Exit: land_after((*call.function)[operands()[0]].imm, Op::Phi, inst.imm); break;
    case Op::Switch: take_switch(); break;
    case Op::Return: {
      const Tuple result{operands().empty() ? 0 : operand(0)};
      calls_.pop_back();
      if (!is_done()) calls_.back().values[calls_.back().at++] = result;
      break;
    }
    case Op::End: throw std::runtime_error("live code runs off the end of a region");
    default: ++call.at; break;
  }
}

void Invocation::take_switch() {
  const std::span<const ir::Value> cases = operands();
  ir::Value target = cases[1];
  for (size_t i = 2; i < cases.size(); i += 2) {
    if (operand(i) == operand(0)) target = cases[i + 1];
  }
  land_after((*calls_.back().function)[target].imm, Op::Phi, 0);
}

// The phis or params after a marker take their values all at once.
void Invocation::land_after(uint32_t marker, Op merge, uint32_t operand) {
  Call& call = calls_.back();
  const ir::Function& code = *call.function;
  std::vector<uint64_t>& merged = scratch_;
  merged.clear();
  for (call.at = marker + 1; code[call.at].op == merge || code[call.at].op == Op::Nop; ++call.at) {
    const bool is_live = code[call.at].op == merge && (call.marks == nullptr || (*call.marks)[call.at] != 0);
    merged.push_back(is_live ? value_of(code.operands(code[call.at])[operand]) : kPoison);
  }
  for (size_t i = 0; i < merged.size(); ++i) call.values[marker + 1 + i] = {merged[i]};
}

Tuple Invocation::compute(const ir::Inst& inst, double implicit_level) {
  const Call& call = calls_.back();
  const std::span<const uint64_t> values = scratch_;
  switch (inst.op) {
    case Op::Arg: return {call.arguments[inst.imm]};
    case Op::Opaque: return {1};
    case Op::Patchable: return {values[1]};
    case Op::Barrier: return {};
    case Op::Extract: return {call.values[operands()[0].index()][inst.imm]};
    case Op::SplitDouble: return {values[0] & 0xffffffff, values[0] >> 32};
    case Op::Handle: return {values[0]};
    case Op::IsResident: return {1};
    case Op::IsHelper: return {is_helper_ ? 1U : 0U};
    case Op::WaveLane: return {lane_ % kWaveLanes};
    case Op::WaveSize: return {kWaveLanes};
    case Op::Discard: is_helper_ = is_helper_ || values[0] != 0; return {};
    default: break;
  }
  if (ir::info(inst.op).immediate == ir::Immediate::Array) return {access_array(inst, values)};
  if (ir::info(inst.op).operands().starts_with('h')) {
    if (is_helper_ && ir::has_any(inst.op, ir::kWritesMemory)) return {};
    const auto resource_at = [&](size_t i) { return shader_.resources[(*call.function)[operands()[i]].resource()]; };
    // A sampler makes no difference to the texel, but it has to exist.
    if (ir::info(inst.op).operands().starts_with("hh")) find_descriptor(resource_at(1), values[1]);
    return group_.device.access(inst, resource_at(0), find_descriptor(resource_at(0), values[0]), operands(), values,
                                implicit_level);
  }
  if (ir::has_any(inst.op, ir::kArithmetic) || inst.op == Op::Select) {
    if (const auto result = ir::evaluate(inst.op, inst.type, operands()[0].type(), values)) return {*result};
  }
  return group_.touch_interface(*this, inst);
}

uint64_t Invocation::access_array(const ir::Inst& inst, std::span<const uint64_t> values) {
  const ir::Array& array = shader_.arrays[inst.array()];
  if (values[0] >= array.length)
    throw std::runtime_error("an index is out of range for array " + std::to_string(inst.imm));
  if (array.storage == ir::ArrayStorage::Constant)
    return value_of(shader_.array_data[array.first_constant + values[0]]);
  Arrays& owner = array.storage == ir::ArrayStorage::Local     ? calls_.back().locals
                  : array.storage == ir::ArrayStorage::Private ? privates_
                                                               : group_.arrays;
  owner[inst.imm].resize(array.length, kPoison & ir::all_ones(array.type));
  uint64_t& element = owner[inst.imm][values[0]];
  switch (inst.op) {
    case Op::StoreArray: return element = values[1];
    case Op::ArrayAtomic:
      return std::exchange(element, apply_atomic(static_cast<ir::AtomicOp>(values[1]), inst.type, element, values[2]));
    case Op::ArrayCompareSwap: return std::exchange(element, element == values[1] ? values[2] : element);
    default: return element;
  }
}

}  // namespace dovetail::test
