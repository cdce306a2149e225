// Types, constants and single instructions, and the values that later code may use.
#include <algorithm>
#include <cmath>

#include "ir/build/evaluate.h"
#include "tests/random/spirv/shader_writer.h"

namespace dovetail::test::generator {

uint32_t bits_in(Kind kind) {
  switch (kind) {
    case Kind::U8: return 8;
    case Kind::U16:
    case Kind::F16: return 16;
    case Kind::U64:
    case Kind::F64: return 64;
    default: return 32;
  }
}

Id ShaderWriter::type_of(Kind kind) {
  Id& type = types_[static_cast<size_t>(kind)];
  if (type != 0) return type;
  if (kind == Kind::U8) module_.require(Capability::Int8);
  if (kind == Kind::U16) module_.require(Capability::Int16);
  if (kind == Kind::U64) module_.require(Capability::Int64);
  if (kind == Kind::F16) module_.require(Capability::Float16);
  if (kind == Kind::F64) module_.require(Capability::Float64);
  switch (kind) {
    case Kind::Bool: return type = module_.type(OpTypeBool, {});
    case Kind::F16:
    case Kind::F32:
    case Kind::F64:
    case Kind::Wild: return type = module_.type(OpTypeFloat, {bits_in(kind)});
    case Kind::Texel: return type = vector_of(Kind::F32, 4);
    case Kind::SharedPointer: return type = module_.pointer(StorageClass::Workgroup, type_of(Kind::U32));
    case Kind::BufferPointer:
      type = module_.pointer(StorageClass::StorageBuffer, type_of(Kind::U32));
      module_.decorate(type, Decoration::ArrayStride, {4});
      return type;
    case Kind::Record:
      type = module_.new_type(OpTypeStruct, {type_of(Kind::U32), type_of(Kind::U32), type_of(Kind::U32)});
      for (uint32_t i = 0; i < 3; ++i) module_.decorate_member(type, i, Decoration::Offset, {4 * i * i});
      return type;
    default: return type = module_.type(OpTypeInt, {bits_in(kind), 0});
  }
}

Id ShaderWriter::vector_of(Kind kind, uint32_t width) {
  return width == 1 ? type_of(kind) : module_.type(OpTypeVector, {type_of(kind), width});
}

Id ShaderWriter::array_of(Id element, uint32_t length) {
  return module_.type(OpTypeArray, {element, number(length).id});
}

Value ShaderWriter::number(uint64_t bits, Kind kind) {
  const Id type = type_of(kind);
  if (kind == Kind::Bool) return {module_.constant(bits != 0 ? OpConstantTrue : OpConstantFalse, type), kind};
  if (bits_in(kind) == 64) return {module_.constant(OpConstant, type, {bits, bits >> 32}), kind};
  return {module_.constant(OpConstant, type, {bits & ((uint64_t{1} << bits_in(kind)) - 1)}), kind};
}

Value ShaderWriter::real_number(double value, Kind kind) {
  Value constant = number(ir::from_double(ir::float_type(bits_in(kind)), value), kind);
  while (std::ldexp(1, constant.digits.whole) <= std::fabs(value)) ++constant.digits.whole;
  while (std::fmod(std::ldexp(value, constant.digits.fraction), 1) != 0) ++constant.digits.fraction;
  return constant;
}

Id ShaderWriter::emit(spv::Op op, Id type, Operands operands, std::span<const uint32_t> more) {
  const Id result = module_.new_id();
  act(op, operands, more);
  const auto first = f_.code.begin() + static_cast<ptrdiff_t>(f_.last_instruction);
  *first += 2U << spv::WordCountShift;
  f_.code.insert(first + 1, {type, result});
  constexpr std::array kRounding = {OpFAdd,
                                    OpFSub,
                                    OpFMul,
                                    OpFDiv,
                                    OpFNegate,
                                    OpMatrixTimesMatrix,
                                    OpExtInst,
                                    OpDot,
                                    OpMatrixTimesVector,
                                    OpVectorTimesMatrix};
  if (features_.precise && std::ranges::count(kRounding, op) != 0) module_.decorate(result, Decoration::NoContraction);
  return result;
}

void ShaderWriter::act(spv::Op op, Operands operands, std::span<const uint32_t> more) {
  f_.last_instruction = f_.code.size();
  append(f_.code, op, operands, more);
}

// The result has the widest spread of the operands, and the most digits.
Value ShaderWriter::make(spv::Op op, Kind kind, std::initializer_list<Value> operands,
                         std::span<const uint32_t> first) {
  Value result{.kind = kind};
  std::array<uint32_t, 8> words{};
  auto* end = std::copy(first.begin(), first.end(), words.data());
  for (const Value& operand : operands) {
    *end++ = operand.id;
    result.spread = std::max(result.spread, operand.spread);
    if (!is_tame_float(operand.kind)) continue;
    result.digits = {std::max(result.digits.whole, operand.digits.whole),
                     std::max(result.digits.fraction, operand.digits.fraction)};
  }
  result.id = emit(op, type_of(kind), {}, {words.data(), end});
  return result;
}

Value ShaderWriter::call_glsl(GLSLstd450 op, std::initializer_list<Value> operands) {
  return make(OpExtInst, operands.begin()->kind, operands, std::array{module_.glsl(), Word(op).value});
}

Value ShaderWriter::extract(Value composite, Kind kind, uint32_t index) {
  return {emit(OpCompositeExtract, type_of(kind), {composite.id, index}), kind, composite.spread};
}

// Only the id and the spread of the result mean anything.
Value ShaderWriter::construct(Id type, std::initializer_list<Value> parts) {
  Value result;
  Words ids;
  for (const Value& part : parts) {
    ids.push_back(part.id);
    result.spread = std::max(result.spread, part.spread);
  }
  result.id = emit(OpCompositeConstruct, type, {}, ids);
  return result;
}

Value ShaderWriter::load(Id pointer, Value like) {
  like.id = emit(OpLoad, type_of(like.kind), {pointer});
  return like;
}

Id ShaderWriter::element(StorageClass storage, Id type, Id base, Operands indices) {
  Words path;
  for (const Word index : indices) {
    if (index.value != 0) path.push_back(index.value);
  }
  return path.empty() ? base : emit(OpAccessChain, module_.pointer(storage, type), {base}, path);
}

Value ShaderWriter::keep(Value value, Echo echo, bool is_defined) {
  const size_t result_word = f_.last_instruction + 2;
  const auto is_repeatable = [](spv::Op op) { return op != OpStore && op != OpPhi; };
  const bool was_just_made = result_word < f_.code.size() && f_.code[result_word] == value.id &&
                             is_repeatable(spv::Op{f_.code[f_.last_instruction] & spv::OpCodeMask});
  f_.scope.push_back(static_cast<uint32_t>(f_.known.size()));
  f_.known.push_back({value, was_just_made ? echo : Echo::Never, f_.last_instruction, is_defined});
  return value;
}

// Favours what was defined last.
std::optional<Value> ShaderWriter::recall(const Scope& scope, Kind kind, Spread limit) {
  std::optional<Value> found;
  uint32_t to_skip = choices_.pick({0, 0, 0, 1, 1, 2, 3, 5});
  for (size_t i = scope.size(); i-- > 0;) {
    const Known& known = f_.known[scope[i]];
    if (!known.is_defined || known.value.kind != kind || known.value.spread > limit) continue;
    found = known.value;
    if (to_skip-- == 0) break;
  }
  return found;
}

bool ShaderWriter::can_echo(const Known& known) const {
  if (known.echo == Echo::InWholeQuads) return has_whole_quads() && known.value.spread <= Spread::Lane;
  return known.echo == Echo::InSubgroups ? has_subgroups() : known.echo != Echo::Never;
}

void ShaderWriter::write_again(Known known) {
  const uint32_t* first = &f_.code[known.instruction];
  const Words operands(first + 3, first + (*first >> spv::WordCountShift));
  known.value.id = emit(spv::Op{*first & spv::OpCodeMask}, first[1], {}, operands);
  observe(keep(known.value, known.echo));
}

void ShaderWriter::echo() {
  std::vector<Known> allowed;
  for (const uint32_t index : f_.scope) {
    const Known& known = f_.known[index];
    if (can_echo(known)) allowed.insert(allowed.end(), known.echo == Echo::Anywhere ? 1 : 4, known);
  }
  if (!allowed.empty()) write_again(choices_.pick(allowed));
}

}  // namespace dovetail::test::generator
