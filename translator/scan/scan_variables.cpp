// Finds out how each variable is used, so that one forward walk can build SSA form without looking ahead: which
// variables need an array, which a loop must carry, and over which blocks a variable's value matters at all.
//
// Callees come first, so a call counts as whatever the callee does to its parameters.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "ir/limits.h"
#include "translator/scan/module.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;

class UseFinder {
 public:
  UseFinder(Module& module, FunctionInfo& function, const Vec<RankedBlock>& order)
      : m_(module),
        function_(function),
        order_(order),
        open_loops_(order.arena()),
        loop_stores_(order.arena()),
        choices_(order.arena()) {}

  void run() {
    function_.first_global_use = size32(m_.global_uses);
    for (rank_ = 1; rank_ < order_.size(); ++rank_) {
      const uint32_t loop = order_[rank_].loop;
      open_loops_.resize(order_[loop].loop_depth);
      if (loop != 0) open_loops_.back() = loop;
      const Block& block = m_.blocks[order_[rank_].block];
      for (uint32_t word = block.first_word; word <= block.terminator_word;) {
        const Instruction inst = m_.at(word);
        visit(inst);
        word = inst.next_word();
      }
    }
    // Only now, since a loop's phi names pointers that derive from their variables later.
    for (const uint32_t word : choices_) escape(m_.at(word).from(op_construct::kParts));
    function_.global_uses = size32(m_.global_uses) - function_.first_global_use;
    list_carried_variables();
  }

 private:
  struct LoopStore {
    uint32_t loop;
    Carried what;
    auto operator<=>(const LoopStore&) const = default;
  };

  VariableUse* root(Id id) {
    if (id >= m_.ids.size()) return nullptr;
    const IdInfo& info = m_.ids[id];
    if (info.kind != IdKind::Variable && info.kind != IdKind::PointerInto) return nullptr;
    VariableUse& use = m_.variables[info.index];
    if (use.function != kAbsent && &m_.functions[use.function] != &function_) {
      fail(Invalid, use.word, "the function %%%u uses %%%u, which belongs to another function", function_.id, use.id);
    }
    if (use.storage == spv::StorageClass::Workgroup) global_use(use);
    return &use;
  }

  GlobalUse& global_use(VariableUse& use) {
    if (use.last_global_use == kAbsent || use.last_global_use < function_.first_global_use) {
      use.last_global_use = size32(m_.global_uses);
      m_.global_uses.push_back({m_.ids[use.id].index});
    }
    return m_.global_uses[use.last_global_use];
  }

  // A variable is born at its first store only if that overwrites it whole and dominates every other use. It then
  // lives to its last use, or to the end of the outermost loop that holds that use and not the store.
  void extend_lifetime(VariableUse& use) const {
    if (use.born != 0 && rank_ >= order_[use.born].dominates_before) use.born = 0;
    const auto loop = std::ranges::upper_bound(open_loops_, use.born);
    use.last = loop == open_loops_.end() ? rank_ : std::max(rank_, order_[*loop].loop_end - 1);
  }

  VariableUse* reference(Id pointer) {
    VariableUse* use = root(pointer);
    if (use == nullptr) return nullptr;
    use->is_referenced = true;
    if (use->function != kAbsent) extend_lifetime(*use);
    if (use->initial_target != 0) escape({&use->initial_target, 1});
    if (use->storage == spv::StorageClass::Input || use->storage == spv::StorageClass::Output ||
        use->storage == spv::StorageClass::TaskPayloadWorkgroupEXT) {
      function_.needs_entry = true;
    }
    return use;
  }

  void note_loop_store(Carried what) {
    if (order_[rank_].loop != 0) loop_stores_.push_back({order_[rank_].loop, what});
  }

