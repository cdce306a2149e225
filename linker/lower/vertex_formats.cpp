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

Value unpack(Builder& b, const Port& wanted, uint8_t component, Number number) {
  const uint32_t bits = component == kAlpha ? 2 : 10;
  const Value word = fetch(b, wanted, 0, Type::I32, false);
  const Value field = b.emit(is_signed(number) ? Op::SBitExtract : Op::UBitExtract, Type::I32,
                             {b.i32(bits), b.i32(10U * component), word});
  if (number == Number::UInt || number == Number::SInt) return field;
  const Value scaled = to_float(b, field, number);
  if (number == Number::UScaled || number == Number::SScaled) return scaled;
  const uint32_t largest = (1U << (is_signed(number) ? bits - 1 : bits)) - 1;
  const Value normal = b.binary(Op::FDiv, scaled, b.f32(static_cast<float>(largest)));
  return is_signed(number) ? b.binary(Op::FMax, normal, b.f32(-1)) : normal;
}

Value convert(Builder& b, const Port& wanted, const VertexConversion& conversion) {
  uint8_t component = wanted.component;
  if (component == kAlpha && conversion.no_alpha) return wanted.type == Type::F32 ? b.f32(1) : b.i32(1);
  if (conversion.swap_red_blue && component % 2 == 0) component ^= 2U;
  const Number number = conversion.number;
  if (conversion.packed) return unpack(b, wanted, component, number);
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
