// Sends each instruction of a block to its handler.
#include "translator/memory/memory.h"
#include "translator/rays/tracing.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;

void translate_extended(Context& c, const Instruction& inst) {
  const IdInfo& set = c.module().info(inst[op_ext_inst::kSet], inst.word());
  if (set.kind == IdKind::GlslSet) return translate_glsl(c, inst);
  if (set.kind == IdKind::IgnoredSet) return;
  if (set.kind != IdKind::UnknownSet)
    fail(Invalid, inst.word(), "%%%u is not an instruction set", inst[op_ext_inst::kSet]);
  fail(Unsupported, inst.word(), "the instruction set %.100s is not supported",
       c.module().at(set.index).string(op_import::kName).data());
}

void translate_emit(Context& c, const Instruction& inst) {
  const spv::Op op = inst.opcode();
  const uint32_t stream =
      op == OpEmitStreamVertex || op == OpEndStreamPrimitive ? c.constant(inst[op_emit::kStream]) : 0;
  if (stream >= 4) fail(Unsupported, inst.word(), "D3D12 has no stream %u: the last is 3", stream);
  const bool emits = op == OpEmitVertex || op == OpEmitStreamVertex;
  if (emits) store_outputs(c, stream);
  c.b().emit(emits ? Op::EmitVertex : Op::EndPrimitive, ir::Type::Void, {c.b().i32(stream)});
}

void translate_copy(Context& c, const Instruction& inst) {
  const Definition& source = c.value(inst[op_unary::kOperand]);
  const Type& type = c.type(inst.result_type());
  if (source.type == &type || inst.opcode() == OpCopyObject) return c.define(inst.result(), Definition(source));
  if (source.kind == Definition::Kind::Unloaded && types_match(c, type, *source.type)) {
    return c.define(inst.result(), type, source.pointer, Definition::Kind::Unloaded);
  }
  c.define(inst.result(), type, c.operand(inst[op_unary::kOperand], type.scalars).values);
}

bool translate_newer(Context& c, const Instruction& inst) {
  const spv::Op op = inst.opcode();
  if (op == newer::kOpCompositeConstructReplicate) {
    translate_composite(c, inst);
  } else if (op == newer::kOpQuadAll || op == newer::kOpQuadAny) {
    translate_subgroup(c, inst);
  } else {
    return op == newer::kOpExtInstWithForwardRefs || translate_hit_object(c, inst);
  }
  return true;
}

// The families whose opcodes form a range.
DOVETAIL_NEVER_INLINE void translate_other(Context& c, const Instruction& inst) {
  const spv::Op op = inst.opcode();
  const auto within = [&](spv::Op first, spv::Op last) { return op >= first && op <= last; };
  if (translate_arithmetic(c, inst) || translate_conversion(c, inst)) return;
  if (within(OpImageSampleImplicitLod, OpImageDrefGather) ||
      within(OpImageSparseSampleImplicitLod, OpImageSparseDrefGather)) {
    return translate_sample(c, inst);
  }
  if (within(OpAtomicLoad, OpAtomicXor)) return translate_atomic(c, inst);
  if (within(OpGroupNonUniformElect, OpGroupNonUniformQuadSwap) ||
      within(OpSubgroupBallotKHR, OpSubgroupFirstInvocationKHR) ||
      within(OpSubgroupAllKHR, OpSubgroupReadInvocationKHR)) {
    return translate_subgroup(c, inst);
  }
  if (within(OpSDot, OpSUDotAccSat)) return translate_integer_dot(c, inst);
  if (within(OpRayQueryInitializeKHR, OpRayQueryGetIntersectionTypeKHR) || op == OpConvertUToAccelerationStructureKHR ||
      within(OpRayQueryGetRayTMinKHR, OpRayQueryGetIntersectionWorldToObjectKHR)) {
    return translate_ray_query(c, inst);
  }
  if (!translate_newer(c, inst)) refuse(inst);
}

