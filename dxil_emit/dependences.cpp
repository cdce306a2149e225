// Data flow is followed exactly, and the rest coarsely: all memory is one place, what merges or is stored inside a
// top-level region depends on each branch in it so far, and all that is in a loop on all else that is.
#include "dxil_emit/dependences.h"

namespace dovetail::dxil {
namespace {

using ir::Inst;
using ir::Op;

class DependenceWalk {
 public:
  DependenceWalk(const ir::Shader& shader, const ir::Function& function, const ir::Marks& marks,
                 std::span<Sources> outputs)
      : shader_(shader),
        function_(function),
        marks_(marks),
        outputs_(outputs),
        values_(shader.arena().make_span<Sources>(function.size())) {}

  void run() {
    for (uint32_t index = 0; index < function_.size(); ++index) {
      if (marks_[index] == 0) continue;
      const Inst& inst = function_[index];
      if (ir::is_opener(inst.op) && index >= region_end_) {
        region_end_ = inst.imm;
        branches_ = 0;
      }
      if (inst.op == Op::Loop && index >= loop_end_) {
        loop_end_ = inst.imm;
        loop_ = 0;
      }
      loop_ |= visit(index, 0);
      if (inst.op != Op::End || index != loop_end_) continue;
      for (uint32_t inside = inst.imm; inside < index; ++inside) {
        if (marks_[inside] != 0) visit(inside, loop_);
      }
    }
  }

 private:
  Sources visit(uint32_t index, Sources sources) {
    const Inst& inst = function_[index];
    for (const ir::Value operand : function_.operands(inst)) {
      if (operand.is_instruction() && operand.type() != ir::Type::Region) sources |= values_[operand.index()];
    }
    const Sources path = taken_path_ | (index < region_end_ ? branches_ : 0);
    switch (inst.op) {
      case Op::ViewId: sources |= kViewSource; break;
      case Op::LoadInput: sources |= source_of(shader_.inputs[inst.imm]); break;
      case Op::LoadOutput: sources |= outputs_[inst.imm]; break;
      case Op::StoreOutput: outputs_[inst.imm] |= sources | path; break;
      case Op::If:
      case Op::Switch: branches_ |= sources; break;
      case Op::Phi: sources |= branches_; break;
      case Op::Return:
      case Op::EmitVertex:
      case Op::EndPrimitive: taken_path_ |= path; break;
      default:
        if (ir::has_any(inst.op, ir::kSideEffect | ir::kConvergent)) sources |= path;
        if (ir::has_any(inst.op, ir::kSideEffect)) memory_ |= sources;
        if (ir::has_any(inst.op, ir::kSideEffect | ir::kReadsMemory | ir::kUnique)) sources |= memory_;
    }
    return values_[index] |= sources;
  }

  Sources source_of(const ir::Port& input) const {
    if (shader_.stage == ir::Stage::TessEval && input.rate == ir::Rate::Patch) {
      return patch_source(shader_.patch_signature[input.element].row + input.row);
    }
    return input_source(shader_.input_signature[input.element].row + input.row);
  }

  const ir::Shader& shader_;
  const ir::Function& function_;
  const ir::Marks& marks_;
  std::span<Sources> outputs_;
  std::span<Sources> values_;
  uint32_t region_end_ = 0;  // Of the outermost region, as `loop_end_` is of the outermost loop.
  uint32_t loop_end_ = 0;
  Sources branches_ = 0;
  Sources loop_ = 0;
  Sources taken_path_ = 0;  // Of the branches that have decided a return or a vertex, and so all that follows.
  Sources memory_ = 0;
};

}  // namespace

std::span<Sources> find_dependences(const ir::Shader& shader, const ir::Liveness& liveness) {
  const std::span<Sources> outputs = shader.arena().make_span<Sources>(shader.outputs.size());
  const auto walk = [&](uint32_t index) {
    DependenceWalk(shader, shader.functions[index], liveness.functions[index], outputs).run();
  };
  walk(0);
  if (shader.patch_function != 0) walk(shader.patch_function);
  return outputs;
}

}  // namespace dovetail::dxil
