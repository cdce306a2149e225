// GLSL.std.450's packing functions. The first component takes the lowest bits.
#include <spirv/unified1/GLSL.std.450.h>

#include "translator/ops/floats.h"
#include "translator/values/numbers.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum ir::Type;

enum class Encoding : uint8_t { Signed, Unsigned, Half };

double largest(Encoding encoding, uint32_t bits) {
  return (1U << (encoding == Encoding::Signed ? bits - 1 : bits)) - 1;
}

Value encode(Context& c, Value x, Encoding encoding, uint32_t bits) {
  Builder& b = c.b();
  if (encoding == Encoding::Half) {
    return b.emit(Op::PackHalf, Void, {c.modes.round_halves_to_even ? round_to_half(b, x, true) : x});
  }
  x = encoding == Encoding::Unsigned ? b.unary(Op::Saturate, x)
                                     : b.binary(Op::FMin, b.binary(Op::FMax, x, b.f32(-1)), b.f32(1));
  const Value whole = b.unary(Op::RoundEven, b.fmul(x, largest(encoding, bits)));
  if (encoding == Encoding::Unsigned) return b.emit(Op::FToU, I32, {whole});
  return b.with(Op::And, b.emit(Op::FToS, I32, {whole}), (1U << bits) - 1);
}

Value decode(Builder& b, Value word, uint32_t first, Encoding encoding, uint32_t bits) {
  if (encoding == Encoding::Half) return b.emit(Op::UnpackHalf, Void, {b.shifted(Op::LShr, word, first)});
  const bool is_signed = encoding == Encoding::Signed;
  const Value field = b.emit(is_signed ? Op::SBitExtract : Op::UBitExtract, I32, {b.i32(bits), b.i32(first), word});
  const Value scaled =
      b.fdiv(b.emit(is_signed ? Op::SToF : Op::UToF, F32, {field}), b.real(F32, largest(encoding, bits)));
  return is_signed ? b.binary(Op::FMax, scaled, b.f32(-1)) : scaled;
}

void pack(Context& c, const Instruction& inst, Encoding encoding, uint32_t count) {
  const Operand x = c.operand(inst[op_ext_inst::kFirst], count);
  const uint32_t bits = 32 / count;
  Value word = encode(c, x[0], encoding, bits);
  for (uint32_t i = 1; i < count; ++i)
    word = c.b().bit_or(word, c.b().shifted(Op::Shl, encode(c, x[i], encoding, bits), i * bits));
  c.result(inst, word);
}

void unpack(Context& c, const Instruction& inst, Encoding encoding, uint32_t count) {
  const Value word = c.scalar(inst[op_ext_inst::kFirst]);
  std::array<Value, 4> components;
  for (uint32_t i = 0; i < count; ++i) components[i] = decode(c.b(), word, i * 32 / count, encoding, 32 / count);
  c.result(inst, std::span(components).first(count));
}

}  // namespace

void translate_packing(Context& c, const Instruction& inst) {
  switch (inst[op_ext_inst::kFunction]) {
    case GLSLstd450PackSnorm4x8: return pack(c, inst, Encoding::Signed, 4);
    case GLSLstd450PackUnorm4x8: return pack(c, inst, Encoding::Unsigned, 4);
    case GLSLstd450PackSnorm2x16: return pack(c, inst, Encoding::Signed, 2);
    case GLSLstd450PackUnorm2x16: return pack(c, inst, Encoding::Unsigned, 2);
    case GLSLstd450PackHalf2x16: return pack(c, inst, Encoding::Half, 2);
    case GLSLstd450UnpackSnorm4x8: return unpack(c, inst, Encoding::Signed, 4);
    case GLSLstd450UnpackUnorm4x8: return unpack(c, inst, Encoding::Unsigned, 4);
    case GLSLstd450UnpackSnorm2x16: return unpack(c, inst, Encoding::Signed, 2);
    case GLSLstd450UnpackUnorm2x16: return unpack(c, inst, Encoding::Unsigned, 2);
    case GLSLstd450UnpackHalf2x16: return unpack(c, inst, Encoding::Half, 2);
    case GLSLstd450PackDouble2x32: {
      const Operand words = c.operand(inst[op_ext_inst::kFirst], 2);
      return c.result(inst, join_words(c.b(), F64, words[0], words[1]));
    }
    default: return c.result(inst, split_words(c.b(), c.scalar(inst[op_ext_inst::kFirst])));
  }
}

}  // namespace dovetail::translator