void dispatch(Context& c, const Instruction& inst) {
  // clang-format off
  switch (inst.opcode()) {
    // The walk itself deals with variables, phis and merges.
    case OpNop: case OpLine: case OpNoLine: case OpVariable: case OpPhi: case OpSelectionMerge: case OpLoopMerge:
    case OpAssumeTrueKHR:
      return;
    case OpLoad: return translate_load(c, inst);
    case OpStore: case OpCopyMemory: return translate_store(c, inst);
    case OpAccessChain: case OpInBoundsAccessChain: case OpPtrAccessChain: case OpInBoundsPtrAccessChain:
      return translate_access_chain(c, inst);
    case OpPtrEqual: case OpPtrNotEqual: case OpPtrDiff: return translate_pointer_comparison(c, inst);
    case OpArrayLength: return translate_array_length(c, inst);
    case OpUndef: return translate_null(c, inst);
    case OpCopyObject: case OpCopyLogical: case OpExpectKHR: return translate_copy(c, inst);
    case OpCompositeConstruct: case OpCompositeExtract: case OpCompositeInsert: case OpVectorShuffle:
    case OpVectorExtractDynamic: case OpVectorInsertDynamic: case OpSampledImage: case OpImage:
      return translate_composite(c, inst);
    case OpSelect: return translate_select(c, inst);
    case OpVectorTimesScalar: case OpMatrixTimesScalar: case OpVectorTimesMatrix: case OpMatrixTimesVector:
    case OpMatrixTimesMatrix: case OpOuterProduct: case OpDot: case OpTranspose:
      return translate_linear_algebra(c, inst);
    case OpBitFieldInsert: case OpBitFieldSExtract: case OpBitFieldUExtract: case OpBitReverse: case OpBitCount:
      return translate_bit_field(c, inst);
    case OpIAddCarry: case OpISubBorrow: case OpUMulExtended: case OpSMulExtended:
      return translate_extended_arithmetic(c, inst);
    case OpExtInst: return translate_extended(c, inst);
    case OpImageFetch: case OpImageRead: case OpImageSparseFetch: case OpImageSparseRead:
      return translate_texel_load(c, inst);
    case OpImageWrite: return translate_texel_store(c, inst);
    case OpImageQuerySize: case OpImageQuerySizeLod: case OpImageQueryLevels: case OpImageQuerySamples:
      return translate_size_query(c, inst);
    case OpImageQueryLod: return translate_lod_query(c, inst);
    case OpImageTexelPointer: return translate_texel_pointer(c, inst);
    case OpImageSparseTexelsResident: return c.result(inst, c.b().with(Op::INe, c.scalar(inst[op_unary::kOperand]), 0));
    case OpAtomicFAddEXT: case OpAtomicFMinEXT: case OpAtomicFMaxEXT: return translate_atomic(c, inst);
    case OpControlBarrier: case OpMemoryBarrier: return translate_barrier(c, inst);
    case OpEmitVertex: case OpEndPrimitive: case OpEmitStreamVertex: case OpEndStreamPrimitive:
      return translate_emit(c, inst);
    case OpTraceRayKHR: case OpTraceNV: case OpExecuteCallableKHR: case OpExecuteCallableNV:
    case OpReportIntersectionKHR:
      return translate_ray_call(c, inst);
    case OpIsHelperInvocationEXT: return c.result(inst, c.b().emit(Op::IsHelper, ir::Type::Bool, {}));
    case OpDemoteToHelperInvocation:
      c.b().emit(Op::Discard, ir::Type::Void, {c.b().boolean(true)});
      return;
    case OpSetMeshOutputsEXT:
      c.b().emit(Op::SetMeshCounts, ir::Type::Void, {c.scalar(inst[op_mesh_outputs::kVertices]), c.scalar(inst[op_mesh_outputs::kPrimitives])});
      return;
    default: return translate_other(c, inst);
  }
  // clang-format on
}

bool relaxes(const Context& c) { return c.options.relaxed_precision && c.options.native_16_bit; }

DOVETAIL_NEVER_INLINE void dispatch_with_decorations(Context& c, const Instruction& inst) {
  const Module& module = c.module();
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(inst.opcode(), &has_result, &has_type);
  if (!has_type || (module.info(inst.result(), inst.word()).decorations == 0 && !relaxes(c))) return dispatch(c, inst);
  const Id result = inst.result();
  const auto fast_math = module.decoration_value(result, spv::Decoration::FPFastMathMode);
  if (module.find_decoration(result, spv::Decoration::NoContraction) != nullptr ||
      (fast_math && !adopt_fast_math_mode(c, *fast_math))) {
    c.b().set_precise(true);
  }
  if (relaxes(c) && module.ids[result].is_relaxed) {
    translate_relaxed(c, inst, dispatch);
  } else {
    dispatch(c, inst);
  }
  note_non_uniform(c, *c.unit, result);
}

}  // namespace

void refuse(const Instruction& inst) {
  fail(Unsupported, inst.word(), "the instruction %s is not supported here", name_of(inst.opcode()).c_str());
}

void note_non_uniform(Context& c, const TranslationUnit& unit, Id id) {
  if (unit.module->has_decorated_results && unit.module->find_decoration(id, spv::Decoration::NonUniform) != nullptr) {
    c.mark_non_uniform(unit.definitions[id]);
  }
}

void translate_instruction(Context& c, const Instruction& inst) {
  c.b().set_precise(c.modes.all_precise);
  c.module().has_decorated_results || relaxes(c) ? dispatch_with_decorations(c, inst) : dispatch(c, inst);
}

}  // namespace dovetail::translator
