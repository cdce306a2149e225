#include "dxil_emit/lower/lower.h"

#include "dxil_emit/lower/arithmetic.h"
#include "dxil_emit/lower/arrays.h"
#include "dxil_emit/lower/buffers.h"
#include "dxil_emit/lower/control_flow.h"
#include "dxil_emit/lower/handles.h"
#include "dxil_emit/lower/interface.h"
#include "dxil_emit/lower/op_features.h"
#include "dxil_emit/lower/rays.h"
#include "dxil_emit/lower/textures.h"
#include "ir/base/error.h"

namespace dovetail::dxil {
namespace {

// Whether the op table says all there is to say. Only these are common enough for the difference to matter.
constexpr bool is_plain_arithmetic(Op op) {
  const bool minds_infinity = op == Op::Acos || op == Op::Asin || op == Op::Log2 || ir::has_any(op, ir::kDerivative);
  return ir::has_any(op, ir::kArithmetic) && op != Op::Fma && op != Op::UnpackHalf && !minds_infinity;
}

// A tuple that lowered to nothing is all zeros.
Ref lower_extract(FunctionContext& f, const Inst& inst) {
  const Ref tuple = f.lookup(inst.operands[0]);
  const Inst& source = f.function[inst.operands[0]];
  if (tuple == Ref::None || (source.op == Op::Dimensions && !has_dimension(f, source, inst.imm))) [[unlikely]] {
    return f.module.scalar(inst.type, 0);
  }
  f.note_type(inst.type);
  return f.body.add(Record::Extract, Header::kHasResult, {tuple}, {inst.imm});
}

// The sum keeps it from being a literal, of which the validator refuses some as divisors, indices and the like.
Ref lower_patchable(FunctionContext& f, const Inst& inst) {
  const auto word = static_cast<uint32_t>(f.bits(inst.operands[0]));
  const Ref value = f.module.patchable(word, static_cast<uint32_t>(f.bits(inst.operands[1])));
  return f.body.add(Record::Binary, Header::kHasResult, {value, f.module.i32(0)}, {ir::info(Op::IAdd).code});
}

Ref lower_function_call(FunctionContext& f, const Inst& inst) {
  const Operands operands = f.operands(inst);
  const uint32_t flags = inst.type != Type::Void ? Header::kHasResult : 0;
  uint32_t* words = f.body.tape.extend(operands.size() + 3);
  *words++ = Header::make(Record::Call, flags, operands.size() + 1, 1).word;
  *words++ = static_cast<uint32_t>(f.in_shader.callees[inst.callee()].value);
  for (const Value argument : operands) *words++ = static_cast<uint32_t>(f.lookup(argument));
  *words = f.in_shader.callees[inst.callee()].type;
  return flags != 0 ? f.body.new_value() : Ref::None;
}

bool has_live(const ShaderDescription& description, Op op) {
  for (const ir::FunctionId id : description.shader.functions.ids()) {
    const ir::Marks& marks = description.liveness.functions[id];
    for (uint32_t index = 0; index < marks.size(); ++index) {
      if (marks[index] != 0 && description.shader.functions[id][index].op == op) return true;
    }
  }
  return false;
}

// NVIDIA's driver removes a round trip through a half, and so its rounding, unless the unpacking is precise. That is
// the one call of the two that DXC can mark.
Ref unpack_half(FunctionContext& f, const Inst& inst) {
  std::optional<bool>& packs = f.in_shader.packs_halves;
  if (!packs) packs = has_live(f.description, Op::PackHalf);
  const Intrinsic& callee = intrinsic(inst.op);
  return f.call(callee, inst.type, callee.opcode, std::array{f.lookup(inst.operands[0])}, *packs || f.is_precise(inst));
}

Ref lower_barrier(FunctionContext& f, const Inst& inst) {
  const uint64_t mode = f.bits(inst.operands[0]);
  require_linked(has_workgroups(f.shader.stage) ? mode > ir::kSyncGroup : mode == ir::kFenceStorage, inst,
                 "has flags that the stage lacks");
  return f.call(inst);
}

// Sends each instruction of one function to the part that lowers it.
class FunctionWalk {
 public:
  FunctionWalk(FunctionContext& context, Arrays& arrays, StageOps& stage_ops, CaseLog& cases)
      : context_(context), arrays_(arrays), stage_ops_(stage_ops), flow_(context, cases), rays_(context) {}

