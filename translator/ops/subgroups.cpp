// Subgroup operations, as DXIL's wave operations. Booleans go through them as i32.
#include <cmath>

#include "translator/ops/componentwise.h"
#include "translator/values/numbers.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;
using enum ir::Type;
using Ballot = std::array<Value, 4>;

Value lane(Builder& b) { return b.emit(Op::WaveLane, Void, {}); }
Value wave_size(Builder& b) { return b.emit(Op::WaveSize, Void, {}); }

Ballot ballot(Builder& b, Value condition) {
  const Value words = b.emit(Op::WaveBallot, Void, {condition});
  return {b.extract(words, 0), b.extract(words, 1), b.extract(words, 2), b.extract(words, 3)};
}

Value has_lane(Builder& b, std::span<const Value> set, Value index) {
  const Value which = b.with(Op::LShr, index, 5);
  Value word = set[0];
  for (uint32_t i = 1; i < set.size(); ++i) word = b.select(b.with(Op::IEq, which, i), set[i], word);
  return b.with(Op::INe, b.with(Op::And, b.binary(Op::LShr, word, b.with(Op::And, index, 31)), 1), 0);
}

Value count_lanes_below(Builder& b, Operand set, Value limit) {
  Value count = b.i32(0);
  for (uint32_t i = 0; i < set.size(); ++i)
    count = b.iadd(count, b.unary(Op::BitCount, b.bit_and(set[i], lanes_below(b, limit, i))));
  return count;
}

Value find_lane(Context& c, Operand set, bool highest) {
  Builder& b = c.b();
  Value found = b.i32(~0U);
  for (uint32_t step = 0; step < set.size(); ++step) {
    const uint32_t i = highest ? step : set.size() - 1 - step;
    const Value word = b.bit_and(set[i], lanes_below(b, subgroup_size(c), i));
    const Value index = highest ? b.isub(b.i32(32 * i + 31), b.unary(Op::FirstBitHigh, word))
                                : b.plus(b.unary(Op::FirstBitLow, word), 32 * i);
    found = b.select(b.with(Op::INe, word, 0), index, found);
  }
  return found;
}

template <class Compute>
void on_numbers(Context& c, const Instruction& inst, uint32_t operand, Compute&& compute) {
  Builder& b = c.b();
  componentwise<1>(c, inst, operand, [&](Value x) {
    return x.type() == Bool ? b.with(Op::INe, compute(b.convert(Op::ZExt, I32, x)), 0) : compute(x);
  });
}

void read_lane(Context& c, const Instruction& inst, uint32_t operand, Op op, Value index) {
  on_numbers(c, inst, operand, [&](Value x) { return c.b().emit(op, x.type(), {x, index}); });
}

void all_equal(Context& c, const Instruction& inst, uint32_t operand) {
  Builder& b = c.b();
  Value equal = b.boolean(true);
  for (const Value x : c.operand(inst[operand]).span()) {
    equal = b.bit_and(equal, b.unary(Op::WaveAllEqual, x.type() == Bool ? b.convert(Op::ZExt, I32, x) : x));
  }
  c.result(inst, equal);
}

Op combining_op(spv::Op op) {
  constexpr std::array kOps = {Op::IAdd, Op::FAdd, Op::IMul, Op::FMul, Op::SMin, Op::UMin, Op::FMin, Op::SMax,
                               Op::UMax, Op::FMax, Op::And,  Op::Or,   Op::Xor,  Op::And,  Op::Or,   Op::Xor};
  return kOps[static_cast<size_t>(op) - static_cast<size_t>(OpGroupNonUniformIAdd)];
}

Value identity(Builder& b, Op op, Value x, uint32_t bits) {
  const uint64_t largest_signed = ~uint64_t{0} >> (65 - bits);
  switch (op) {
    case Op::IMul: return b.integer_like(x, 1);
    case Op::FMul: return b.real_like(x, 1);
    case Op::SMin: return b.integer_like(x, largest_signed);
    case Op::SMax: return b.integer_like(x, ~largest_signed);
    case Op::UMin:
    case Op::And: return b.integer_like(x, ~uint64_t{0});
    case Op::FMin: return b.real_like(x, INFINITY);
    case Op::FMax: return b.real_like(x, -INFINITY);
    default: return b.zero(x.type());
  }
}

