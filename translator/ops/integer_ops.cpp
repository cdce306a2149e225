// Integer instructions that DXIL has for 32 bits only, or not at all. Carries and wide products are spelled out: DXC
// never writes DXIL's operations for them, so drivers cannot be trusted with those.
#include "translator/ops/componentwise.h"
#include "translator/values/numbers.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;

uint64_t ones(uint32_t count) { return ~uint64_t{0} >> (64 - count); }

struct Field {
  Value offset;  // Both i32.
  Value count;
};

Value shift_by(Builder& b, Op op, Value x, Value count) {
  return b.binary(op, x, b.resize(x.type(), b.with(Op::And, count, ir::bit_width(x.type()) - 1), false));
}

Value insert_field(Builder& b, Value base, Value field, const Field& place) {
  const Value all = b.integer_like(base, ~uint64_t{0});
  const Value is_whole = b.with(Op::IEq, place.count, ir::bit_width(base.type()));
  const Value low_bits = b.select(is_whole, all, b.invert(shift_by(b, Op::Shl, all, place.count)));
  const Value mask = shift_by(b, Op::Shl, low_bits, place.offset);
  const Value inserted = b.bit_and(shift_by(b, Op::Shl, field, place.offset), mask);
  return b.bit_or(inserted, b.bit_and(base, b.invert(mask)));
}

Value extract_field(Builder& b, Value base, const Field& place, bool is_signed) {
  const uint32_t width = ir::bit_width(base.type());
  if (width == 32) {
    // DXIL takes the count modulo 32.
    const Value field =
        b.emit(is_signed ? Op::SBitExtract : Op::UBitExtract, ir::Type::I32, {place.count, place.offset, base});
    return b.select(b.with(Op::IEq, place.count, width), base, field);
  }
  const Value spare = b.isub(b.i32(width), place.count);
  const Value at_top = shift_by(b, Op::Shl, base, b.isub(spare, place.offset));
  const Value field = shift_by(b, is_signed ? Op::AShr : Op::LShr, at_top, spare);
  return b.select(b.with(Op::IEq, place.count, 0), b.zero(base.type()), field);
}

Value reverse_bits(Builder& b, Value x, const Type& type) {
  if (type.bits != 64)
    return from_word(b, b.shifted(Op::LShr, b.unary(Op::BitReverse, to_word(b, x)), 32U - type.bits), type);
  const auto [low, high] = split_words(b, x);
  const Value new_high = b.unary(Op::BitReverse, low);
  return join_words(b, ir::Type::I64, b.unary(Op::BitReverse, high), new_high);
}

Value count_bits(Builder& b, Value x) {
  if (x.type() != ir::Type::I64) return b.unary(Op::BitCount, to_word(b, x));
  const auto [low, high] = split_words(b, x);
  const Value in_low = b.unary(Op::BitCount, low);
  return b.iadd(in_low, b.unary(Op::BitCount, high));
}

// DXIL counts a high bit from the top, and gives -1 as GLSL does if there is no such bit.
Value find_in_word(Builder& b, Op op, Value word) {
  const Value found = b.unary(op, word);
  if (op == Op::FirstBitLow) return found;
  const Value index = b.isub(b.i32(31), found);
  return b.select(b.with(Op::IEq, found, ~0U), found, index);
}

Value find_bit(Builder& b, Op op, Value x, const Type& type) {
  const bool is_signed = op == Op::FirstBitSigned;
  if (type.bits != 64)
    return find_in_word(b, op, b.resize(ir::Type::I32, is_signed ? as_signed(b, x, type) : x, is_signed));
  if (is_signed) {
    x = b.binary(Op::Xor, x, b.with(Op::AShr, x, 63));
    op = Op::FirstBitHigh;
  }
  const auto [low, high] = split_words(b, x);
  const Value in_low = find_in_word(b, op, low);
  const Value in_high = b.with(Op::Or, find_in_word(b, op, high), 32);  // Leaves -1 as it is.
  return b.binary(op == Op::FirstBitLow ? Op::UMin : Op::SMax, in_low, in_high);
}

// Long multiplication in half-width digits.
Value high_product(Builder& b, Value x, Value y, const Type& type, bool is_signed) {
  const uint32_t half = type.bits / 2U;
  const auto low = [&](Value v) { return b.with(Op::And, v, ones(half)); };
  const auto high = [&](Value v) { return b.with(Op::LShr, v, half); };
  const std::array digits{low(x), high(x), low(y), high(y)};
  const Value first = high(b.imul(digits[0], digits[2]));
  const Value second = b.iadd(b.imul(digits[1], digits[2]), first);
  const Value second_low = low(second);
  const Value third = b.iadd(b.imul(digits[0], digits[3]), second_low);
  Value result = b.imul(digits[1], digits[3]);
  result = b.iadd(result, high(second));
  result = b.iadd(result, high(third));
  if (!is_signed) return result;
  // Read as unsigned, a negative factor is too large by 2^width.
  result = b.isub(result, b.bit_and(b.with(Op::AShr, as_signed(b, x, type), type.bits - 1U), y));
  return b.isub(result, b.bit_and(b.with(Op::AShr, as_signed(b, y, type), type.bits - 1U), x));
}

