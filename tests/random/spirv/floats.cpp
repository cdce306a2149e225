// Tame floats, which no rewrite can change, and wild ones, which show every change of rounding.
#include <algorithm>

#include "tests/random/spirv/shader_writer.h"

namespace dovetail::test::generator {
namespace {

// Four such factors neither overflow nor underflow, and no wild expression has more.
constexpr double kWildest = 0x1p25;

bool fits(Kind kind, Digits digits) { return digits.whole + digits.fraction <= (kind == Kind::F16 ? 10 : 22); }

}  // namespace

Value ShaderWriter::coarsen(Value x) {
  const Digits digits = stored_digits(x.kind);
  if (x.digits.whole <= digits.whole && x.digits.fraction <= digits.fraction) return x;
  const Value single = x.kind == Kind::F32 ? x : make(OpFConvert, Kind::F32, {x});
  const Value scaled = make(OpFMul, Kind::F32, {single, real_number(1 << digits.fraction, Kind::F32)});
  const Value steps =
      make(OpBitFieldSExtract, Kind::U32,
           {make(OpConvertFToS, Kind::U32, {scaled}), number(0), number(digits.whole + digits.fraction)});
  Value result =
      make(OpFDiv, x.kind, {make(OpConvertSToF, x.kind, {steps}), real_number(1 << digits.fraction, x.kind)});
  result.digits = digits;
  return result;
}

Value ShaderWriter::storable(Value value) {
  if (is_tame_float(value.kind)) return coarsen(value);
  if (value.kind != Kind::Wild) return value;
  const Value size = call_glsl(GLSLstd450FAbs, {value});
  const Value bounded =
      call_glsl(GLSLstd450FClamp, {size, real_number(1 / kWildest, Kind::Wild), real_number(kWildest, Kind::Wild)});
  return make(OpSelect, Kind::Wild, {make(OpFOrdEqual, Kind::Bool, {size, bounded}), value, bounded});
}

Value ShaderWriter::tame_sum(spv::Op op, Value x, Value y) {
  const Digits digits{std::max(x.digits.whole, y.digits.whole) + 1, std::max(x.digits.fraction, y.digits.fraction)};
  if (!fits(x.kind, digits)) {
    x = coarsen(x);
    return tame_sum(op, x, coarsen(y));
  }
  Value sum = make(op, x.kind, {x, y});
  sum.digits = digits;
  return sum;
}

Value ShaderWriter::tame_product(Value x, Value y) {
  const Digits digits{x.digits.whole + y.digits.whole, x.digits.fraction + y.digits.fraction};
  if (!fits(x.kind, digits)) {
    x = coarsen(x);
    return tame_product(x, coarsen(y));
  }
  Value product = make(OpFMul, x.kind, {x, y});
  product.digits = digits;
  return product;
}

Value ShaderWriter::tame_leaf(Kind kind, Spread limit) {
  const uint32_t roll = choices_.below(8);
  if (roll == 0) return real_number(choices_.pick({1.0, 0.0, -1.0, 0.5, 2.0, -0.75, 3.0}), kind);
  if (roll < 6) {
    if (const auto found = roll < 4 ? recall(f_.scope, kind, limit) : read_variable(kind, limit)) return *found;
  }
  if (roll == 6 && kind == Kind::F32) return uniform_float(0, limit);
  const Kind from = choices_.pick(features_.integers);
  const spv::Op op = choices_.pick({OpConvertUToF, OpConvertSToF});
  Value value = make(op, kind, {with(OpBitwiseAnd, integer(limit, 0, from), 15)});
  value.digits = {4, 0};
  return value;
}

Value ShaderWriter::tame(Kind kind, Spread limit, uint32_t depth) {
  const uint32_t roll = depth == 0 ? 0 : choices_.below(12);
  if (roll < 3) return tame_leaf(kind, limit);
  const Value x = tame(kind, limit, depth - 1);
  if (roll == 3) return make(OpFNegate, kind, {x});
  if (roll == 4) {
    const GLSLstd450 op =
        choices_.pick({GLSLstd450FAbs, GLSLstd450Floor, GLSLstd450Ceil, GLSLstd450Trunc, GLSLstd450RoundEven});
    Value result = call_glsl(op, {x});
    ++result.digits.whole;
    return fits(kind, result.digits) ? result : coarsen(result);
  }
  if (roll == 5) {
    const Kind other = choices_.pick(features_.floats);
    if (other == kind) return x;
    const Value small = tame(other, limit, depth - 1);
    return tame_sum(OpFAdd, x, make(OpFConvert, kind, {coarsen(small)}));
  }
  const Value y = tame(kind, limit, depth - 1);
  if (roll == 6) return call_glsl(choices_.pick({GLSLstd450FMin, GLSLstd450FMax}), {x, y});
  if (roll == 7) return make(OpSelect, kind, {condition(limit, 0), x, y});
  return roll < 10 ? tame_sum(choices_.pick({OpFAdd, OpFSub}), x, y) : tame_product(x, y);
}

// Adding one rounds to a coarser step.
Value ShaderWriter::magic_number() {
  if (choices_.one_in(3)) {
    Value uniform = uniform_float(kFirstWildRow, Spread::Uniform);
    uniform.kind = Kind::Wild;
    return uniform;
  }
  return real_number(choices_.pick({0x1.8p23, -0x1.8p23, 0x1p23, 0x1p24, 0x1.8p19, 0x1.8p15, 1e6}), Kind::Wild);
}

Value ShaderWriter::wild_leaf(Spread limit) {
  const uint32_t roll = choices_.below(8);
  if (roll == 0) return real_number(choices_.pick({1.0, 0.0, -1.0, 0.5, 0.3, 3.0, 1e-7, 0.1, 10.0}), Kind::Wild);
  if (roll == 1) return magic_number();
  if (roll < 5) {
    if (const auto found = roll < 4 ? recall(f_.scope, Kind::Wild, limit) : read_variable(Kind::Wild, limit))
      return *found;
  }
  Value value = roll == 7 ? tame_leaf(Kind::F32, limit) : uniform_float(roll == 6 ? kFirstWildRow : 0, limit);
  value.kind = Kind::Wild;
  return value;
}

// Two matrices and a vector, or two vectors, of leaves.
Value ShaderWriter::wild_product(Spread limit) {
  const Id column = vector_of(Kind::Wild, 2);
  const Id square = module_.type(OpTypeMatrix, {column, 2});
  const auto vector = [&] { return construct(column, {wild_leaf(limit), wild_leaf(limit)}); };
  const auto matrix = [&] { return construct(square, {vector(), vector()}); };
  if (choices_.below(3) == 0) {
    const auto longer = [&] {
      return construct(vector_of(Kind::Wild, 3), {wild_leaf(limit), wild_leaf(limit), wild_leaf(limit)});
    };
    return make(OpDot, Kind::Wild, {longer(), longer()});
  }
  const Id product = emit(OpMatrixTimesMatrix, square, {matrix().id, matrix().id});
  const Id result = choices_.one_in(2) ? emit(OpVectorTimesMatrix, column, {vector().id, product})
                                       : emit(OpMatrixTimesVector, column, {product, vector().id});
  return extract({.id = result, .spread = limit}, Kind::Wild, choices_.below(2));
}

Value ShaderWriter::wild(Spread limit, uint32_t depth) {
  const auto operand = [&] { return wild(limit, depth - 1); };
  // Real drivers sum and fuse as they please.
  const bool has_fixed_order = features_.runner == Runner::Interpreter;
  switch (depth == 0 ? 0 : choices_.below(has_fixed_order ? 14 : 12)) {
    case 0: return wild_leaf(limit);
    case 1: return make(OpFNegate, Kind::Wild, {operand()});
    case 2: return call_glsl(choices_.pick({GLSLstd450FAbs, GLSLstd450Floor, GLSLstd450RoundEven}), {operand()});
    case 3: {
      const GLSLstd450 op = choices_.pick({GLSLstd450FMin, GLSLstd450FMax});
      return call_glsl(op, {operand(), operand()});
    }
    case 4: {
      const Value magic = magic_number();
      return make(OpFSub, Kind::Wild, {make(OpFAdd, Kind::Wild, {operand(), magic}), magic});
    }
    case 5:
      return make(OpFDiv, Kind::Wild, {operand(), real_number(choices_.pick({2.0, 3.0, 0.1, -0.25}), Kind::Wild)});
    case 6: {
      const Value root = call_glsl(GLSLstd450Sqrt, {call_glsl(GLSLstd450FAbs, {operand()})});
      return make(OpFMul, Kind::Wild, {root, root});
    }
    case 7:
    case 8: return make(OpFMul, Kind::Wild, {operand(), operand()});
    case 12: return storable(wild_product(limit));
    case 13: return call_glsl(GLSLstd450Fma, {operand(), operand(), operand()});
    default: {
      const spv::Op op = choices_.pick({OpFAdd, OpFSub});
      return make(op, Kind::Wild, {operand(), operand()});
    }
  }
}

void ShaderWriter::observe_rounding() {
  const bool multiplies = features_.runner == Runner::Interpreter && choices_.one_in(3);
  observe(multiplies ? wild_product(Spread::Unsure) : wild(Spread::Unsure, 2));
}

// A colour from interpolated inputs, by steps that the linker might move to the stage before. The interpreter's
// interpolation is exact and a real one is not, so only the interpreter gets steps that magnify an error.
Value ShaderWriter::shade() {
  if (smooth_inputs_.empty()) return tame(Kind::F32, Spread::Unsure, 1);
  const auto input = [&] {
    const Value place = place_in(choices_.pick(smooth_inputs_), Spread::Uniform);
    return load(place.id, place);
  };
  Value value = input();
  for (uint32_t steps = choices_.below(4); steps != 0; --steps) {
    const uint32_t roll = choices_.below(features_.wild && features_.runner == Runner::Interpreter ? 8 : 5);
    if (roll == 0) value = make(OpFNegate, Kind::F32, {value});
    if (roll == 1) value = make(OpFMul, Kind::F32, {value, real_number(choices_.pick({2.0, -0.5, 3.0}), Kind::F32)});
    if (roll == 2) value = make(OpFSub, Kind::F32, {value, input()});
    if (roll == 3) value = make(OpFAdd, Kind::F32, {value, uniform_float(0, Spread::Uniform)});
    if (roll == 4) value = make(OpFAdd, Kind::F32, {value, real_number(0.75, Kind::F32)});
    if (roll == 5) value = make(OpFMul, Kind::F32, {value, wild_leaf(Spread::Uniform)});
    if (roll >= 6) value = make(OpFAdd, Kind::F32, {value, magic_number()});
  }
  return value;
}

}  // namespace dovetail::test::generator