// For what DXIL lacks. All active lanes step through the wave together, since a lane can only be read while it is
// active, and each takes in the values of the lanes from `first` up to `end`.
Value combine_lanes(Builder& b, Op op, Value x, Value start, Value first, Value end) {
  const PreciseScope precise(b);
  const Ballot active = ballot(b, b.boolean(true));
  const Value size = wave_size(b);
  const Value done = b.open_block();
  b.open_loop();
  const Value index = b.param(b.i32(0));
  const Value total = b.param(start);
  b.exit_if(b.binary(Op::ULe, size, index), done);
  const Value combined = b.binary(op, total, b.emit(Op::WaveReadLane, x.type(), {x, index}));
  Value counts = has_lane(b, active, index);
  counts = b.bit_and(counts, b.binary(Op::ULe, first, index));
  counts = b.bit_and(counts, b.binary(Op::ULt, index, end));
  b.repeat(std::array{b.plus(index, 1), b.select(counts, combined, total)});
  b.end();
  b.end();
  return total;
}

// As DXIL numbers them: sum, product, minimum and maximum; or and, or and exclusive or.
uint32_t wave_kind(Op op) {
  if (op == Op::IAdd || op == Op::FAdd || op == Op::And) return 0;
  if (op == Op::IMul || op == Op::FMul || op == Op::Or) return 1;
  return op == Op::SMin || op == Op::UMin || op == Op::FMin || op == Op::Xor ? 2 : 3;
}

void translate_reduction(Context& c, const Instruction& inst) {
  using enum spv::GroupOperation;
  Builder& b = c.b();
  const Type& type = c.type(inst.result_type());
  const Op op = combining_op(inst.opcode());
  const spv::GroupOperation group{inst[op_group_arithmetic::kOperation]};
  if (group > ClusteredReduce) fail(Unsupported, inst.word(), "partitioned subgroup operations are not supported");
  const bool is_bitwise = op == Op::And || op == Op::Or || op == Op::Xor;
  const Value kind = b.i32(wave_kind(op));
  const Value is_unsigned = b.i32(op == Op::UMin || op == Op::UMax ? 1 : 0);
  const auto reduce = [&](Value x) {
    if ((ir::info(op).overloads & ir::type_mask(x.type())) == 0)
      fail(Invalid, inst.word(), "a subgroup operation has the wrong type");
    if (group == Reduce) {
      return is_bitwise ? b.emit(Op::WaveReduceBits, x.type(), {x, kind})
                        : b.emit(Op::WaveReduce, x.type(), {x, kind, is_unsigned});
    }
    if (group != ClusteredReduce && !is_bitwise && wave_kind(op) < 2) {
      const Value before = b.emit(Op::WavePrefix, x.type(), {x, kind, is_unsigned});
      return group == InclusiveScan ? b.binary(op, before, x) : before;
    }
    const uint32_t cluster = group == ClusteredReduce ? c.constant(inst[op_group_arithmetic::kClusterSize]) : 0;
    const Value first = b.with(Op::And, lane(b), 0 - cluster);
    const Value end =
        group == ClusteredReduce ? b.plus(first, cluster) : b.plus(lane(b), group == InclusiveScan ? 1 : 0);
    return combine_lanes(b, op, x, identity(b, op, x, type.bits), first, end);
  };
  on_numbers(c, inst, op_group_arithmetic::kValue, [&](Value x) {
    return wrapped(b, reduce(op == Op::SMin || op == Op::SMax ? as_signed(b, x, type) : x), type);
  });
}

void translate_bit_count(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const spv::GroupOperation group{inst[op_group_arithmetic::kOperation]};
  const Value limit = group == spv::GroupOperation::Reduce
                          ? subgroup_size(c)
                          : b.plus(lane(b), group == spv::GroupOperation::InclusiveScan ? 1 : 0);
  c.result(inst, count_lanes_below(b, c.operand(inst[op_group_arithmetic::kValue], 4), limit));
}

Value rotated_lane(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const Value mask =
      b.with(Op::ISub, inst.size() > op_group::kClusterSize ? c.index(inst[op_group::kClusterSize]) : wave_size(b), 1);
  const Value own = lane(b);
  const Value within = b.bit_and(b.iadd(own, c.index(inst[op_group::kLane])), mask);
  return b.bit_or(within, b.bit_and(own, b.invert(mask)));
}

// Elsewhere a quad is just four lanes in a row.
bool has_quad_operations(const Context& c) {
  return c.shader.stage == ir::Stage::Fragment || ir::has_workgroups(c.shader.stage);
}

// `direction` is 0 for horizontal, 1 for vertical and 2 for diagonal.
Value swap_in_quad(Context& c, Value x, uint32_t direction) {
  Builder& b = c.b();
  if (has_quad_operations(c)) return b.emit(Op::QuadSwap, x.type(), {x, b.i32(direction)});
  return b.emit(Op::WaveReadLane, x.type(), {x, b.with(Op::Xor, lane(b), direction + 1)});
}

// Every lane of the quad takes part under the RequireFullQuadsKHR mode.
void vote_in_quad(Context& c, const Instruction& inst, Op op) {
  Builder& b = c.b();
  on_numbers(c, inst, op_unary::kOperand, [&](Value x) {
    for (const uint32_t axis : {0U, 1U}) x = b.binary(op, x, swap_in_quad(c, x, axis));
    return x;
  });
}

}  // namespace