  // `object` is 0 unless an OpStore writes it.
  void store(Id pointer, Id object = 0) {
    VariableUse* use = root(pointer);
    if (use == nullptr) return;
    if (object != 0 && use->id == pointer && use->stores == 0) {
      if (!use->is_referenced && use->function != kAbsent && !use->is_parameter) use->born = rank_;
      if (object < m_.ids.size() && m_.ids[object].kind == IdKind::Constant) use->constant = object;
    }
    reference(pointer);
    use->stored_in = use->stores++ == 0 || use->stored_in == rank_ ? rank_ : kAbsent;
    note_loop_store({.index = m_.ids[pointer].index, .is_function = false});
    if (use->storage == spv::StorageClass::Private || use->storage == spv::StorageClass::Output ||
        is_ray_data(use->storage)) {
      function_.stores_globals = true;
      if (function_.callers > 0) global_use(*use).stores = true;
    }
  }

  void derive(const Instruction& inst) {
    VariableUse* use = root(inst[op_access_chain::kBase]);
    if (use == nullptr || m_.info(inst.result(), inst.word()).kind != IdKind::Other) return;
    const IdInfo& base = m_.ids[inst[op_access_chain::kBase]];
    IdInfo& derived = m_.ids[inst.result()];
    derived.kind = IdKind::PointerInto;
    derived.index = base.index;
    derived.member = base.member;
    for (const Id id : inst.from(op_access_chain::kIndices)) {
      const IdInfo& index = m_.info(id, inst.word());
      if (derived.member == kWholeVariable) derived.member = member_number(index);
      if (index.kind != IdKind::Constant) use->indexed_members |= uint64_t{1} << derived.member;
    }
  }

  uint8_t member_number(const IdInfo& index) const {
    if (index.kind != IdKind::Constant || m_.at(index.index).opcode() != OpConstant) return kLastMember;
    return static_cast<uint8_t>(std::min<uint32_t>(m_.at(index.index)[op_constant::kLow], kLastMember));
  }

  void escape(std::span<const Id> operands) {
    for (const Id id : operands) {
      VariableUse* use = root(id);
      if (use == nullptr) continue;
      use->escapes = true;
      if (use->function == kAbsent) global_use(*use).escapes = true;
    }
  }

  void call(const Instruction& inst) {
    const FunctionInfo& callee = m_.functions[m_.ids[inst[op_call::kFunction]].index];
    const bool is_import = callee.blocks == 0;
    const std::span<const Id> arguments = inst.from(op_call::kArguments);
    if (arguments.size() != callee.parameters) fail(Invalid, inst.word(), "a call has the wrong number of arguments");
    for (uint32_t i = 0; i < callee.parameters; ++i) {
      const VariableUse& parameter = m_.variables[callee.first_variable + i];
      VariableUse* use = reference(arguments[i]);
      if (use == nullptr) continue;
      use->is_passed = true;
      const uint8_t member = m_.ids[arguments[i]].member;
      if (parameter.indexed_members != 0) {
        use->indexed_members |= member == kWholeVariable ? parameter.indexed_members : uint64_t{1} << member;
      }
      use->has_wide_atomics |= parameter.has_wide_atomics;
      if (parameter.escapes || is_import) escape(arguments.subspan(i, 1));
      if (parameter.stores == 0 && !is_import) continue;
      store(arguments[i]);
      use->stored_in = kAbsent;
    }
    if (callee.stores_globals || is_import) {
      function_.stores_globals = true;
      note_loop_store({.index = m_.ids[inst[op_call::kFunction]].index, .is_function = true});
    }
    function_.needs_entry |= callee.needs_entry || is_import;
  }

  void atomic(Id pointer, Id value) {
    if (VariableUse* use = root(pointer)) use->has_wide_atomics |= value < m_.ids.size() && m_.ids[value].is_64_bit;
  }

