// GLSL.std.450. An expansion follows the formula from which Vulkan derives the function's precision.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "ir/build/evaluate.h"
#include "ir/build/float_freedom.h"
#include "ir/build/simplify_rules.h"
#include "translator/memory/memory.h"
#include "translator/ops/componentwise.h"
#include "translator/ops/floats.h"
#include "translator/values/numbers.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

constexpr uint32_t kFirst = op_ext_inst::kFirst;
constexpr double kPi = std::numbers::pi;

std::optional<double> known_number(Builder& b, Value x) {
  return x.is_constant() && ir::is_float(x.type()) ? std::optional(ir::to_double(x.type(), b.bits(x))) : std::nullopt;
}

// A difference of two comparisons, as DXC writes it, is the form that drivers recognise.
Value sign(Builder& b, Value x) {
  const Value is_positive = b.less(0.0, x);
  const Value is_negative = b.less(x, 0.0);
  if (x.type() != ir::Type::F32)
    return b.select(is_positive, b.real_like(x, 1), b.select(is_negative, b.real_like(x, -1), b.real_like(x, 0)));
  const Value above = b.convert(Op::ZExt, ir::Type::I32, is_positive);
  return b.convert(Op::SToF, x.type(), b.isub(above, b.convert(Op::ZExt, ir::Type::I32, is_negative)));
}

Value natural_log(Builder& b, Value x) { return b.fmul(b.unary(Op::Log2, x), std::numbers::ln2); }

// For a small exponent there is a form that is both shorter and closer than the logarithm.
Value power(Builder& b, Value x, Value y) {
  if (const auto exponent = known_number(b, y); exponent && allows(b, ir::FloatFreedom::ZeroSign)) {
    if (*exponent == 0.5) return b.unary(Op::Sqrt, x);
    if (*exponent == 1) return x;
    if (*exponent == 2 || *exponent == 3 || *exponent == 4) {
      const Value square = b.fmul(x, x);
      return *exponent == 2 ? square : b.fmul(square, *exponent == 3 ? x : square);
    }
  }
  return b.unary(Op::Exp2, b.fmul(b.unary(Op::Log2, x), y));
}

// The angle in the right half-plane, mirrored if x is negative. A least divisor keeps (0, 0) from giving NaN.
Value atan2(Builder& b, Value y, Value x) {
  const ir::Type type = y.type();
  y = b.convert(Op::FExt, ir::Type::F32, y);
  x = b.convert(Op::FExt, ir::Type::F32, x);
  Value angle;
  {
    const PreciseScope precise(b);  // The quotient may well be infinite.
    angle = b.unary(Op::Atan, b.fdiv(y, b.binary(Op::FMax, b.fabs(x), b.f32(std::numeric_limits<float>::min()))));
  }
  const Value mirrored = b.fsub(b.select(b.less(y, 0.0), b.real_like(y, -kPi), b.real_like(y, kPi)), angle);
  return b.resize_float(type, b.select(b.less(x, 0.0), mirrored, angle));
}

// log(x + sqrt(x * x + offset))
Value area_function(Builder& b, Value x, double offset) {
  return natural_log(b, b.fadd(x, b.unary(Op::Sqrt, b.fadd(b.fmul(x, x), offset))));
}

Value asinh(Builder& b, Value x) {
  const Value size = area_function(b, b.fabs(x), 1);
  const Value is_negative = b.less(x, 0.0);
  return b.select(is_negative, b.fneg(size), size);
}

Value atanh(Builder& b, Value x) {
  const Value above = b.fadd(x, 1.0);
  return b.fmul(b.unary(Op::Log2, b.fdiv(above, b.fsub(1.0, x))), std::numbers::ln2 / 2);
}

Value clamp(Builder& b, Value x, Value low, Value high) {
  if (known_number(b, low) == 0.0 && known_number(b, high) == 1.0) return b.unary(Op::Saturate, x);
  return b.binary(Op::FMin, b.binary(Op::FMax, x, low), high);
}

