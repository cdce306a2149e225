// Schedules the lanes of the IR interpreter, and carries out the ops that involve several.
//
// Each lane and each wave runs alone for as long as it can, so that a lost barrier changes the result.
#include <algorithm>
#include <stdexcept>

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

double implicit_level_in(Wave quad) {
  const auto coordinates = [&](size_t lane) {
    if (quad[lane] == nullptr) return std::array<uint64_t, 2>{kPoison, kPoison};
    return std::array{quad[lane]->operand(2), quad[lane]->operand(3)};
  };
  return implicit_level(coordinates(0), coordinates(1), coordinates(2));
}

void check_descriptors(const Invocation& first, Wave wave) {
  for (size_t i = 0; i < first.operands().size(); ++i) {
    const auto differs = [&](const Invocation* lane) {
      return lane != nullptr && lane->operand(i) != first.operand(i);
    };
    if (is_uniform_descriptor(first.function(), first.operands()[i]) && std::ranges::any_of(wave, differs))
      throw std::runtime_error("the index of a descriptor that is not non_uniform differs between lanes");
  }
}

// The lanes that are furthest behind, at their numbers, and the first of them. That is null when all are done.
struct Hindmost {
  explicit Hindmost(std::span<Invocation> lanes) {
    for (Invocation& lane : lanes) {
      if (lane.is_done()) continue;
      const std::strong_ordering order = first == nullptr ? std::strong_ordering::less : lane.compare_progress(*first);
      if (std::is_lt(order)) {
        first = &lane;
        wave = {};
      }
      if (std::is_lteq(order)) wave[lane.lane() % kWaveLanes] = &lane;
    }
  }

  bool is_at_barrier() const {
    return first->instruction().op == Op::Barrier && (first->operand(0) & ir::kSyncGroup) != 0;
  }

  void advance(bool with_helpers) {
    const Op op = first->instruction().op;
    const bool has_handle = ir::info(op).operands().starts_with('h');
    const bool needs_quad =
        ir::has_any(op, ir::kDerivative) && op != Op::Call && ir::info(op).immediate != ir::Immediate::Input;
    const bool is_exchange =
        !has_handle && (needs_quad || (ir::has_any(op, ir::kConvergent) && ir::has_any(op, ir::kWave)));
    check_descriptors(*first, wave);
    const double level = has_handle && needs_quad ? implicit_level_in(wave) : 0;
    std::array<uint64_t, kWaveLanes> results{};
    for (size_t i = 0; i < kWaveLanes; ++i) {
      if (is_exchange && wave[i] != nullptr) results[i] = wave_result(*wave[i], wave, with_helpers);
    }
    for (size_t i = 0; i < kWaveLanes; ++i) {
      if (wave[i] == nullptr) continue;
      is_exchange ? wave[i]->resume({results[i]}) : wave[i]->carry_out(level);
      wave[i]->run();
    }
  }

  Invocation* first = nullptr;
  std::array<Invocation*, kWaveLanes> wave{};
};

// Returns whether the wave could go on. It has only so many steps, as it may be waiting for another wave.
bool take_turn(std::span<Invocation> lanes, bool passes_barrier, bool with_helpers) {
  constexpr uint32_t kStepsInTurn = 500;
  for (uint32_t step = 0; step < kStepsInTurn; ++step) {
    Hindmost next(lanes);
    if (next.first == nullptr || (next.is_at_barrier() && !(passes_barrier && step == 0))) return false;
    next.advance(with_helpers);
  }
  return true;
}

}  // namespace

std::vector<Invocation> run_lanes(Group& group, uint32_t function, uint32_t count) {
  std::vector<Invocation> lanes;
  lanes.reserve(count);
  for (uint32_t lane = 0; lane < count; ++lane) lanes.emplace_back(group, function, lane).run();
  for (bool can_go_on = true; !std::ranges::all_of(lanes, &Invocation::is_done);) {
    const bool passes_barrier = !std::exchange(can_go_on, false);
    for (uint32_t first = 0; first < count; first += kWaveLanes) {
      const auto wave = std::span(lanes).subspan(first, std::min(kWaveLanes, count - first));
      can_go_on |= take_turn(wave, passes_barrier, group.program.shader->modes.helpers_in_wave_ops);
    }
  }
  return lanes;
}

}  // namespace dovetail::test
