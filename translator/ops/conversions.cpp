// Conversions between numbers, and bit casts.
#include "translator/ops/componentwise.h"
#include "translator/ops/floats.h"
#include "translator/values/numbers.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;

void convert_float(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const Type& to = c.type(inst.result_type());
  c.module().info(inst.result(), inst.word());
  std::optional<uint32_t> mode = c.module().decoration_value(inst.result(), spv::Decoration::FPRoundingMode);
  if (!mode && c.modes.round_halves_to_even) mode = static_cast<uint32_t>(spv::FPRoundingMode::RTE);
  if (mode > static_cast<uint32_t>(spv::FPRoundingMode::RTZ)) {
    fail(Unsupported, inst.word(), "rounding toward an infinity is not supported");
  }
  const bool is_from_half = c.value(inst[op_unary::kOperand]).type->bits == 16;
  componentwise<1>(c, inst, op_unary::kOperand, [&](Value x) {
    // DXIL has no conversion between doubles and halves.
    if (is_from_half) x = from_half(b, x);
    if (to.bits != 16) return b.resize_float(to.scalar, x);
    x = b.resize_float(ir::Type::F32, x);
    if (!mode) return to_half(b, x, to);
    if (spv::FPRoundingMode{*mode} == spv::FPRoundingMode::RTE) return to_half(b, round_to_half(b, x, true), to);
    return from_word(b, b.emit(Op::PackHalf, ir::Type::Void, {x}), to);
  });
}

// Goes through 32-bit words, in which earlier components take the lower bits.
void cast_bits(Context& c, const Instruction& inst) {
  constexpr uint32_t kMostWords = 8;
  Builder& b = c.b();
  const Type& to = c.type(inst.result_type());
  const Operand from = c.operand(inst[op_unary::kOperand]);
  const uint32_t bits = from.type->bits;
  const auto is_castable = [](const Type& type) {
    return type.is_plain && type.kind <= TypeKind::Vector && type.scalar > ir::Type::Bool;
  };
  if (!is_castable(to) || !is_castable(*from.type) || to.scalars * to.bits != from.size() * bits) {
    fail(Invalid, inst.word(), "a bit cast needs numbers or addresses of the same total width");
  }
  const std::span<Value> results = c.result(inst);
  if (bits == to.bits && bits != 64 && to.is_widened() == from.type->is_widened()) {
    for (uint32_t i = 0; i < from.size(); ++i) results[i] = b.bitcast(to.scalar, from[i]);
    return;
  }
  std::array<Value, kMostWords> words;
  for (uint32_t i = 0; i < from.size(); ++i) {
    Value& word = words[i * bits / 32];
    if (bits == 64) {
      std::ranges::copy(split_words(b, from[i]), &word);
    } else {
      const Value part = b.shifted(Op::Shl, to_word(b, from[i]), i * bits % 32);
      word = word ? b.bit_or(word, part) : part;
    }
  }
  for (uint32_t i = 0; i < results.size(); ++i) {
    const uint32_t word = i * to.bits / 32;
    if (to.bits != 64) {
      results[i] = from_word(b, b.shifted(Op::LShr, words[word], i * to.bits % 32), to);
    } else {
      results[i] =
          bits == 64 && from[i].type() == to.scalar ? from[i] : join_words(b, to.scalar, words[word], words[word + 1]);
    }
  }
}

void convert_address(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  if (inst.opcode() == OpConvertUToPtr) {
    return c.result(inst, split_words(b, b.resize(ir::Type::I64, c.scalar(inst[op_unary::kOperand]), false)));
  }
  const Operand address = c.operand(inst[op_unary::kOperand], kAddressScalars);
  const Type& to = c.type(inst.result_type());
  c.result(inst, to.bits == 64 ? join_words(b, ir::Type::I64, address[0], address[1]) : from_word(b, address[0], to));
}

}  // namespace

bool translate_conversion(Context& c, const Instruction& inst) {
  const spv::Op op = inst.opcode();
  if (op < OpConvertFToU || op > OpBitcast) return false;
  Builder& b = c.b();
  const Type& to = c.type(inst.result_type());
  const Type& from = *c.value(inst[op_unary::kOperand]).type;
  const auto each = [&](auto&& compute) { componentwise<1>(c, inst, op_unary::kOperand, compute); };
  switch (op) {
    case OpConvertFToU: each([&](Value x) { return wrapped(b, b.emit(Op::FToU, to.scalar, {x}), to); }); break;
    case OpConvertFToS: each([&](Value x) { return wrapped(b, b.emit(Op::FToS, to.scalar, {x}), to); }); break;
    case OpConvertUToF: each([&](Value x) { return b.emit(Op::UToF, to.scalar, {x}); }); break;
    case OpConvertSToF: each([&](Value x) { return b.emit(Op::SToF, to.scalar, {as_signed(b, x, from)}); }); break;
    case OpUConvert: each([&](Value x) { return wrapped(b, b.resize(to.scalar, x, false), to); }); break;
    case OpSConvert:
      each([&](Value x) { return wrapped(b, b.resize(to.scalar, as_signed(b, x, from), true), to); });
      break;
    case OpFConvert: convert_float(c, inst); break;
    case OpQuantizeToF16: each([&](Value x) { return round_to_half(b, b.bitcast(ir::Type::F32, x), false); }); break;
    case OpConvertPtrToU:
    case OpConvertUToPtr: convert_address(c, inst); break;
    case OpBitcast: cast_bits(c, inst); break;
    default: return false;
  }
  return true;
}

}  // namespace dovetail::translator
