// Data flow is followed exactly, and the rest coarsely: an array is one place, as is all storage, and what merges or is
// stored inside a top-level region depends on each branch in it so far. A loop is walked again for what goes round it.
#include "ir/analysis/dependences.h"

#include <utility>

namespace dovetail::ir {
namespace {

constexpr uint32_t kMostRounds = 4;

class DependenceWalk {
 public:
  DependenceWalk(const Shader& shader, const Function& function, const Marks& marks, Dependences& found)
      : shader_(shader),
        function_(function),
        marks_(marks),
        found_(found),
        values_(shader.arena().make_span<Sources>(function.size())),
        arrays_(shader.arrays.size(), shader.arena()) {}

  void run() {
    for (uint32_t index = 0; index < function_.size(); ++index) {
      if (marks_[index] == 0) continue;
      const Inst& inst = function_[index];
      if (is_opener(inst.op) && index >= region_end_) {
        region_end_ = inst.imm;
        branches_ = 0;
      }
      if (inst.op == Op::Loop) {
        settle_loop(index, inst.imm);
        index = inst.imm;
      } else {
        visit(index, 0);
      }
    }
  }

 private:
  // If a few rounds do not settle it, all that is in the loop is taken to depend on all else that is.
  void settle_loop(uint32_t begin, uint32_t end) {
    Sources all = 0;
    has_grown_ = true;
    for (uint32_t round = 0; round <= kMostRounds && std::exchange(has_grown_, false); ++round) {
      const Sources assumed = round == kMostRounds ? all : 0;
      for (uint32_t index = begin; index < end; ++index) {
        if (marks_[index] != 0) all |= visit(index, assumed);
      }
    }
  }

  Sources add(Sources& to, Sources more) {
    has_grown_ = has_grown_ || (more & ~to) != 0;
    return to |= more;
  }

  Sources visit(uint32_t index, Sources sources) {
    const Inst& inst = function_[index];
    for (const Value operand : function_.operands(inst)) sources |= sources_of(operand);
    const Sources path = taken_path_ | (index < region_end_ ? branches_ : 0);
    switch (inst.op) {
      case Op::ViewId: sources |= kViewSource; break;
      case Op::LoadInput: sources |= source_of(shader_.inputs[inst.port()]); break;
      case Op::LoadOutput: sources |= found_.outputs[inst.port()]; break;
      case Op::StoreOutput:
        add(found_.outputs[inst.port()], sources | path);
        found_.topology |= sources_of(inst.operands[1]);
        break;
      case Op::SetMeshCounts:
      case Op::EmitIndices: found_.topology |= sources | path; break;
      case Op::If:
      case Op::Switch: add(branches_, sources); break;
      case Op::Phi: sources |= branches_; break;
      case Op::Param: sources |= path; break;
      case Op::Return:
      case Op::EmitVertex:
      case Op::EndPrimitive: add(taken_path_, path); break;
      default: sources = follow_memory(inst, sources | (has_any(inst.op, kSideEffect | kConvergent) ? path : 0));
    }
    return add(values_[index], sources);
  }

  Sources follow_memory(const Inst& inst, Sources sources) {
    const bool writes = has_any(inst.op, kSideEffect);
    if (info(inst.op).immediate == Immediate::Array) {
      if (writes) add(any_array_, add(arrays_[inst.array()], sources));
      return sources | arrays_[inst.array()] | calls_;
    }
    if (inst.op == Op::Call) sources = add(calls_, sources | any_array_ | storage_);
    if (writes) add(storage_, sources);
    return writes || has_any(inst.op, kReadsMemory | kUnique) ? sources | storage_ : sources;
  }

  Sources sources_of(Value value) const {
    return value.is_instruction() && value.type() != Type::Region ? values_[value.index()] : 0;
  }

  Sources source_of(const Port& input) const {
    if (shader_.stage == Stage::TessEval && input.rate == Rate::Patch) {
      return patch_source(shader_.patch_signature[input.element].row + input.row);
    }
    return input_source(shader_.input_signature[input.element].row + input.row);
  }

  const Shader& shader_;
  const Function& function_;
  const Marks& marks_;
  Dependences& found_;
  std::span<Sources> values_;
  Table<ArrayId, Sources> arrays_;
  uint32_t region_end_ = 0;  // Of the outermost region.
  Sources branches_ = 0;
  Sources taken_path_ = 0;  // Of the branches that have decided a return or a vertex, and so all that follows.
  Sources any_array_ = 0;
  Sources calls_ = 0;  // A callee may have put these in any array.
  Sources storage_ = 0;
  bool has_grown_ = false;
};

}  // namespace

Dependences find_dependences(const Shader& shader, const Liveness& liveness) {
  Dependences found{.outputs = Table<PortId, Sources>(shader.outputs.size(), shader.arena())};
  const auto walk = [&](FunctionId id) {
    DependenceWalk(shader, shader.functions[id], liveness.functions[id], found).run();
  };
  walk(kEntryPoint);
  if (shader.patch_function) walk(shader.patch_function);
  return found;
}

}  // namespace dovetail::ir