  void run() {
    FunctionContext& f = context_;
    arrays_.allocate(f);
    check_system_values(f);
    const Inst* code = f.function.code.data();
    const uint8_t* marks = f.marks;
    const bool records_origins = f.module.records_origins;
    for (uint32_t index = 0, size = f.function.size(); index < size; ++index) {
      if (marks[index] == 0) continue;
      f.inst = &code[index];
      if (records_origins) [[unlikely]] {
        f.body.origins.push_back({f.body.tape.size(), code[index].word});
      }
      f.define(index, lower_instruction(f, index, code[index]));
    }
    flow_.finish();
    f.description.flags.set(Flag::CompareGradientOrBias, f.last_sample_needs_flag);
  }

 private:
  Ref lower_instruction(FunctionContext& f, uint32_t index, const Inst& inst) {
    if (inst.op == Op::Extract) return lower_extract(f, inst);
    switch (ir::info(inst.op).form) {
      case ir::Form::Binary:
        if (inst.type == Type::Bool && inst.op == Op::Xor && flow_.folds_into_branches(index, inst)) return Ref::None;
        return lower_binary(f, inst);
      case ir::Form::Compare: return lower_compare(f, inst);
      case ir::Form::Cast: return lower_cast(f, inst);
      case ir::Form::Intrinsic:
        f.note_type(inst.type);
        return is_plain_arithmetic(inst.op) ? f.call(inst) : lower_intrinsic(f, inst);
      default: return lower_special(f, index, inst);
    }
  }

  Ref lower_special(FunctionContext& f, uint32_t index, const Inst& inst) {
    switch (inst.op) {
      case Op::Select: return lower_select(f, inst);
      case Op::FNeg: return lower_negation(f, inst);
      case Op::Phi:
      case Op::Param: return flow_.lower_phi(index, inst);
      case Op::Arg: return static_cast<Ref>(inst.imm);
      case Op::Call: return lower_function_call(f, inst);
      case Op::Patchable: return lower_patchable(f, inst);
      case Op::Opaque: return lower_opaque(f);
      case Op::LoadInput: return load_input(f, inst);
      case Op::LoadOutput: return load_output(f, inst);
      case Op::StoreOutput: return stage_ops_.store_output(f, inst);
      case Op::EvalOffset:
      case Op::EvalSample:
      case Op::EvalCentroid: return interpolate(f, inst);
      case Op::LoadArray:
      case Op::StoreArray:
        return f.shader.arrays[inst.array()].storage == ir::ArrayStorage::RayField ? rays_.access(inst)
                                                                                   : arrays_.access(f, inst);
      case Op::ArrayAtomic:
      case Op::ArrayCompareSwap: return arrays_.access(f, inst);
      case Op::Handle: return lower_handle(f, inst);
      case Op::LoadBuffer: return load_buffer(f, index, inst);
      case Op::StoreBuffer: return store_buffer(f, inst);
      case Op::LoadTexel: return load_texel(f, inst);
      case Op::StoreTexel: return store_texel(f, inst);
      case Op::DispatchMesh: return stage_ops_.dispatch_mesh(f, inst, arrays_.task_payload());
      default: flow_.lower_structure(index, inst); return Ref::None;
    }
  }

