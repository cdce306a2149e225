// Schedules the lanes of the IR interpreter, and carries out the ops that involve several.
//
// Each lane runs alone for as long as it can, so that a lost barrier changes the result.
#include <algorithm>

#include "ir/build/evaluate.h"
#include "tests/support/invocation.h"

namespace dovetail::test {
namespace {

using ir::Op;

// Null for a lane that is elsewhere.
using Wave = std::span<Invocation* const>;

uint64_t combine(Op op, ir::Type type, uint64_t a, uint64_t b) {
  return ir::evaluate(op, type, type, std::array{a, b}).value_or(kPoison);
}

uint64_t read_lane(Wave wave, uint64_t lane) {
  return lane < wave.size() && wave[lane] != nullptr ? wave[lane]->operand(0) : kPoison;
}

// The kinds are DXIL's WaveOpKind, SignedOpKind and WaveBitOpKind.
Op reduction_of(const Invocation& lane) {
  constexpr std::array kBits = {Op::And, Op::Or, Op::Xor};
  constexpr std::array kFloats = {Op::FAdd, Op::FMul, Op::FMin, Op::FMax};
  constexpr std::array kSigned = {Op::IAdd, Op::IMul, Op::SMin, Op::SMax};
  constexpr std::array kUnsigned = {Op::IAdd, Op::IMul, Op::UMin, Op::UMax};
  if (lane.instruction().op == Op::WaveReduceBits) return kBits.at(lane.operand(1));
  return (ir::is_float(lane.instruction().type) ? kFloats
          : lane.operand(2) == 0                ? kSigned
                                                : kUnsigned)
      .at(lane.operand(1));
}

uint64_t reduce(const Invocation& self, Wave members) {
  const ir::Type type = self.instruction().type;
  const Op op = reduction_of(self);
  if (members.empty()) return op == Op::FMul ? ir::from_double(type, 1) : op == Op::IMul ? 1 : 0;
  uint64_t result = members[0]->operand(0);
  for (const Invocation* member : members.subspan(1)) result = combine(op, type, result, member->operand(0));
  return result;
}

uint64_t wave_result(const Invocation& self, Wave wave, bool with_helpers) {
  std::vector<Invocation*> active;
  std::ranges::copy_if(wave, std::back_inserter(active), [&](const Invocation* lane) {
    return lane != nullptr && (with_helpers || !lane->is_helper() || lane == &self);
  });
  const ir::Inst& inst = self.instruction();
  const uint32_t me = self.lane() % kWaveLanes;
  const auto holds = [](const Invocation* lane) { return lane->operand(0) != 0; };
  const auto difference = [&](uint32_t from, uint32_t step) {
    return combine(Op::FSub, inst.type, read_lane(wave, from | step), read_lane(wave, from & ~step));
  };
  switch (inst.op) {
    case Op::DdxCoarse: return difference(0, 1);
    case Op::DdyCoarse: return difference(0, 2);
    case Op::DdxFine: return difference(me, 1);
    case Op::DdyFine: return difference(me, 2);
    case Op::WaveIsFirst: return active[0] == &self ? 1 : 0;
    case Op::WaveAny: return std::ranges::any_of(active, holds) ? 1 : 0;
    case Op::WaveAll: return std::ranges::all_of(active, holds) ? 1 : 0;
    case Op::WaveAllEqual:
      return std::ranges::all_of(active, [&](auto* lane) { return lane->operand(0) == self.operand(0); }) ? 1 : 0;
    case Op::WaveBallot: {
      uint64_t ballot = 0;
      for (const Invocation* lane : active) ballot |= lane->operand(0) << lane->lane() % kWaveLanes;
      return ballot;
    }
    case Op::WaveReadLane:
    case Op::QuadReadLane: return read_lane(wave, self.operand(1));
    case Op::WaveReadFirst: return active[0]->operand(0);
    case Op::QuadSwap: return read_lane(wave, me ^ (self.operand(1) + 1));
    case Op::WaveReduce:
    case Op::WaveReduceBits: return reduce(self, active);
    case Op::WavePrefix: return reduce(self, Wave(active.begin(), std::ranges::find(active, &self)));
    default: return 0;
  }
}

// Without such ops, a lane need not wait for the others to go round a loop.
bool depends_on_active_lanes(const ir::Shader& shader) {
  return std::ranges::any_of(shader.functions, [](const ir::Function& function) {
    return std::ranges::any_of(function.code, [](const ir::Inst& inst) {
      return ir::has_any(inst.op, ir::kConvergent | ir::kDerivative) && inst.op != Op::Barrier && inst.op != Op::Call;
    });
  });
}

// The lanes that are furthest behind, at their numbers. Empty when all are done.
std::vector<Invocation*> hindmost(std::vector<Invocation>& lanes) {
  std::vector<Invocation*> chosen;
  std::vector<uint32_t> least;
  for (Invocation& lane : lanes) {
    if (lane.is_done()) continue;
    if (chosen.empty() || lane.position() < least) {
      least = lane.position();
      chosen.assign(lanes.size() + kWaveLanes, nullptr);
    }
    if (lane.position() == least) chosen[lane.lane()] = &lane;
  }
  return chosen;
}

}  // namespace

std::vector<Invocation> run_lanes(Group& group, uint32_t function, uint32_t count) {
  const ir::Shader& shader = *group.program.shader;
  const bool stop_at_repeats = depends_on_active_lanes(shader);
  std::vector<Invocation> lanes;
  lanes.reserve(count);
  for (uint32_t lane = 0; lane < count; ++lane) lanes.emplace_back(group, function, lane).run(stop_at_repeats);

  std::vector<uint64_t> results(count);
  for (std::vector<Invocation*> chosen = hindmost(lanes); !chosen.empty(); chosen = hindmost(lanes)) {
    for (uint32_t lane = 0; lane < count; ++lane) {
      const Wave wave = Wave(chosen).subspan(lane - lane % kWaveLanes, kWaveLanes);
      if (chosen[lane] != nullptr) results[lane] = wave_result(lanes[lane], wave, shader.modes.helpers_in_wave_ops);
    }
    for (uint32_t lane = 0; lane < count; ++lane) {
      if (chosen[lane] == nullptr) continue;
      lanes[lane].resume({results[lane]});
      lanes[lane].run(stop_at_repeats);
    }
  }
  return lanes;
}

}  // namespace dovetail::test
