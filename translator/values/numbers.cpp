#include "translator/values/numbers.h"

namespace dovetail::translator {

Value from_half(Builder& b, Value half) {
  return half.type() == ir::Type::I32 ? b.emit(Op::UnpackHalf, ir::Type::Void, {half})
                                      : b.convert(Op::FExt, ir::Type::F32, half);
}

Value to_half(Builder& b, Value x, const Type& half) {
  return half.is_widened() ? b.emit(Op::PackHalf, ir::Type::Void, {x}) : b.convert(Op::FTrunc, ir::Type::F16, x);
}

Value to_word(Builder& b, Value x) {
  if (ir::is_float(x.type())) x = b.bitcast(ir::integer_type(ir::bit_width(x.type())), x);
  return b.convert(Op::ZExt, ir::Type::I32, x);
}

Value from_word(Builder& b, Value word, const Type& type) {
  if (type.scalar == ir::Type::Bool) return b.with(Op::INe, word, 0);
  if (type.bits == 16 && !type.is_widened()) word = b.convert(Op::Trunc, ir::Type::I16, word);
  return b.bitcast(type.scalar, wrapped(b, word, type));
}

Value low_bits(Builder& b, Value count) {
  count = b.with(Op::SMax, count, 0);
  const Value some = b.invert(b.binary(Op::Shl, b.i32(~0U), b.with(Op::And, count, 31)));
  return b.select(b.with(Op::ULt, count, 32), some, b.i32(~0U));
}

std::array<Value, 2> split_words(Builder& b, Value x) {
  if (x.type() != ir::Type::F64) {
    return {b.emit(Op::Trunc, ir::Type::I32, {x}), b.emit(Op::Trunc, ir::Type::I32, {b.with(Op::LShr, x, 32)})};
  }
  const Value halves = b.unary(Op::SplitDouble, x);
  return {b.extract(halves, 0), b.extract(halves, 1)};
}

Value join_words(Builder& b, ir::Type type, Value low, Value high) {
  if (type == ir::Type::F64) return b.emit(Op::MakeDouble, type, {low, high});
  const Value upper = b.with(Op::Shl, b.convert(Op::ZExt, ir::Type::I64, high), 32);
  return b.bit_or(upper, b.convert(Op::ZExt, ir::Type::I64, low));
}

}  // namespace dovetail::translator