// Drivers divide exponentials, which overflow long after the result has reached 1.
Value tanh(Builder& b, Value x) {
  const double limit = x.type() == ir::Type::F16 ? 4.75 : 10;
  return b.unary(Op::Tanh, clamp(b, x, b.real_like(x, -limit), b.real_like(x, limit)));
}

// A weight that is either 0 or 1, as `step` gives, leaves one finite value as it is and multiplies the other away.
Value pick_end(Builder& b, Value x, Value y, Value weight) {
  const std::optional<ir::Match> choice = match(b, weight, Op::Select);
  if (!choice) return {};
  if (is_number(b, choice->y, 0) && is_number(b, choice->z, 1)) return b.select(choice->x, x, y);
  return is_number(b, choice->y, 1) && is_number(b, choice->z, 0) ? b.select(choice->x, y, x) : Value();
}

// x + a * (y - x) is shorter, but rounds elsewhere, and at a = 1 it gives y only if the difference is exact.
Value mix(Builder& b, Value x, Value y, Value a) {
  // Operands of the wrong types go the long way, on which the builder refuses them.
  const bool is_well_typed = ir::is_float(a.type()) && x.type() == a.type() && y.type() == a.type();
  if (is_well_typed && allows(b, ir::FloatFreedom::Finite) && may_drop_operation(b)) {
    b.check_visible(a);
    if (x == y) return x;
    if (const Value picked = pick_end(b, x, y, a)) return picked;
  }
  if (allows(b, ir::FloatFreedom::Reals) && x.is_constant() && y.is_constant() && b.fadd(x, b.fsub(y, x)) == y) {
    return b.fadd(x, b.fmul(a, b.fsub(y, x)));
  }
  const Value from_x = b.fmul(x, b.fsub(1.0, a));
  return b.fadd(from_x, b.fmul(y, a));
}

Value smooth_step(Builder& b, Value low, Value high, Value x) {
  const Value along = b.fsub(x, low);
  const Value t = b.unary(Op::Saturate, b.fdiv(along, b.fsub(high, low)));
  const Value square = b.fmul(t, t);
  return b.fmul(square, b.fsub(3.0, b.fmul(t, 2.0)));
}

Op direct_unary(uint32_t function) {
  switch (function) {
    case GLSLstd450FAbs: return Op::FAbs;
    case GLSLstd450Sin: return Op::Sin;
    case GLSLstd450Cos: return Op::Cos;
    case GLSLstd450Tan: return Op::Tan;
    case GLSLstd450Asin: return Op::Asin;
    case GLSLstd450Acos: return Op::Acos;
    case GLSLstd450Atan: return Op::Atan;
    case GLSLstd450Sinh: return Op::Sinh;
    case GLSLstd450Cosh: return Op::Cosh;
    case GLSLstd450Exp2: return Op::Exp2;
    case GLSLstd450Log2: return Op::Log2;
    default: return Op::Nop;
  }
}

Value unary_function(Builder& b, uint32_t function, Value x) {
  switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return round(b, Op::RoundEven, x);
    case GLSLstd450Trunc: return round(b, Op::RoundZero, x);
    case GLSLstd450Floor: return round(b, Op::Floor, x);
    case GLSLstd450Ceil: return round(b, Op::Ceil, x);
    case GLSLstd450Fract: return fract(b, x);
    case GLSLstd450FSign: return sign(b, x);
    case GLSLstd450Radians: return b.fmul(x, kPi / 180);
    case GLSLstd450Degrees: return b.fmul(x, 180 / kPi);
    case GLSLstd450Tanh: return tanh(b, x);
    case GLSLstd450Asinh: return asinh(b, x);
    case GLSLstd450Acosh: return area_function(b, x, -1);
    case GLSLstd450Atanh: return atanh(b, x);
    case GLSLstd450Exp: return b.unary(Op::Exp2, b.fmul(x, std::numbers::log2e));
    case GLSLstd450Log: return natural_log(b, x);
    case GLSLstd450Sqrt: return sqrt(b, x);
    case GLSLstd450InverseSqrt: return inverse_sqrt(b, x);
    default:
      if (direct_unary(function) == Op::Nop)
        fail(Unsupported, b.word(), "GLSL.std.450 has no instruction %u", function);
      return b.unary(direct_unary(function), x);
  }
}

