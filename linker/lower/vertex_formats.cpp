#include "linker/lower/vertex_formats.h"

#include <algorithm>

#include "linker/ports.h"

namespace dovetail::linker {
namespace {

using Number = VertexConversion::Number;

constexpr bool is_signed(Number number) {
  return number == Number::SScaled || number == Number::SNorm || number == Number::SInt;
}

Value fetch(Builder& b, Port like, uint8_t component, Type type, bool signed_integer) {
  like.component = component;
  like.type = type;
  like.is_signed = signed_integer;
  ir::Ports& inputs = b.shader().inputs;
  const auto found = std::ranges::find_if(inputs, [&](const Port& port) {
    return port.built_in == BuiltIn::None && port.location == like.location && port.component == component &&
           port.type == type && port.is_signed == signed_integer;
  });
  const PortId index = found != inputs.end() ? PortId(static_cast<uint32_t>(found - inputs.begin())) : inputs.add(like);
  return b.emit(Op::LoadInput, type, {}, index);
}

Value to_float(Builder& b, Value integer, Number number) {
  return b.convert(is_signed(number) ? Op::SToF : Op::UToF, Type::F32, integer);
}

// The `count` bits of the attribute from `first` on, extended to 32.
Value fetch_bits(Builder& b, const Port& wanted, const VertexConversion& conversion, uint32_t first, uint32_t count) {
  const uint32_t piece_bits = 8U * conversion.piece_bytes;
  const uint32_t start = first % piece_bits;
  Value word;
  uint32_t held = 0;
  for (; held < start + count; held += piece_bits) {
    const Value piece = fetch(b, wanted, static_cast<uint8_t>((first + held) / piece_bits), Type::I32, false);
    word = word ? b.bit_or(word, b.shifted(Op::Shl, piece, held)) : piece;
  }
  const bool extends_sign = is_signed(conversion.number) && count != 32;
  if (count == held && !extends_sign) return word;
  return b.emit(extends_sign ? Op::SBitExtract : Op::UBitExtract, Type::I32, {b.i32(count), b.i32(start), word});
}

// The unsigned floats of 10 and 11 bits are halves without their sign and last digits.
Value decode_float(Builder& b, Value field, uint32_t bits) {
  if (bits == 32) return b.bitcast(Type::F32, field);
  return b.emit(Op::UnpackHalf, Type::Void, {b.shifted(Op::Shl, field, bits == 16 ? 0 : 15 - bits)});
}

Value decode(Builder& b, const Port& wanted, uint8_t component, const VertexConversion& conversion) {
  const Number number = conversion.number;
  const uint32_t first = uint32_t{conversion.bits} * component;
  const uint32_t bits = conversion.bits % 8 == 0 ? conversion.bits : std::min<uint32_t>(conversion.bits, 32 - first);
  const Value field = fetch_bits(b, wanted, conversion, first, bits);
  if (number == Number::UInt || number == Number::SInt) return field;
  if (number == Number::Float) return decode_float(b, field, bits);
  const Value scaled = to_float(b, field, number);
  if (number == Number::UScaled || number == Number::SScaled) return scaled;
  const uint32_t largest = (1U << (is_signed(number) ? bits - 1 : bits)) - 1;
  const Value normal = b.binary(Op::FDiv, scaled, b.f32(static_cast<float>(largest)));
  return is_signed(number) ? b.binary(Op::FMax, normal, b.f32(-1)) : normal;
}

Value convert(Builder& b, const Port& wanted, const VertexConversion& conversion) {
  uint8_t component = wanted.component;
  if (component >= conversion.components) {
    const uint32_t absent = component == kAlpha ? 1 : 0;
    return wanted.type == Type::F32 ? b.real(Type::F32, absent) : b.i32(absent);
  }
  if (conversion.swap_red_blue && component % 2 == 0) component ^= 2U;
  if (conversion.piece_bytes != 0) return decode(b, wanted, component, conversion);
  const Number number = conversion.number;
  if (number != Number::UScaled && number != Number::SScaled) {
    return fetch(b, wanted, component, wanted.type, wanted.is_signed);
  }
  return to_float(b, fetch(b, wanted, component, Type::I32, is_signed(number)), number);
}

}  // namespace

Value load_attribute(Builder& b, Port wanted, const VertexConversion& conversion) {
  const Value value = convert(b, wanted, conversion);
  if (value.type() != wanted.type) {
    fail(ErrorKind::Invalid, wanted.word, "the vertex format at location %u does not hold %s, which the shader reads",
         wanted.location, wanted.type == Type::F32 ? "floats" : "integers");
  }
  return value;
}

}  // namespace dovetail::linker