  void extended_instruction(const Instruction& inst) {
    if (m_.info(inst[op_ext_inst::kSet], inst.word()).kind != IdKind::GlslSet) return;
    if (inst[op_ext_inst::kFunction] == GLSLstd450Modf || inst[op_ext_inst::kFunction] == GLSLstd450Frexp)
      store(inst[op_ext_inst::kSecond]);
    if (inst[op_ext_inst::kFunction] >= GLSLstd450InterpolateAtCentroid &&
        inst[op_ext_inst::kFunction] <= GLSLstd450InterpolateAtOffset)
      reference(inst[op_ext_inst::kFirst]);
  }

  // The old NV forms name their data by a location, which may be a specialization constant.
  void store_all_ray_data(const Instruction& inst) {
    constexpr uint32_t kMostByLocation = 256;
    if (m_.ray_data.size() > kMostByLocation) {
      fail(OverLimit, inst.word(), "%s has over the limit of %u variables to choose from",
           name_of(inst.opcode()).c_str(), kMostByLocation);
    }
    if (std::exchange(stored_all_at_, rank_) == rank_) return;
    for (const Id id : m_.ray_data) store(id);
  }

  void hit_object_instruction(const Instruction& inst) {
    for (const Id id : inst.from(op_hit_object::kObject)) {
      const bool is_variable = id < m_.ids.size() && m_.ids[id].kind == IdKind::Variable;
      if (is_variable && is_ray_data(m_.variables[m_.ids[id].index].storage)) store(id);
    }
  }

  void visit(const Instruction& inst) {
    switch (inst.opcode()) {
      case OpLoad: reference(inst[op_load::kPointer]); break;
      case OpStore:
        store(inst[op_store::kPointer], inst[op_store::kObject]);
        escape(std::array{inst[op_store::kObject]});
        break;
      case OpCopyMemory:
        reference(inst[op_store::kObject]);
        store(inst[op_store::kPointer]);
        break;
      case OpAccessChain:
      case OpInBoundsAccessChain:
      case OpPtrAccessChain:
      case OpInBoundsPtrAccessChain:
      case OpCopyObject: derive(inst); break;
      case OpSelect:
      case OpPhi:
      case OpCompositeConstruct:
        if (m_.capabilities.variable_pointers) choices_.push_back(inst.word());
        break;
      case OpCompositeInsert:
        if (m_.capabilities.variable_pointers) escape(std::array{inst[op_insert::kObject]});
        break;
      case OpReturnValue: escape(inst.from(op_return_value::kValue)); break;
      case OpFunctionCall: call(inst); break;
      case OpExtInst: extended_instruction(inst); break;
      case OpAtomicStore:
        atomic(inst[op_atomic_store::kPointer], inst[op_atomic_store::kValue]);
        break;
        // clang-format off
      case OpAtomicLoad: case OpAtomicExchange: case OpAtomicCompareExchange: case OpAtomicIIncrement:
      case OpAtomicIDecrement: case OpAtomicIAdd: case OpAtomicISub: case OpAtomicSMin: case OpAtomicUMin:
      case OpAtomicSMax: case OpAtomicUMax: case OpAtomicAnd: case OpAtomicOr: case OpAtomicXor: case OpAtomicFAddEXT:
      case OpAtomicFMinEXT: case OpAtomicFMaxEXT:
        // clang-format on
        atomic(inst[op_atomic::kPointer], inst.result());
        break;
      case OpImageRead:
        function_.needs_entry |= m_.capabilities.input_attachments;
        break;
        // clang-format off
      case OpKill: case OpTerminateInvocation: case OpEmitVertex: case OpEndPrimitive: case OpEmitStreamVertex:
      case OpEndStreamPrimitive: case OpSetMeshOutputsEXT: case OpEmitMeshTasksEXT: case OpIsHelperInvocationEXT:
      case OpDemoteToHelperInvocation: case OpBeginInvocationInterlockEXT: case OpEndInvocationInterlockEXT:
        // clang-format on
        function_.needs_entry = true;
        break;
      case OpTraceRayKHR: store(inst[op_trace::kPayload]); break;
      case OpExecuteCallableKHR: store(inst[op_callable::kData]); break;
      case OpTraceNV:
      case OpExecuteCallableNV: store_all_ray_data(inst); break;
      default:
        if (!m_.ray_data.empty() && may_be_on_hit_object(inst.opcode())) hit_object_instruction(inst);
    }
  }

