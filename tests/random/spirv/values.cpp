// Integers, conditions and variables. Everything that is observed goes into one hash.
#include <algorithm>

#include "tests/random/spirv/shader_writer.h"

namespace dovetail::test::generator {

Kind ShaderWriter::any_kind() {
  switch (choices_.below(8)) {
    case 1: return Kind::Bool;
    case 2:
    case 3: return choices_.pick(features_.integers);
    case 4:
    case 5: return choices_.pick(features_.floats);
    case 6:
    case 7: return features_.wild ? Kind::Wild : Kind::U32;
    default: return Kind::U32;
  }
}

Value ShaderWriter::any(Kind kind, Spread limit, uint32_t depth) {
  if (kind == Kind::Bool) return condition(limit, depth / 2);
  if (kind == Kind::Wild) return wild(limit, depth);
  if (kind == Kind::BufferPointer || kind == Kind::SharedPointer) return new_pointer(kind, limit);
  return is_tame_float(kind) ? tame(kind, limit, depth) : integer(limit, depth, kind);
}

Value ShaderWriter::integer(Spread limit, uint32_t depth, Kind kind) {
  const size_t first = choices_.made().size();
  const bool is_leaf = depth == 0 || choices_.below(3) == 0;
  const Value value = is_leaf ? integer_leaf(limit, kind) : integer_operation(limit, depth - 1, kind);
  choices_.mark_range_from(first);
  return value;
}

Value ShaderWriter::integer_leaf(Spread limit, Kind kind) {
  const uint32_t roll = choices_.below(10);
  if (roll == 0) return number(choices_.below(8), kind);
  if (roll == 1) {
    const uint64_t sign = uint64_t{1} << (bits_in(kind) - 1);
    return number(choices_.pick<uint64_t>({1, ~uint64_t{0}, sign, sign - 1, 255, 0x9e3779b97f4a7c15}), kind);
  }
  if (roll < 9) {
    if (const auto found = roll < 6 ? recall(f_.scope, kind, limit) : read_variable(kind, limit)) return *found;
  }
  if (kind != Kind::U32) return make(choices_.pick({OpUConvert, OpSConvert}), kind, {integer_leaf(limit, Kind::U32)});
  if (const auto record = recall(f_.scope, Kind::Record, limit)) return word_of(*record);
  if (limit >= Spread::Lane && choices_.one_in(2)) return slot();
  return load(buffer_element(bindings::kNumbers, number(choices_.below(16))), {});
}

Value ShaderWriter::integer_operation(Spread limit, uint32_t depth, Kind kind) {
  const auto operand = [&] { return integer(limit, depth, kind); };
  const uint32_t roll = choices_.below(14);
  switch (roll) {
    case 1: return make(choices_.pick({OpNot, OpSNegate}), kind, {operand()});
    case 2: {
      const spv::Op op = choices_.pick({OpShiftLeftLogical, OpShiftRightLogical, OpShiftRightArithmetic});
      return make(op, kind, {operand(), index_below(bits_in(kind), limit)});
    }
    case 3: {
      const spv::Op op = choices_.pick({OpUDiv, OpUMod, OpSDiv});
      return make(op, kind, {operand(), with(OpIAdd, with(OpBitwiseAnd, operand(), 7), 1)});
    }
    case 4: {
      const GLSLstd450 op = choices_.pick({GLSLstd450UMin, GLSLstd450UMax, GLSLstd450SMin, GLSLstd450SMax});
      return call_glsl(op, {operand(), operand()});
    }
    case 5: return make(OpSelect, kind, {condition(limit, depth), operand(), operand()});
    case 6:
    case 7: {
      const Kind from = choices_.pick(features_.integers);
      if (from == kind) break;
      const spv::Op op = choices_.pick({OpUConvert, OpSConvert});
      return make(op, kind, {integer(limit, depth + 1, from)});
    }
    case 8: {
      const Kind half = choices_.pick(features_.integers);
      if (2 * bits_in(half) != bits_in(kind)) break;
      const Value pair = construct(vector_of(half, 2), {integer(limit, depth, half), integer(limit, depth, half)});
      return make(OpBitcast, kind, {pair});
    }
    case 9:
      if (kind != Kind::U32) break;
      return word_of(any(any_kind(), limit, depth));
    case 10: {
      if (kind != Kind::U32) break;
      const spv::Op op = choices_.pick({OpBitFieldUExtract, OpBitFieldSExtract});
      return make(op, kind, {operand(), index_below(16, limit), index_below(16, limit)});
    }
    default: break;
  }
  const spv::Op op = choices_.pick({OpIAdd, OpISub, OpIMul, OpBitwiseAnd, OpBitwiseOr, OpBitwiseXor});
  return make(op, kind, {operand(), operand()});
}

Value ShaderWriter::condition(Spread limit, uint32_t depth) {
  switch (choices_.below(depth == 0 ? 6 : 9)) {
    case 1:
      if (const auto found = recall(f_.scope, Kind::Bool, limit)) return *found;
      break;
    case 2: {
      const Kind kind = choices_.pick(features_.integers);
      const spv::Op op = choices_.pick({OpULessThan, OpSLessThan, OpUGreaterThanEqual, OpSGreaterThan, OpINotEqual});
      return make(op, Kind::Bool, {integer(limit, depth, kind), integer(limit, depth, kind)});
    }
    case 3:
    case 4: {
      const Value wanted = limit >= Spread::Lane ? slot() : integer(limit, 0);
      return make(OpIEqual, Kind::Bool, {with(OpBitwiseAnd, wanted, 3), index_below(4, Spread::Uniform)});
    }
    case 6: {
      const Kind kind = features_.wild ? Kind::Wild : choices_.pick(features_.floats);
      const spv::Op op = choices_.pick({OpFOrdLessThan, OpFOrdGreaterThanEqual, OpFOrdEqual, OpFUnordNotEqual});
      return make(op, Kind::Bool, {any(kind, limit, depth), any(kind, limit, depth)});
    }
    case 7: {
      const spv::Op op = choices_.pick({OpLogicalAnd, OpLogicalOr, OpLogicalNotEqual});
      return make(op, Kind::Bool, {condition(limit, 0), condition(limit, 0)});
    }
    case 8: return make(OpLogicalNot, Kind::Bool, {condition(limit, 0)});
    default: break;
  }
  const Value tested = integer(limit, depth);
  return is(OpIEqual, with(OpBitwiseAnd, tested, choices_.between(1, 3)), 0);
}

Value ShaderWriter::index_below(uint32_t length, Spread limit) {
  if (choices_.below(3) == 0) return number(choices_.below(length));
  const auto known = f_.counter && choices_.below(3) != 2 ? f_.counter : recall(f_.scope, Kind::U32, limit);
  if (known) return with(OpBitwiseAnd, *known, length - 1);
  return limit >= Spread::Lane ? with(OpBitwiseAnd, slot(), length - 1) : number(choices_.below(length));
}

// All of a scalar's bits count, but for the sign of a zero, which rewrites may change.
Value ShaderWriter::word_of(Value value) {
  switch (value.kind) {
    case Kind::U32: return value;
    case Kind::Bool: return make(OpSelect, Kind::U32, {value, number(1), number(2)});
    case Kind::U8:
    case Kind::U16: return make(OpUConvert, Kind::U32, {value});
    case Kind::U64: {
      const Value high = make(OpShiftRightLogical, Kind::U64, {value, number(29)});
      return make(OpUConvert, Kind::U32, {make(OpIAdd, Kind::U64, {value, high})});
    }
    case Kind::Record: return extract(value, Kind::U32, choices_.below(3));
    case Kind::Texel: {
      const Value channel = extract(value, Kind::F32, choices_.below(4));
      return make(OpConvertFToU, Kind::U32, {make(OpFMul, Kind::F32, {channel, real_number(4096, Kind::F32)})});
    }
    case Kind::F16:
    case Kind::F64: return word_of(make(OpFConvert, Kind::F32, {value}));
    default: {
      const Value bits = make(OpBitcast, Kind::U32, {value});
      return make(OpSelect, Kind::U32, {is(OpIEqual, bits, 0x80000000), number(0), bits});
    }
  }
}

void ShaderWriter::observe(Value value) {
  if (value.kind == Kind::BufferPointer || value.kind == Kind::SharedPointer) value = load(value.id, {});
  const Value word = word_of(value);
  act(OpStore, {hash_, make(OpIAdd, Kind::U32, {with(OpIMul, load(hash_, {}), 0x01000193), word}).id});
}

void ShaderWriter::declare_variables(StorageClass storage) {
  std::vector<Variable>& variables = storage == StorageClass::Function ? f_.variables : globals_;
  for (uint32_t count = choices_.below(4); count != 0; --count) {
    const Kind kind = any_kind();
    const Spread spread = choices_.pick({Spread::Unsure, Spread::Unsure, Spread::Lane, Spread::Lane, Spread::Uniform});
    Variable variable{0, storage, {0, kind, spread, stored_digits(kind)}, choices_.pick({0U, 0U, 0U, 2U, 4U, 8U})};
    const Id type = variable.length == 0 ? type_of(kind) : array_of(type_of(kind), variable.length);
    const Id zero = module_.constant(OpConstantNull, type);
    variable.id = storage == StorageClass::Function ? emit(OpVariable, module_.pointer(storage, type), {storage, zero})
                                                    : module_.global(storage, type, zero);
    variables.push_back(variable);
  }
}

// A pointer, with the kind of what it points to.
Value ShaderWriter::place_in(const Variable& variable, Spread limit) {
  const Value index = variable.length == 0 ? Value{} : index_below(variable.length, limit);
  Value place = variable.like;
  place.id = element(variable.storage, type_of(place.kind), variable.id, {index.id});
  place.spread = std::max(place.spread, index.spread);
  return place;
}

std::optional<Value> ShaderWriter::read_variable(Kind kind, Spread limit) {
  std::vector<Variable> suitable;
  for (const auto* variables : {&f_.variables, &globals_}) {
    std::ranges::copy_if(*variables, std::back_inserter(suitable), [&](const Variable& variable) {
      return variable.like.kind == kind && variable.like.spread <= limit;
    });
  }
  if (suitable.empty()) return std::nullopt;
  const Value place = place_in(choices_.pick(suitable), limit);
  return load(place.id, place);
}

void ShaderWriter::assign_variable() {
  std::vector<Variable> suitable;
  for (const auto* variables : {&f_.variables, &globals_}) {
    std::ranges::copy_if(*variables, std::back_inserter(suitable), [&](const Variable& variable) {
      const bool is_own = variable.storage == StorageClass::Function || variable.storage == StorageClass::Private;
      return is_own && variable.like.spread >= f_.control;
    });
  }
  if (suitable.empty()) return;
  const Variable variable = choices_.pick(suitable);
  act(OpStore,
      {place_in(variable, variable.like.spread).id, storable(any(variable.like.kind, variable.like.spread)).id});
  if (const Value place = place_in(variable, variable.like.spread); choices_.one_in(2)) keep(load(place.id, place));
}

}  // namespace dovetail::test::generator
