// The walk, arithmetic, calls, and the intrinsics that need no more than the op table says.
#include <algorithm>
#include <array>

#include "dxil_emit/lower/lowering.h"
#include "ir/error.h"

namespace dovetail::dxil {
namespace {

using ir::ErrorKind;
using ir::Op;
using ir::Stage;

constexpr uint32_t kFastMath = 0x1f;

constexpr bool is_wave_op(Op op) { return op >= Op::WaveIsFirst && op <= Op::QuadSwap; }

// Whether the op table says all there is to say. Only these are common enough for the difference to matter.
constexpr bool is_plain_arithmetic(Op op) {
  const bool minds_infinity = op == Op::Acos || op == Op::Asin || op == Op::Log2;
  return op >= Op::MakeDouble && op <= Op::Dot4 && op != Op::Fma && !minds_infinity;
}

const char* feature_name(Op op) {
  switch (op) {
    case Op::ViewId: return "the view index";
    case Op::StartVertex: return "the draw's base vertex";
    case Op::StartInstance: return "the draw's base instance";
    case Op::IsHelper: return "the test for a helper invocation";
    case Op::SampleCmpLevel: return "a depth comparison at an explicit level of detail";
    case Op::SampleCmpGrad: return "a depth comparison with gradients";
    case Op::SampleCmpBias: return "a depth comparison with a bias";
    default: return op >= Op::RayQuery ? "a ray query" : ir::info(op).name;
  }
}

constexpr uint64_t sign_bit(ir::Type type) { return uint64_t{1} << (ir::bit_width(type) - 1); }

}  // namespace

Lowering::Lowering(const ir::Liveness& liveness, Description& description, Module& module)
    : shader_(description.shader),
      liveness_(liveness),
      description_(description),
      module_(module),
      declarations_(module),
      callees_(module.arena),
      constants_(module.arena),
      arrays_(module.arena),
      handle_constants_(module.arena),
      last_switch_(module.arena),
      form_model_(description.model),
      forced_flags_(shader_.modes.exact_floats ? ir::kPrecise : 0),
      values_(module.arena),
      landings_(module.arena),
      pending_phis_(module.arena),
      used_as_value_(module.arena) {
  constants_.append(shader_.constants.size(), Ref::None);
}

void Lowering::run() {
  if (shader_.modes.denorms != ir::DenormMode::Any) {
    module_.denorm_mode = shader_.modes.denorms == ir::DenormMode::Flush ? "ftz" : "preserve";
  }
  declare_functions();
  declare_arrays();
  for (uint32_t index = 0; index < callees_.size(); ++index) {
    if (!liveness_.functions[index].empty()) lower_function(index);
  }
  check_stage_ops();
}

bool Lowering::must_start_over() const { return description_.model >= form_limit_; }

void Lowering::declare_functions() {
  if (shader_.stage == Stage::TessControl && shader_.patch_function == 0) {
    ir::fail(ErrorKind::Internal, 0, "the tessellation control shader has not been split");
  }
  module_.bodies.reserve(shader_.functions.size());
  Buffer<TypeId> types(module_.arena);
  for (uint32_t index = 0; index < shader_.functions.size(); ++index) {
    callees_.push_back({Ref::None, 0});
    if (liveness_.functions[index].empty()) continue;
    types.clear();
    types.push_back(module_.types.of(shader_.functions[index].result));
    for (const Type parameter : shader_.functions[index].parameters) types.push_back(module_.types.of(parameter));
    Function made{{kEntryName}, module_.types.function(types), Attributes::Entry, Linkage::Exported};
    if (index != 0 && index == shader_.patch_function) {
      made.name = {"patch"};
    } else if (index != 0) {
      made = {{"function", module_.digits(index)}, made.type, Attributes::Callee, Linkage::Internal};
    }
    callees_.back() = {module_.add_function(made), made.type};
  }
}

void Lowering::lower_function(uint32_t index) {
  constexpr uint32_t kWordsPerInstruction = 6;
  function_index_ = index;
  function_ = &shader_.functions[index];
  marks_ = liveness_.functions[index].data();
  inst_ = function_->code.data();
  body_ = &module_.bodies.emplace_back(module_.arena, kWordsPerInstruction * function_->size(),
                                       ir::size32(function_->parameters));
  values_.clear();
  values_.extend(function_->size());
  landings_.clear();
  pending_phis_.clear();
  used_as_value_.clear();
  last_sample_needs_flag_ = false;

  open_basic_block(kNoIndex);
  allocate_arrays();
  store_missing_system_values();
  lower_code();
  resolve_phis();
  simplify_blocks(module_.arena, *body_);
  for (const BasicBlock& block : body_->blocks) {
    if (block.terminator == Terminator::Switch) note_type(block.selector);
  }
  description_.flags.set(Flag::CompareGradientOrBias, last_sample_needs_flag_);
}

void Lowering::lower_code() {
  const Inst* code = function_->code.data();
  for (uint32_t index = 0, size = function_->size(); index < size; ++index) {
    if (marks_[index] == 0) continue;
    const Inst& inst = code[index];
    inst_ = &inst;
    Ref& result = values_[index];
    if (inst.op == Op::Extract) {
      result = lower_extract(inst);
      continue;
    }
    switch (ir::info(inst.op).form) {
      case ir::Form::Binary: result = lower_binary(index, inst); break;
      case ir::Form::Compare: {
        const Ref a = use(inst.operands[0]);
        result = compare(ir::info(inst.op).code, a, use(inst.operands[1]));
        break;
      }
      case ir::Form::Cast: result = lower_cast(inst); break;
      case ir::Form::Intrinsic:
        note_type(inst.type);
        result = is_plain_arithmetic(inst.op) ? lower_plain_intrinsic(inst) : lower_intrinsic(inst);
        break;
      case ir::Form::Special: result = lower_special(index, inst); break;
    }
  }
}

Ref Lowering::lower_binary(uint32_t index, const Inst& inst) {
  if (inst.type == Type::Bool && inst.op == Op::Xor && folds_into_branches(index, inst)) return Ref::None;
  const uint32_t code = ir::info(inst.op).code;
  const Ref a = use(inst.operands[0]);
  Ref b = lookup(inst.operands[1]);
  if (ir::is_float(inst.type)) {
    if (inst.type == Type::F64 && inst.op == Op::FDiv) description_.flags.set(Flag::DoubleExtensions);
    if (!is_precise(inst)) return body_->add(Record::Binary, Header::kHasResult, {a, b}, {code, kFastMath});
  } else if ((inst.op == Op::UDiv || inst.op == Op::SDiv) && module_.known_bits(b) == 0) {
    b = module_.scalar(inst.type, 1);
  }
  return body_->add(Record::Binary, Header::kHasResult, {a, b}, {code});
}

Ref Lowering::lower_cast(const Inst& inst) {
  const bool has_double = inst.type == Type::F64 || inst.operands[0].type() == Type::F64;
  description_.flags.set(Flag::DoubleExtensions, has_double && inst.op >= Op::FToU && inst.op <= Op::SToF);
  note_type(inst.type);
  const Ref source = use(inst.operands[0]);
  return body_->add(Record::Cast, Header::kHasResult, {source}, {module_.types.of(inst.type), ir::info(inst.op).code});
}

Ref Lowering::lower_special(uint32_t index, const Inst& inst) {
  switch (inst.op) {
    case Op::Select:
      return body_->add(Record::Select, Header::kHasResult,
                        {use(inst.operands[1]), lookup(inst.operands[2]), lookup(inst.operands[0])}, {});
    case Op::FNeg: {
      constexpr uint32_t kSubtract = ir::info(Op::FSub).code;
      Ref& zero = negative_zeros_[static_cast<size_t>(inst.type) - static_cast<size_t>(Type::F16)];
      if (zero == Ref::None) zero = module_.scalar(inst.type, sign_bit(inst.type));
      const Ref a = use(inst.operands[0]);
      if (is_precise(inst)) return body_->add(Record::Binary, Header::kHasResult, {zero, a}, {kSubtract});
      return body_->add(Record::Binary, Header::kHasResult, {zero, a}, {kSubtract, kFastMath});
    }
    case Op::Phi:
    case Op::Param: return lower_phi(index, inst);
    case Op::Arg: return static_cast<Ref>(inst.imm);
    case Op::Call: return lower_function_call(inst);
    case Op::Opaque: return lower_opaque();
    case Op::LoadInput: return load_input(inst);
    case Op::LoadOutput: return load_output(inst);
    case Op::StoreOutput: return store_output(inst);
    case Op::EvalOffset:
    case Op::EvalSample:
    case Op::EvalCentroid: return interpolate(inst);
    case Op::LoadArray:
    case Op::StoreArray:
    case Op::ArrayAtomic:
    case Op::ArrayCompareSwap: return access_array(inst);
    case Op::Handle: return lower_handle(inst);
    case Op::LoadBuffer: return load_buffer(index, inst);
    case Op::StoreBuffer: return store_buffer(inst);
    case Op::LoadTexel: return load_texel(inst);
    case Op::StoreTexel: return store_texel(inst);
    case Op::DispatchMesh: return lower_stage_op(inst);
    default: lower_structure(index, inst); return Ref::None;
  }
}

// A tuple that lowered to nothing is all zeros.
Ref Lowering::lower_extract(const Inst& inst) {
  const Ref tuple = values_[inst.operands[0].index()];
  const Inst& source = (*function_)[inst.operands[0]];
  if (tuple == Ref::None || (source.op == Op::Dimensions && !has_dimension(source, inst.imm))) [[unlikely]] {
    return module_.scalar(inst.type, 0);
  }
  note_type(inst.type);
  return body_->add(Record::Extract, Header::kHasResult, {tuple}, {inst.imm});
}

Ref Lowering::lower_function_call(const Inst& inst) {
  const Operands operands = function_->operands(inst);
  const uint32_t flags = inst.type != Type::Void ? Header::kHasResult : 0;
  uint32_t* words = body_->tape.extend(operands.size() + 3);
  *words++ = Header::make(Record::Call, flags, operands.size() + 1, 1).word;
  *words++ = static_cast<uint32_t>(callees_[inst.imm].value);
  for (const Value argument : operands) *words++ = static_cast<uint32_t>(lookup(argument));
  *words = callees_[inst.imm].type;
  return flags != 0 ? body_->new_value() : Ref::None;
}

Ref Lowering::lower_intrinsic(const Inst& inst) {
  if (inst.op == Op::LoadConstants) return load_constants(inst);
  note_features(inst);
  switch (inst.op) {
    case Op::Acos:
    case Op::Asin:
    case Op::Log2:
    case Op::DdxCoarse:
    case Op::DdyCoarse:
    case Op::DdxFine:
    case Op::DdyFine: return replace_infinity(inst);
    case Op::Dimensions: return lower_dimensions(inst);
    case Op::Atomic:
    case Op::CompareSwap: return lower_atomic(inst);
    case Op::Gather:
    case Op::GatherCmp: return lower_gather(inst);
    case Op::CalculateLod: return lower_lod_query(inst);
    case Op::Barrier: return lower_barrier(inst);
    case Op::IsResident: check_status(inst); return lower_plain_intrinsic(inst);
    case Op::RayTrace: resource_of(inst, 1, kinds_of(kinds::AccelerationStructure)); return lower_plain_intrinsic(inst);
    case Op::Coverage:
    case Op::InnerCoverage:
    case Op::DomainLocation:
    case Op::ControlPointId:
    case Op::ViewId:
    case Op::EmitVertex:
    case Op::EndPrimitive:
    case Op::SetMeshCounts:
    case Op::EmitIndices: return lower_stage_op(inst);
    default:
      return inst.op >= Op::Sample && inst.op <= Op::SampleCmpBias ? lower_sample(inst) : lower_plain_intrinsic(inst);
  }
}

void Lowering::gather_arguments(const Inst& inst, size_t first, size_t end, Ref* arguments) {
  const Operands operands = function_->operands(inst);
  const std::string_view letters = ir::info(inst.op).operands();
  for (size_t at = first; at < end; ++at) {
    const Value value = operands[at];
    if (!value) {
      arguments[at] = module_.undef(letters[at] == 'I' ? Type::I32 : letters[at] == 'F' ? Type::F32 : inst.type);
    } else if (letters[at] == 'c') {
      arguments[at] = module_.i8(static_cast<uint8_t>(shader_.constants.bits(value)));
    } else {
      arguments[at] = lookup(value);
    }
  }
}

Ref Lowering::lower_plain_intrinsic(const Inst& inst) {
  const Intrinsic& callee = intrinsic(inst.op);
  const size_t count = callee.signature.size() - 2;
  Arguments arguments;
  if (inst.op <= Op::DdyFine) {
    std::ranges::transform(function_->operands(inst), arguments.begin(), [&](Value value) { return lookup(value); });
  } else {
    gather_arguments(inst, 0, count, arguments.data());
  }
  const bool precise = is_precise(inst) && ir::is_float(inst.type) && inst.op <= Op::DdyFine;
  return call(callee, inst.type, callee.opcode != 0 ? callee.opcode : inst.imm, {arguments.data(), count}, precise);
}

// Outside workgroups only the fence on storage exists; inside them, a barrier must have some fence.
Ref Lowering::lower_barrier(const Inst& inst) {
  const uint32_t allowed =
      has_workgroups(shader_.stage) ? ir::kSyncGroup | ir::kFenceStorage | ir::kFenceShared : ir::kFenceStorage;
  uint32_t mode = static_cast<uint32_t>(shader_.constants.bits(inst.operands[0])) & allowed;
  if (mode == ir::kSyncGroup) mode |= ir::kFenceShared;
  return mode == 0 ? Ref::None : call(inst, std::array{module_.i32(mode)});
}

// These ops may not be given a literal infinity. Of it they make NaN, as they do of NaN, except for log2(+infinity).
Ref Lowering::replace_infinity(const Inst& inst) {
  const uint64_t infinity = inst.type == Type::F16 ? 0x7c00 : 0x7f800000;
  const Ref source = lookup(inst.operands[0]);
  const uint64_t bits = module_.known_bits(source).value_or(0);
  if ((bits & ~sign_bit(inst.type)) != infinity) return lower_plain_intrinsic(inst);
  if (inst.op == Op::Log2 && bits == infinity) {
    return call(intrinsic(Op::FAbs), inst.type, intrinsic(Op::FAbs).opcode, std::array{source}, false);
  }
  return call(inst, std::array{module_.scalar(inst.type, infinity | infinity >> 1)});
}

void Lowering::note_features(const Inst& inst) {
  Flags& flags = description_.flags;
  if (ir::info(inst.op).shader_model > description_.model) {
    description_.need_model(ir::info(inst.op).shader_model, feature_name(inst.op), inst.word);
  }
  if (ir::has_any(inst.op, ir::kDerivative) && shader_.stage != Stage::Fragment) {
    constexpr const char* kFeature = "a derivative outside a fragment shader";
    description_.need_model(6, kFeature, inst.word);
    // In a module marked 1.6 or 1.7, Microsoft's current validator allows derivatives only in a pixel shader.
    description_.need_validator(8, kFeature, inst.word);
    check_quad_layout(shader_.modes, inst.word);
    flags.set(Flag::MeshDerivatives, shader_.stage != Stage::Compute);
  }
  if (is_wave_op(inst.op)) {
    flags.set(Flag::WaveOps);
    if (shader_.modes.helpers_in_wave_ops && shader_.stage == Stage::Fragment) {
      description_.need_model(7, "a subgroup operation that includes helper invocations", inst.word);
      module_.helpers_in_wave_ops = true;
    }
  }
  switch (inst.op) {
    case Op::Fma: flags.set(Flag::DoubleExtensions); break;
    case Op::InnerCoverage: flags.set(Flag::InnerCoverage); break;
    case Op::ViewId: flags.set(Flag::ViewId); break;
    case Op::StartVertex:
    case Op::StartInstance: flags.set(Flag::CommandInfo); break;
    case Op::IsResident: flags.set(Flag::TiledResources); break;
    case Op::RayQuery: flags.set(Flag::RayQueries); break;
    default: break;
  }
}

void Lowering::note_wide_type(Type type) {
  unseen_wide_types_ &= static_cast<ir::TypeMask>(~ir::type_mask(type));
  if (ir::bit_width(type) == 16) description_.need_model(2, "16-bit arithmetic", inst_->word);
  description_.flags.set(type == Type::F64 ? Flag::Doubles : type == Type::I64 ? Flag::Int64 : Flag::LowPrecision);
}

Ref Lowering::make_constant(Value constant) {
  return constants_[constant.index()] = module_.scalar(constant.type(), shader_.constants.bits(constant));
}

Ref Lowering::compare(uint32_t predicate, Ref a, Ref b) {
  module_.types.of(Type::Bool);  // No record names it, but some readers look for it in the table.
  return body_->add(Record::Compare, Header::kHasResult, {a, b}, {predicate});
}

Ref Lowering::add(Ref a, Ref b) {
  const std::optional<uint64_t> known_a = module_.known_bits(a);
  const std::optional<uint64_t> known_b = module_.known_bits(b);
  if (known_a && known_b) return module_.i32(static_cast<uint32_t>(*known_a + *known_b));
  return known_b == 0 ? a : body_->add(Record::Binary, Header::kHasResult, {a, b}, {kAdd});
}

Ref Lowering::call(const Intrinsic& intrinsic, Type overload, uint32_t opcode, std::span<const Ref> arguments,
                   bool precise) {
  const Declarations::Callee callee = declarations_.get(intrinsic, overload);
  const bool has_result = intrinsic.signature[0] != 'v';
  uint32_t flags = has_result ? Header::kHasResult : 0;
  if (precise) [[unlikely]] {
    flags |= Header::kPrecise;
    if (module_.precise_node == Node::Null) module_.precise_node = module_.tuple({module_.number(1)});
    module_.will_attach(Attachment::Precise);
  }
  uint32_t* words = body_->tape.extend(arguments.size() + 4);
  *words++ = Header::make(Record::Call, flags, arguments.size() + 2, 1).word;
  *words++ = static_cast<uint32_t>(callee.value);
  *words++ = static_cast<uint32_t>(module_.i32(opcode));
  for (const Ref argument : arguments) *words++ = static_cast<uint32_t>(argument);
  *words = callee.type;
  return has_result ? body_->new_value() : Ref::None;
}

}  // namespace dovetail::dxil