  // A loop carries what it stores and was born before it, and then so may the loop around it. Inner loops have the
  // higher ranks, so a heap gives them first.
  void list_carried_variables() {
    std::ranges::make_heap(loop_stores_);
    for (LoopStore last{}; !loop_stores_.empty();) {
      std::ranges::pop_heap(loop_stores_);
      const LoopStore store = loop_stores_.back();
      loop_stores_.pop_back();
      if (std::exchange(last, store) == store) continue;
      if (!store.what.is_function && m_.variables[store.what.index].born >= store.loop) continue;
      if (m_.carried.size() >= ir::limits::kInstructions) {
        fail(OverLimit, function_.word, "loops carry more than the limit of %u variables", ir::limits::kInstructions);
      }
      Block& header = m_.blocks[order_[store.loop].block];
      if (header.carried++ == 0) header.first_carried = size32(m_.carried);
      m_.carried.push_back(store.what);
      if (order_[store.loop].outer_loop == 0) continue;
      loop_stores_.push_back({order_[store.loop].outer_loop, store.what});
      std::ranges::push_heap(loop_stores_);
    }
  }

  Module& m_;
  FunctionInfo& function_;
  const Vec<RankedBlock>& order_;
  Vec<uint32_t> open_loops_;  // Their ranks, from the outermost.
  Vec<LoopStore> loop_stores_;
  Vec<uint32_t> choices_;  // The words of the phis, selects and composites that may hold pointers.
  uint32_t rank_ = 0;
  uint32_t stored_all_at_ = 0;
};

FunctionInfo& callee_of(Module& module, const FunctionInfo& caller, uint32_t call) {
  return module.functions[module.callee_of(caller, call)];
}

void analyse_function(Module& module, FunctionInfo& function, Vec<RankedBlock>& order) {
  uint64_t size = uint64_t{function.instructions} + function.blocks + function.variables;
  function.height = 1;
  for (uint32_t i = 0; i < function.calls; ++i) {
    const FunctionInfo& callee = callee_of(module, function, i);
    size += callee.inlined_size;
    function.height = std::max(function.height, callee.height + 1);
  }
  function.inlined_size = static_cast<uint32_t>(std::min<uint64_t>(size, ir::limits::kTranslationSteps));
  if (function.blocks == 0) return;
  order_blocks(module, function, order);
  UseFinder(module, function, order).run();
}

}  // namespace

void analyse_functions(Module& module) {
  for (const FunctionInfo& function : module.functions) {
    for (uint32_t i = 0; i < function.calls; ++i) ++callee_of(module, function, i).callers;
  }
  for (const Symbol& symbol : module.symbols) {
    if (module.ids[symbol.id].kind == IdKind::Function) ++module.functions[module.ids[symbol.id].index].callers;
  }

  // A depth-first search of the call graph. A function's height is kAbsent while it is on the stack.
  struct Visit {
    FunctionInfo* function;
    uint32_t next_call;
  };
  Vec<Visit> stack(module.calls.arena());
  Vec<RankedBlock> order(module.calls.arena());
  const auto enter = [&](FunctionInfo& function) {
    if (function.height == kAbsent) fail(Invalid, function.word, "the function %%%u is recursive", function.id);
    if (function.height != 0) return;
    function.height = kAbsent;
    stack.push_back({&function, 0});
  };
  for (FunctionInfo& start : module.functions) {
    for (enter(start); !stack.empty();) {
      Visit& top = stack.back();
      if (top.next_call < top.function->calls) {
        enter(callee_of(module, *top.function, top.next_call++));
      } else {
        analyse_function(module, *top.function, order);
        stack.pop_back();
      }
    }
  }
}

}  // namespace dovetail::translator