bool translate_integer_function(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const Type& type = c.type(inst.result_type());
  const auto signed_op = [&](Op op, Value x, Value y) {
    x = as_signed(b, x, type);
    return wrapped(b, b.binary(op, x, as_signed(b, y, type)), type);
  };
  const auto unary = [&](auto&& compute) { componentwise<1>(c, inst, kFirst, compute); };
  const auto binary = [&](auto&& compute) { componentwise<2>(c, inst, kFirst, compute); };
  const auto ternary = [&](auto&& compute) { componentwise<3>(c, inst, kFirst, compute); };
  switch (inst[op_ext_inst::kFunction]) {
    case GLSLstd450SAbs: unary([&](Value x) { return signed_op(Op::SMax, x, b.isub(b.zero(x.type()), x)); }); break;
    case GLSLstd450SSign:
      unary([&](Value x) {
        return signed_op(Op::SMin, signed_op(Op::SMax, x, b.integer_like(x, ~uint64_t{0})), b.integer_like(x, 1));
      });
      break;
    case GLSLstd450UMin: binary([&](Value x, Value y) { return b.binary(Op::UMin, x, y); }); break;
    case GLSLstd450UMax: binary([&](Value x, Value y) { return b.binary(Op::UMax, x, y); }); break;
    case GLSLstd450SMin: binary([&](Value x, Value y) { return signed_op(Op::SMin, x, y); }); break;
    case GLSLstd450SMax: binary([&](Value x, Value y) { return signed_op(Op::SMax, x, y); }); break;
    case GLSLstd450UClamp:
      ternary([&](Value x, Value low, Value high) { return b.binary(Op::UMin, b.binary(Op::UMax, x, low), high); });
      break;
    case GLSLstd450SClamp:
      ternary([&](Value x, Value low, Value high) { return signed_op(Op::SMin, signed_op(Op::SMax, x, low), high); });
      break;
    default: return false;
  }
  return true;
}

// Modf and Frexp, whose second result goes through a pointer or into a struct.
void translate_split(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const uint32_t function = inst[op_ext_inst::kFunction];
  const Operand x = c.operand(inst[kFirst]);
  const bool has_pointer = function == GLSLstd450Modf || function == GLSLstd450Frexp;
  const Type& result = c.type(inst.result_type());
  if (!has_pointer && result.members.size() != 2)
    fail(Invalid, inst.word(), "the result is not a struct of two members");
  const Type& second = has_pointer ? *c.pointer(inst[kFirst + 1]).type : *result.members[1].type;
  const std::span<Value> both = c.new_scalars(2 * x.size());
  for (uint32_t i = 0; i < x.size(); ++i) {
    if (function == GLSLstd450Modf || function == GLSLstd450ModfStruct) {
      both[x.size() + i] = round(b, Op::RoundZero, x[i]);
      both[i] = b.fsub(x[i], both[x.size() + i]);
    } else {
      const Significand parts = split_exponent(b, x[i]);
      both[i] = parts.fraction;
      both[x.size() + i] = wrapped(b, b.resize(second.scalar, parts.exponent, true), second);
    }
  }
  if (has_pointer) store(c, c.pointer(inst[kFirst + 1]), both.subspan(x.size()));
  c.result(inst, has_pointer ? both.first(x.size()) : both);
}

Value length(Builder& b, std::span<const Value> x) { return x.size() == 1 ? b.fabs(x[0]) : sqrt(b, dot(b, x, x)); }

