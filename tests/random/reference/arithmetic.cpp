// What SPIR-V's arithmetic computes. Floats go through doubles, which rounds each of these operations correctly.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "ir/build/evaluate.h"
#include "tests/random/reference/module.h"

namespace dovetail::test::reference {
namespace {

int64_t with_sign(uint64_t value, uint64_t bits) { return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits); }
uint64_t low_bits(uint64_t value, uint64_t bits) { return bits == 64 ? value : value & ((uint64_t{1} << bits) - 1); }
double decoded(const Scalars& s, uint64_t bits) { return ir::to_double(ir::float_type(s.operand_bits), bits); }
uint64_t encoded(const Scalars& s, double value) { return ir::from_double(ir::float_type(s.result_bits), value); }

uint64_t compute_on_floats(spv::Op op, const Scalars& s) {
  const double x = decoded(s, s.a);
  const double y = decoded(s, s.b);
  switch (op) {
    case OpFAdd: return encoded(s, x + y);
    case OpFSub: return encoded(s, x - y);
    case OpFMul: return encoded(s, x * y);
    case OpFDiv: return encoded(s, x / y);
    case OpFNegate: return encoded(s, -x);
    case OpFConvert: return encoded(s, x);
    case OpConvertFToS:
    case OpConvertFToU: return static_cast<uint64_t>(static_cast<int64_t>(x));
    case OpFOrdEqual: return x == y;
    case OpFUnordNotEqual: return x != y;
    case OpFOrdLessThan: return x < y;
    case OpFOrdGreaterThanEqual: return x >= y;
    default: throw std::runtime_error("the reference lacks opcode " + std::to_string(static_cast<uint32_t>(op)));
  }
}

uint64_t compute_unmasked(spv::Op op, const Scalars& s) {
  const int64_t signed_a = with_sign(s.a, s.operand_bits);
  const int64_t signed_b = with_sign(s.b, s.operand_bits);
  switch (op) {
    case OpIAdd: return s.a + s.b;
    case OpISub: return s.a - s.b;
    case OpIMul: return s.a * s.b;
    case OpUDiv: return s.a / s.b;
    case OpUMod: return s.a % s.b;
    case OpSDiv: return static_cast<uint64_t>(signed_a / signed_b);
    case OpSNegate: return 0 - s.a;
    case OpNot:
    case OpLogicalNot: return ~s.a;
    case OpBitwiseAnd:
    case OpLogicalAnd: return s.a & s.b;
    case OpBitwiseOr:
    case OpLogicalOr: return s.a | s.b;
    case OpBitwiseXor:
    case OpLogicalNotEqual: return s.a ^ s.b;
    case OpShiftLeftLogical: return s.a << s.b;
    case OpShiftRightLogical: return s.a >> s.b;
    case OpShiftRightArithmetic: return static_cast<uint64_t>(signed_a >> s.b);
    case OpBitFieldUExtract: return low_bits(s.a >> s.b, s.c);
    case OpBitFieldSExtract: return s.c == 0 ? 0 : static_cast<uint64_t>(with_sign(s.a >> s.b, s.c));
    case OpIEqual: return s.a == s.b;
    case OpINotEqual: return s.a != s.b;
    case OpULessThan: return s.a < s.b;
    case OpUGreaterThanEqual: return s.a >= s.b;
    case OpSLessThan: return signed_a < signed_b;
    case OpSGreaterThan: return signed_a > signed_b;
    case OpCopyObject:
    case OpUConvert: return s.a;
    case OpSConvert: return static_cast<uint64_t>(signed_a);
    case OpConvertUToF: return encoded(s, static_cast<double>(s.a));
    case OpConvertSToF: return encoded(s, static_cast<double>(signed_a));
    default: return compute_on_floats(op, s);
  }
}

}  // namespace

uint64_t compute(spv::Op op, const Scalars& scalars) {
  return low_bits(compute_unmasked(op, scalars), scalars.result_bits);
}

uint64_t compute_glsl(uint32_t op, const Scalars& s) {
  const bool is_less = with_sign(s.a, s.operand_bits) < with_sign(s.b, s.operand_bits);
  const double x = decoded(s, s.a);
  const double y = decoded(s, s.b);
  switch (op) {
    case GLSLstd450UMin: return std::min(s.a, s.b);
    case GLSLstd450UMax: return std::max(s.a, s.b);
    case GLSLstd450SMin: return is_less ? s.a : s.b;
    case GLSLstd450SMax: return is_less ? s.b : s.a;
    case GLSLstd450FMin: return encoded(s, std::min(x, y));
    case GLSLstd450FMax: return encoded(s, std::max(x, y));
    case GLSLstd450FClamp: return encoded(s, std::min(std::max(x, y), decoded(s, s.c)));
    case GLSLstd450FAbs: return encoded(s, std::fabs(x));
    case GLSLstd450Floor: return encoded(s, std::floor(x));
    case GLSLstd450Ceil: return encoded(s, std::ceil(x));
    case GLSLstd450Trunc: return encoded(s, std::trunc(x));
    case GLSLstd450RoundEven: return encoded(s, std::nearbyint(x));
    case GLSLstd450Sqrt: return encoded(s, std::sqrt(x));
    case GLSLstd450Fma: return encoded(s, decoded(s, encoded(s, x * y)) + decoded(s, s.c));
    default: throw std::runtime_error("the reference lacks GLSL's instruction " + std::to_string(op));
  }
}

}  // namespace dovetail::test::reference