  Ref lower_intrinsic(FunctionContext& f, const Inst& inst) {
    if (inst.op == Op::LoadConstants) return load_constants(f, inst);
    note_features(f, inst);
    switch (inst.op) {
      case Op::Acos:
      case Op::Asin:
      case Op::Log2:
      case Op::DdxCoarse:
      case Op::DdyCoarse:
      case Op::DdxFine:
      case Op::DdyFine: return replace_infinity(f, inst);
      case Op::UnpackHalf: return unpack_half(f, inst);
      case Op::Dimensions: return lower_dimensions(f, inst);
      case Op::Atomic:
      case Op::CompareSwap: return lower_atomic(f, inst);
      case Op::Gather:
      case Op::GatherCmp: return lower_gather(f, inst);
      case Op::CalculateLod: return lower_lod_query(f, inst);
      case Op::Barrier: return lower_barrier(f, inst);
      case Op::IsResident: return lower_residency_test(f, inst);
      case Op::RayTrace: resource_of(f, inst, 1, kinds_of(kinds::AccelerationStructure)); return f.call(inst);
      case Op::RayQuery: return lower_ray_query(f, inst);
      case Op::TraceRay:
      case Op::CallShader:
      case Op::ReportHit: return rays_.lower(inst);
      case Op::IgnoreHit:
      case Op::AcceptHit: flow_.note_no_return(); return f.call(inst);
      case Op::Coverage:
      case Op::InnerCoverage:
      case Op::DomainLocation:
      case Op::ControlPointId:
      case Op::ViewId:
      case Op::EmitVertex:
      case Op::EndPrimitive:
      case Op::SetMeshCounts:
      case Op::EmitIndices: return stage_ops_.lower(f, inst);
      default:
        if (ir::has_any(inst.op, ir::kOnHitObject)) return rays_.lower(inst);
        return ir::has_any(inst.op, ir::kSamples) ? lower_sample(f, inst) : f.call(inst);
    }
  }

  FunctionContext& context_;
  Arrays& arrays_;
  StageOps& stage_ops_;
  ControlFlow flow_;
  RayMemory rays_;
};

void declare_functions(ShaderContext& context) {
  ShaderDescription& description = context.description;
  const ir::Shader& shader = description.shader;
  Module& module = context.module.module;
  if (shader.stage == ir::Stage::TessControl && !shader.patch_function) {
    ir::fail(ir::ErrorKind::Internal, 0, "the tessellation control shader has not been split");
  }
  const uint32_t first_number = context.module.function_count;
  context.module.function_count += ir::size32(shader.functions);
  module.bodies.reserve(context.module.function_count);
  Buffer<TypeId> types(module.arena);
  for (const ir::FunctionId id : shader.functions.ids()) {
    context.callees.push_back({Ref::None, 0});
    if (description.liveness.functions[id].empty()) continue;
    types.clear();
    types.push_back(module.types.of(shader.functions[id].result));
    for (const Type parameter : shader.functions[id].parameters) types.push_back(module.types.of(parameter));
    if (id == ir::kEntryPoint && ir::is_ray_tracing(shader.stage)) describe_ray_entry(module, description, types);
    const TypeId type = module.types.function(types);
    Ref& made = context.callees.back().value;
    context.callees.back().type = type;
    if (id == ir::kEntryPoint) {
      made = description.entry =
          module.add_function({{description.symbol}, type, Attributes::Entry, Linkage::Exported});
    } else if (id == shader.patch_function) {
      made = description.patch_function = module.add_function({{"patch"}, type, Attributes::Entry, Linkage::Exported});
    } else {
      made = module.add_function(
          {{"function", module.digits(first_number + id.index())}, type, Attributes::Callee, Linkage::Internal});
    }
  }
}

}  // namespace

void lower_shader(ModuleContext& module, ShaderDescription& description) {
  const ir::Shader& shader = description.shader;
  if (shader.modes.denorms != ir::DenormMode::Any) {
    module.module.denorm_mode = shader.modes.denorms == ir::DenormMode::Flush ? "ftz" : "preserve";
  }
  ShaderContext context(module, description);
  declare_functions(context);
  Arrays arrays(context);
  StageOps stage_ops;
  CaseLog cases(shader);
  for (const ir::FunctionId id : shader.functions.ids()) {
    if (description.liveness.functions[id].empty()) continue;
    FunctionContext function(context, id);
    FunctionWalk(function, arrays, stage_ops, cases).run();
  }
  stage_ops.check(description);
}

}  // namespace dovetail::dxil
