#include "dxil_emit/lower/context.h"

#include <algorithm>

namespace dovetail::dxil {
namespace {

constexpr uint32_t kTapeWordsPerInstruction = 6;

}  // namespace

FunctionContext::FunctionContext(ShaderContext& outer, ir::FunctionId function_id)
    : in_module(outer.module),
      in_shader(outer),
      module(outer.module.module),
      description(outer.description),
      shader(description.shader),
      id(function_id),
      function(shader.functions[id]),
      marks(description.liveness.functions[id].data()),
      body(module.bodies.emplace_back(
          module.arena, kTapeWordsPerInstruction * function.size(),
          id == ir::kEntryPoint ? ir::size32(description.parameters()) : ir::size32(function.parameters))),
      inst(function.code.data()),
      values_(module.arena),
      constants_(outer.constants.begin()),
      forced_flags_(shader.modes.exact_floats ? ir::kPrecise : 0) {
  values_.extend(function.size());
}

Ref FunctionContext::make_constant(Value constant) { return in_shader.constant(constant); }

void FunctionContext::note_wide_type(Type type) {
  unseen_wide_types_ &= static_cast<ir::TypeMask>(~ir::type_mask(type));
  if (ir::bit_width(type) == 16) description.need_model(2, "16-bit arithmetic", inst->word);
  description.flags.set(type == Type::F64 ? Flag::Doubles : type == Type::I64 ? Flag::Int64 : Flag::LowPrecision);
}

void FunctionContext::gather_arguments(const Inst& one, size_t first, size_t end, Ref* arguments) {
  const Operands given = function.operands(one);
  const std::string_view letters = ir::info(one.op).operands();
  for (size_t at = first; at < end; ++at) {
    const Value value = given[at];
    if (!value) {
      arguments[at] = module.undef(letters[at] == 'I' ? Type::I32 : letters[at] == 'F' ? Type::F32 : one.type);
    } else if (letters[at] == 'c') {
      arguments[at] = module.i8(static_cast<uint8_t>(shader.constants.bits(value)));
    } else {
      arguments[at] = lookup(value);
    }
  }
}

Ref FunctionContext::add(Ref a, Ref b) {
  const std::optional<uint64_t> known_a = module.known_bits(a);
  const std::optional<uint64_t> known_b = module.known_bits(b);
  if (known_a && known_b) return module.i32(static_cast<uint32_t>(*known_a + *known_b));
  return known_b == 0 ? a : body.add(Record::Binary, Header::kHasResult, {a, b}, {ir::info(Op::IAdd).code});
}

inline Ref FunctionContext::add_call(Declarations::Callee declared, uint32_t flags, uint32_t opcode,
                                     std::span<const Ref> arguments) {
  uint32_t* words = body.tape.extend(arguments.size() + 4);
  *words++ = Header::make(Record::Call, flags, arguments.size() + 2, 1).word;
  *words++ = static_cast<uint32_t>(declared.value);
  *words++ = static_cast<uint32_t>(module.i32(opcode));
  for (const Ref argument : arguments) *words++ = static_cast<uint32_t>(argument);
  *words = declared.type;
  return (flags & Header::kHasResult) != 0 ? body.new_value() : Ref::None;
}

Ref FunctionContext::call(const Intrinsic& callee, Type overload, uint32_t opcode, std::span<const Ref> arguments,
                          bool precise) {
  const Declarations::Callee declared = in_module.declarations.get(callee, overload);
  uint32_t flags = callee.signature[0] != 'v' ? Header::kHasResult : 0;
  if (precise) [[unlikely]] {
    flags |= Header::kMarked;
    module.will_mark(Attachment::Precise);
  }
  return add_call(declared, flags, opcode, arguments);
}

Ref FunctionContext::call_for_struct(const Intrinsic& callee, TypeId overload, std::span<const Ref> arguments) {
  const uint32_t flags = callee.signature[0] != 'v' ? Header::kHasResult : 0;
  return add_call(in_module.declarations.get_for_struct(callee, overload), flags, callee.opcode, arguments);
}

Ref FunctionContext::call(const Inst& one) {
  const Intrinsic& callee = intrinsic(one.op);
  const size_t count = callee.signature.size() - 2;
  Arguments arguments;
  const bool computes = ir::has_any(one.op, ir::kArithmetic);
  if (computes) {
    std::ranges::transform(function.operands(one), arguments.begin(), [&](Value value) { return lookup(value); });
  } else {
    gather_arguments(one, 0, count, arguments.data());
  }
  const bool precise = is_precise(one) && ir::is_float(one.type) && computes;
  return call(callee, one.type, callee.opcode != 0 ? callee.opcode : one.imm, {arguments.data(), count}, precise);
}

}  // namespace dovetail::dxil