Value saturating_add(Builder& b, Value x, Value y, const Type& type, bool is_signed) {
  const Value sum = wrapped(b, b.iadd(x, y), type);
  if (!is_signed) return b.select(b.binary(Op::ULt, sum, x), b.integer_like(x, ones(type.bits)), sum);
  const Value x_differs = b.binary(Op::Xor, sum, x);
  const Value overflows = b.with(Op::SLt, as_signed(b, b.bit_and(x_differs, b.binary(Op::Xor, sum, y)), type), 0);
  const Value limit = b.with(Op::IAdd, b.with(Op::LShr, x, type.bits - 1U), ones(type.bits - 1U));
  return b.select(overflows, limit, sum);
}

}  // namespace

void translate_bit_field(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const Type& type = c.type(inst.result_type());
  const spv::Op op = inst.opcode();
  if (op == OpBitReverse)
    return componentwise<1>(c, inst, op_unary::kOperand, [&](Value x) { return reverse_bits(b, x, type); });
  if (op == OpBitCount) {
    return componentwise<1>(c, inst, op_unary::kOperand,
                            [&](Value x) { return b.resize(type.scalar, count_bits(b, x), false); });
  }
  const auto field_at = [&](uint32_t offset, uint32_t count) {
    return Field{c.index(inst[offset]), c.index(inst[count])};
  };
  const Field place = op == OpBitFieldInsert ? field_at(op_bit_field_insert::kOffset, op_bit_field_insert::kCount)
                                             : field_at(op_bit_field_extract::kOffset, op_bit_field_extract::kCount);
  if (op == OpBitFieldInsert) {
    return componentwise<2>(c, inst, op_bit_field_insert::kBase, [&](Value base, Value field) {
      return wrapped(b, insert_field(b, base, field, place), type);
    });
  }
  componentwise<1>(c, inst, op_bit_field_extract::kBase, [&](Value base) {
    return wrapped(b, extract_field(b, base, place, op == OpBitFieldSExtract), type);
  });
}

void translate_bit_search(Context& c, const Instruction& inst, Op op) {
  Builder& b = c.b();
  const Type& to = c.type(inst.result_type());
  const Type& from = *c.value(inst[op_ext_inst::kFirst]).type;
  componentwise<1>(c, inst, op_ext_inst::kFirst,
                   [&](Value x) { return wrapped(b, b.resize(to.scalar, find_bit(b, op, x, from), true), to); });
}

void translate_extended_arithmetic(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const spv::Op op = inst.opcode();
  const Operand x = c.operand(inst[op_binary::kLeft]);
  const Operand y = c.operand(inst[op_binary::kRight], x.size());
  const Type& type = *x.type;
  const std::span<Value> results = c.new_scalars(2 * x.size());
  for (uint32_t i = 0; i < x.size(); ++i) {
    const Value low = wrapped(b,
                              b.binary(op == OpIAddCarry    ? Op::IAdd
                                       : op == OpISubBorrow ? Op::ISub
                                                            : Op::IMul,
                                       x[i], y[i]),
                              type);
    results[i] = low;
    if (op == OpUMulExtended || op == OpSMulExtended) {
      results[x.size() + i] = wrapped(b, high_product(b, x[i], y[i], type, op == OpSMulExtended), type);
    } else {
      const Value carries = op == OpIAddCarry ? b.binary(Op::ULt, low, x[i]) : b.binary(Op::ULt, x[i], y[i]);
      results[x.size() + i] = b.convert(Op::ZExt, low.type(), carries);
    }
  }
  c.result(inst, results);
}

void translate_integer_dot(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const Type& type = c.type(inst.result_type());
  const auto variant = static_cast<uint32_t>(inst.opcode()) - static_cast<uint32_t>(OpSDot);
  const bool first_is_signed = variant % 3 != 1;
  const bool second_is_signed = variant % 3 == 0;
  const Operand x = c.operand(inst[op_integer_dot::kLeft]);
  const Operand y = c.operand(inst[op_integer_dot::kRight], x.size());
  const bool is_packed = x.size() == 1;
  const auto component = [&](Operand vector, uint32_t i, bool is_signed) {
    Value value;
    if (is_packed) {
      value = extract_field(b, vector[0], {b.i32(8 * i), b.i32(8)}, is_signed);
    } else {
      value = is_signed ? as_signed(b, vector[i], *vector.type) : vector[i];
    }
    return b.resize(type.scalar, value, is_signed);
  };
  if (type.kind != TypeKind::Int) fail(Invalid, inst.word(), "an integer dot product's result is not an integer");
  Value sum = b.zero(type.scalar);
  for (uint32_t i = 0; i < (is_packed ? 4 : x.size()); ++i) {
    const Value factor = component(x, i, first_is_signed);
    sum = b.iadd(sum, b.imul(factor, component(y, i, second_is_signed)));
  }
  sum = wrapped(b, sum, type);
  c.result(inst, variant < 3
                     ? sum
                     : saturating_add(b, sum, c.scalar(inst[op_integer_dot::kAccumulator]), type, first_is_signed));
}

}  // namespace dovetail::translator