void normalize(Builder& b, std::span<Value> vector) {
  const bool turns = strip_negations(b, vector);
  const Value scale = inverse_sqrt(b, dot(b, vector, vector));
  for (Value& x : vector) x = b.fmul(x, turns ? b.fneg(scale) : scale);
}

// Lighting reflects -L, and needs dot(N, L) anyway.
void reflect(Builder& b, std::span<Value> result, Operand normal) {
  const bool turns = strip_negations(b, result);
  const Value twice = b.fmul(dot(b, normal.span(), result), 2.0);
  for (uint32_t i = 0; i < result.size(); ++i) {
    const Value across = b.fmul(twice, normal[i]);
    result[i] = turns ? b.fsub(across, result[i]) : b.fsub(result[i], across);
  }
}

void refract(Builder& b, Operand incident, Operand normal, Value ratio, std::span<Value> result) {
  const Value cosine = dot(b, normal.span(), incident.span());
  ratio = b.resize_float(cosine.type(), ratio);
  const Value sine_squared = b.fsub(1.0, b.fmul(cosine, cosine));
  const Value k = b.fsub(1.0, b.fmul(b.fmul(ratio, ratio), sine_squared));
  const Value root = sqrt(b, k);
  const Value bend = b.fadd(b.fmul(ratio, cosine), root);
  const Value reflects = b.less(k, 0.0);
  for (uint32_t i = 0; i < result.size(); ++i) {
    const Value along = b.fmul(ratio, incident[i]);
    result[i] = b.select(reflects, b.zero(k.type()), b.fsub(along, b.fmul(bend, normal[i])));
  }
}

void translate_geometric(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const Operand x = c.operand(inst[kFirst]);
  const uint32_t size = x.size();
  const auto operand = [&](uint32_t index) { return c.operand(inst[kFirst + index], size); };
  const std::span<Value> result = c.new_scalars(size);
  const auto each = [&](auto&& compute) {
    for (uint32_t i = 0; i < size; ++i) result[i] = compute(i);
  };
  switch (inst[op_ext_inst::kFunction]) {
    case GLSLstd450Length: return c.result(inst, length(b, x.span()));
    case GLSLstd450Distance: {
      const Operand y = operand(1);
      each([&](uint32_t i) { return b.fsub(x[i], y[i]); });
      return c.result(inst, length(b, result));
    }
    case GLSLstd450Cross: {
      const Operand y = operand(1);
      each([&](uint32_t i) {
        const Value forward = b.fmul(x[(i + 1) % size], y[(i + 2) % size]);
        return b.fsub(forward, b.fmul(x[(i + 2) % size], y[(i + 1) % size]));
      });
      break;
    }
    case GLSLstd450Normalize:
      if (size == 1) return c.result(inst, sign(b, x[0]));
      std::ranges::copy(x.span(), result.begin());
      normalize(b, result);
      break;
    case GLSLstd450FaceForward: {
      const Operand incident = operand(1);
      const Value faces = b.less(dot(b, operand(2).span(), incident.span()), 0.0);
      each([&](uint32_t i) { return b.select(faces, x[i], b.fneg(x[i])); });
      break;
    }
    case GLSLstd450Reflect:
      std::ranges::copy(x.span(), result.begin());
      reflect(b, result, operand(1));
      break;
    default: {
      const Operand normal = operand(1);
      refract(b, x, normal, c.scalar(inst[kFirst + 2]), result);
    }
  }
  c.result(inst, result);
}