// A smaller wave is a subgroup whose upper invocations are inactive. Where it can, a compute shader asks for full ones.
Value subgroup_size(Context& c) {
  constexpr uint32_t kVaryingSince = 0x10600;
  constexpr uint32_t kWaveSizeModel = 6;
  const uint32_t fixed = c.options.subgroup_size;
  if (fixed == 0 || c.units[0].module->version() >= kVaryingSince) return wave_size(c.b());
  if (c.shader.stage == ir::Stage::Compute && c.options.max_shader_model >= kWaveSizeModel)
    c.shader.modes.wave_size = fixed;
  return c.b().i32(fixed);
}

Value lanes_below(Builder& b, Value limit, uint32_t word) {
  return low_bits(b, b.with(Op::ISub, limit, uint64_t{32} * word));
}

void translate_subgroup(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const spv::Op op = inst.opcode();
  if (op == newer::kOpQuadAll || op == newer::kOpQuadAny)
    return vote_in_quad(c, inst, op == newer::kOpQuadAll ? Op::And : Op::Or);
  // The older KHR instructions have no scope operand.
  const uint32_t first =
      op <= OpGroupNonUniformQuadSwap || op == OpGroupNonUniformRotateKHR ? +op_group::kValue : +op_group_khr::kValue;
  const auto relative = [&](Op step) {
    const Value distance = c.index(inst[op_group::kLane]);
    read_lane(c, inst, first, Op::WaveReadLane, b.binary(step, lane(b), distance));
  };
  switch (op) {
    case OpGroupNonUniformElect: return c.result(inst, b.emit(Op::WaveIsFirst, Void, {}));
    case OpGroupNonUniformAll:
    case OpSubgroupAllKHR: return c.result(inst, b.emit(Op::WaveAll, Void, {c.scalar(inst[first])}));
    case OpGroupNonUniformAny:
    case OpSubgroupAnyKHR: return c.result(inst, b.emit(Op::WaveAny, Void, {c.scalar(inst[first])}));
    case OpGroupNonUniformAllEqual:
    case OpSubgroupAllEqualKHR: return all_equal(c, inst, first);
    case OpGroupNonUniformBroadcast:
    case OpGroupNonUniformShuffle:
    case OpSubgroupReadInvocationKHR: return read_lane(c, inst, first, Op::WaveReadLane, c.index(inst[first + 1]));
    case OpGroupNonUniformBroadcastFirst:
    case OpSubgroupFirstInvocationKHR:
      return on_numbers(c, inst, first, [&](Value x) { return b.unary(Op::WaveReadFirst, x); });
    case OpGroupNonUniformBallot:
    case OpSubgroupBallotKHR: return c.result(inst, ballot(b, c.scalar(inst[first])));
    case OpGroupNonUniformInverseBallot:
    case OpGroupNonUniformBallotBitExtract: {
      const Value index = op == OpGroupNonUniformInverseBallot ? lane(b) : c.index(inst[op_group::kLane]);
      return c.result(inst, has_lane(b, c.operand(inst[op_group::kValue], 4).span(), index));
    }
    case OpGroupNonUniformBallotBitCount: return translate_bit_count(c, inst);
    case OpGroupNonUniformBallotFindLSB:
      return c.result(inst, find_lane(c, c.operand(inst[op_group::kValue], 4), false));
    case OpGroupNonUniformBallotFindMSB:
      return c.result(inst, find_lane(c, c.operand(inst[op_group::kValue], 4), true));
    case OpGroupNonUniformShuffleXor: return relative(Op::Xor);
    case OpGroupNonUniformShuffleUp: return relative(Op::ISub);
    case OpGroupNonUniformShuffleDown: return relative(Op::IAdd);
    case OpGroupNonUniformRotateKHR: return read_lane(c, inst, first, Op::WaveReadLane, rotated_lane(c, inst));
    case OpGroupNonUniformQuadBroadcast: {
      // Unlike a read from a lane of the wave, the quad operation reaches helpers.
      const Value index = b.with(Op::And, c.index(inst[op_group::kLane]), 3);
      if (has_quad_operations(c)) return read_lane(c, inst, first, Op::QuadReadLane, index);
      return read_lane(c, inst, first, Op::WaveReadLane, b.bit_or(b.with(Op::And, lane(b), ~3U), index));
    }
    case OpGroupNonUniformQuadSwap:
      return on_numbers(c, inst, first,
                        [&](Value x) { return swap_in_quad(c, x, std::min(c.constant(inst[op_group::kLane]), 2U)); });
    default: return translate_reduction(c, inst);
  }
}

}  // namespace dovetail::translator