void translate_interpolation(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  std::array<Value, 2> operands;
  Access access{.interpolation = Op::EvalCentroid};
  if (inst[op_ext_inst::kFunction] == GLSLstd450InterpolateAtSample) {
    operands[0] = c.index(inst[kFirst + 1]);
    access = {.interpolation = Op::EvalSample, .interpolation_operands = std::span(operands).first(1)};
  } else if (inst[op_ext_inst::kFunction] == GLSLstd450InterpolateAtOffset) {
    const Operand offset = c.operand(inst[kFirst + 1], 2);
    for (uint32_t i = 0; i < 2; ++i) {
      const Value sixteenths = b.unary(Op::Floor, b.fmul(b.resize_float(ir::Type::F32, offset[i]), 16.0));
      operands[i] = b.emit(Op::FToS, ir::Type::I32, {clamp(b, sixteenths, b.f32(-8), b.f32(7))});
    }
    access = {.interpolation = Op::EvalOffset, .interpolation_operands = operands};
  }
  const Pointer input = c.pointer(inst[kFirst]);
  if (input.variable->home != Home::Ports) fail(Invalid, inst.word(), "only an input can be interpolated");
  c.result(inst, load(c, input, access));
}

}  // namespace

void translate_glsl(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const uint32_t function = inst[op_ext_inst::kFunction];
  const auto binary = [&](auto&& compute) { componentwise<2>(c, inst, kFirst, compute); };
  const auto ternary = [&](auto&& compute) { componentwise<3>(c, inst, kFirst, compute); };
  switch (function) {
    case GLSLstd450FMin:
    case GLSLstd450NMin: return binary([&](Value x, Value y) { return b.binary(Op::FMin, x, y); });
    case GLSLstd450FMax:
    case GLSLstd450NMax: return binary([&](Value x, Value y) { return b.binary(Op::FMax, x, y); });
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return ternary([&](Value x, Value low, Value high) { return clamp(b, x, low, high); });
    case GLSLstd450Pow: return binary([&](Value x, Value y) { return power(b, x, y); });
    case GLSLstd450Atan2: return binary([&](Value y, Value x) { return atan2(b, y, x); });
    case GLSLstd450Step:
      return binary(
          [&](Value edge, Value x) { return b.select(b.less(x, edge), b.real_like(x, 0), b.real_like(x, 1)); });
    case GLSLstd450SmoothStep:
      return ternary([&](Value low, Value high, Value x) { return smooth_step(b, low, high, x); });
    case GLSLstd450FMix: return ternary([&](Value x, Value y, Value a) { return mix(b, x, y, a); });
    case GLSLstd450Fma:
      return ternary([&](Value x, Value y, Value z) {
        return b.emit(x.type() == ir::Type::F64 ? Op::Fma : Op::FMad, x.type(), {x, y, z});
      });
    case GLSLstd450Ldexp:
      return binary([&](Value x, Value exponent) {
        exponent = as_signed(b, exponent, *c.value(inst[op_ext_inst::kSecond]).type);
        return scale_by_power(b, x, b.resize(ir::Type::I32, exponent, true));
      });
    case GLSLstd450FindILsb: return translate_bit_search(c, inst, Op::FirstBitLow);
    case GLSLstd450FindSMsb: return translate_bit_search(c, inst, Op::FirstBitSigned);
    case GLSLstd450FindUMsb: return translate_bit_search(c, inst, Op::FirstBitHigh);
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return translate_split(c, inst);
    case GLSLstd450Determinant: return c.result(inst, determinant(c, c.operand(inst[kFirst])));
    case GLSLstd450MatrixInverse: {
      const Operand matrix = c.operand(inst[kFirst], c.type(inst.result_type()).scalars);
      return invert_matrix(c, matrix, c.result(inst));
    }
    default: break;
  }
  if (function >= GLSLstd450PackSnorm4x8 && function <= GLSLstd450UnpackDouble2x32) return translate_packing(c, inst);
  if (function >= GLSLstd450Length && function <= GLSLstd450Refract) return translate_geometric(c, inst);
  if (function >= GLSLstd450InterpolateAtCentroid && function <= GLSLstd450InterpolateAtOffset) {
    return translate_interpolation(c, inst);
  }
  if (translate_integer_function(c, inst)) return;
  componentwise<1>(c, inst, kFirst, [&](Value x) { return unary_function(b, function, x); });
}

}  // namespace dovetail::translator
