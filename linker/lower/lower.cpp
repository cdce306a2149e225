#include "linker/lower/lower.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "ir/text/text.h"
#include "linker/lower/coverage.h"
#include "linker/lower/lower_inputs.h"
#include "linker/lower/lower_outputs.h"
#include "linker/lower/lower_resources.h"
#include "linker/lower/operations.h"
#include "linker/lower/points.h"
#include "linker/ports.h"

namespace dovetail::linker {
namespace {

constexpr uint32_t kHeapShaderModel = 6;
constexpr uint32_t kHelperShaderModel = 6;

bool has_live(const Unit& unit, Op op) {
  for (const FunctionId f : unit.shader->functions.ids()) {
    const ir::Marks& marks = unit.liveness.functions[f];
    for (uint32_t i = 0; i < marks.size(); ++i) {
      if (unit.shader->functions[f][i].op == op && marks[i] != 0) return true;
    }
  }
  return false;
}

// Whether the shader is one run of code with nothing in it, besides inputs and outputs, that may need lowering.
bool has_plain_code(const Options& options, const Unit& unit) {
  const Shader& shader = *unit.shader;
  if (shader.functions.size() != 1 || options.bindings.bindless) return false;
  const ir::Function& entry = shader.entry();
  return std::ranges::all_of(entry.code, [&](const Inst& inst) {
    switch (inst.op) {
      case Op::Block:
      case Op::If:
      case Op::Loop:
      case Op::IsHelper:
      case Op::Barrier: return false;
      case Op::LoadTexel: return takes_offsets(shader, entry, entry.operands(inst));
      default: return !ir::has_any(inst.op, ir::kInterpolates);
    }
  });
}

// The translator's builder has already done all that can be done to straight code, so most small shaders need no copy.
bool needs_copy(const Pipeline& pipeline, const Unit& unit) {
  const bool is_vertex = unit.stage() == Stage::Vertex;
  if (!is_vertex && unit.stage() != Stage::Fragment) return true;
  return !has_plain_inputs(pipeline.state, unit) || (is_vertex && !has_plain_outputs(pipeline.state, unit)) ||
         !has_plain_code(pipeline.options, unit);
}

// Whether a straight vertex shader without built-in inputs is copied depends on the rest of the pipeline, and its
// arithmetic must not.
bool may_rewrite(const Unit& unit, const ir::Function& function) {
  if (unit.stage() != Stage::Vertex || std::ranges::any_of(function.code, ir::is_opener, &Inst::op)) return true;
  for (const PortId i : unit.shader->inputs.ids()) {
    if (unit.shader->inputs[i].built_in != BuiltIn::None && unit.reads(i)) return true;
  }
  return false;
}

class StageLowering {
 public:
  StageLowering(const Pipeline& pipeline, Unit& unit) : pipeline_(pipeline), unit_(unit), shader_(*unit.shader) {
    if (shader_.stage == Stage::Fragment) prepare_fragment();
  }

  void run(ir::Pass& pass, ir::Algebra algebra) {
    for (const FunctionId i : shader_.functions.ids()) {
      if (unit_.liveness.functions[i].empty()) continue;
      pass.rebuild(i, may_rewrite(unit_, shader_.functions[i]) ? algebra : ir::Algebra::Off,
                   [&](Builder& b, const ir::Function& source) { copy_function(b, source, i); });
    }
    unit_.liveness_is_stale = true;
  }

 private:
  void copy_function(Builder& b, const ir::Function& source, FunctionId function) {
    if (function == kEntryPoint) {
      inputs_.emplace(pipeline_, unit_, b);
      outputs_.emplace(pipeline_, unit_, b);
      if (helper_flag_) start_helper_flag(b);
    }
    ir::Copier copier(source, unit_.liveness.functions[function], b, copy_options(pipeline_.options));
    while (const Inst* inst = copier.next_besides_arithmetic()) {
      if (const Value value = replace(b, *inst, copier.operands())) {
        copier.bind(copier.index(), value);
      } else if (inst->op == Op::Barrier && shader_.stage != Stage::TessControl) {
        emit_barrier(b, copier.operands()[0]);
      } else if (function != kEntryPoint || !lower_output(*inst, copier.operands())) {
        copier.copy();
      }
    }
  }

  // Before shader model 6.6, a helper is a lane that covers no sample of its own or has discarded.
  void prepare_fragment() {
    if (pipeline_.options.max_shader_model < kHelperShaderModel && has_live(unit_, Op::IsHelper)) {
      const bool is_alone = shader_.functions.size() == 1;
      helper_flag_ =
          shader_.arrays.add({.storage = is_alone ? ir::ArrayStorage::Local : ir::ArrayStorage::Private, .length = 1});
    }
    if (unit_.reads_built_in(BuiltIn::FullyCovered) && (helper_flag_ || unit_.reads_built_in(BuiltIn::SampleMask))) {
      fail(ErrorKind::Unsupported, 0, "D3D12 cannot give FullyCovered together with %s",
           helper_flag_ ? "HelperInvocation or a float atomic below shader model 6.6" : "the input SampleMask");
    }
  }

  void start_helper_flag(Builder& b) const {
    const Value covered = own_coverage(b);
    b.emit(Op::StoreArray, Type::I32, {b.i32(0), covered}, helper_flag_);
  }

  // The value that stands for the instruction; or none, and it is copied with `operands` as they are left.
  Value replace(Builder& b, const Inst& inst, std::span<Value> operands) {
    switch (inst.op) {
      case Op::LoadInput:
      case Op::EvalOffset:
      case Op::EvalSample:
      case Op::EvalCentroid: return inputs_->load(inst, operands);
      case Op::Handle: lower_handle(b, inst, operands[0]); return {};
      case Op::LoadTexel: legalise_offsets(b, operands); return {};
      case Op::WaveSize: return shader_.modes.wave_size != 0 ? b.i32(shader_.modes.wave_size) : Value();
      case Op::DispatchMesh:
        for (uint32_t axis = 0; unit_.group_counts && axis < operands.size(); ++axis) {
          b.emit(Op::StoreArray, Type::I32, {b.i32(axis), operands[axis]}, unit_.group_counts);
        }
        return {};
      case Op::IsHelper:
      case Op::Discard: return helper_flag_ ? track_helper(b, inst, operands) : Value();
      default: return {};
    }
  }

  void lower_handle(Builder& b, const Inst& inst, Value& element) const {
    const ir::Resource& resource = shader_.resources[inst.resource()];
    if (!resource.in_heap || resource.origin != ir::ResourceOrigin::Descriptor) return;
    if (pipeline_.options.max_shader_model < kHeapShaderModel) {
      fail(ErrorKind::Unsupported, inst.word, "bindless descriptors need shader model 6.6, but only 6.%u is allowed",
           pipeline_.options.max_shader_model);
    }
    element = load_heap_index(b, inst.resource(), element);
  }

  Value track_helper(Builder& b, const Inst& inst, std::span<const Value> operands) const {
    const Value zero = b.i32(0);
    const Value covered = b.emit(Op::LoadArray, Type::I32, {zero}, helper_flag_);
    if (inst.op == Op::IsHelper) return b.binary(Op::IEq, covered, zero);
    b.emit(Op::StoreArray, Type::I32, {zero, b.select(operands[0], zero, covered)}, helper_flag_);
    return {};
  }

  // Whether the instruction has been dealt with.
  bool lower_output(const Inst& inst, std::span<const Value> operands) {
    switch (inst.op) {
      case Op::StoreOutput: outputs_->store(inst.port(), operands); return true;
      case Op::EmitVertex: outputs_->emit_vertex(operands[0]); return true;
      case Op::EndPrimitive: return unit_.expands_points;
      case Op::Return: outputs_->finish(); return false;
      default: return false;
    }
  }

  const Pipeline& pipeline_;
  Unit& unit_;
  Shader& shader_;
  std::optional<InputLowering> inputs_;
  std::optional<OutputLowering> outputs_;
  ArrayId helper_flag_;  // An array whose one element is 0 in a helper.
};

// Lowering stores a vertex's outputs last, in the order of their ports, and that alone is no change.
Vec<std::string_view> sorted_lines(const ir::String& text) {
  Vec<std::string_view> lines(text.get_allocator().arena());
  for (std::string_view rest = text; !rest.empty();
       rest.remove_prefix(std::min(lines.back().size() + 1, rest.size()))) {
    lines.push_back(rest.substr(0, rest.find('\n')));
  }
  std::ranges::sort(lines);
  return lines;
}

// The shortcut restates what lowering does, so this keeps the two in step.
void verify_shortcut(const Pipeline& pipeline, const Unit& unit) {
  Shader copy(*unit.shader, pipeline.arena);
  Unit twin = unit;
  twin.shader = &copy;
  ir::run_pass(copy, "lowering", {.verify = true},
               [&](ir::Pass& pass) { StageLowering(pipeline, twin).run(pass, ir::Algebra::Off); });
  twin.refresh_liveness();
  const ir::String lowered = ir::print_shader(copy, &twin.liveness);
  const ir::String skipped = ir::print_shader(*unit.shader, &unit.liveness);
  if (sorted_lines(lowered) != sorted_lines(skipped)) {
    fail(ErrorKind::Internal, 0, "lowering was skipped for a stage that it would have changed");
  }
}

void settle_points(const Pipeline& pipeline, const Unit& unit) {
  const PipelineState& state = pipeline.state;
  ir::Modes& modes = unit.shader->modes;
  if (unit.expands_points) {
    modes.output_primitive = ir::OutputPrimitive::TriangleStrip;
    modes.output_vertices *= 4;
  } else if (state.large_points != LargePoints::Clamp && !pipeline.result.rasterization_off &&
             draws_points(state, *unit.shader) && may_size_points(*unit.shader)) {
    fail(
        ErrorKind::Unsupported, 0,
        "points are drawn with a PointSize that may not be 1, the only size that D3D12 has; ask for large points to be "
        "expanded or clamped");
  }
}

}  // namespace

void lower(const Pipeline& pipeline, Unit& unit) {
  if (needs_copy(pipeline, unit)) {
    ir::run_pass(*unit.shader, "lowering", pipeline.options.watch,
                 [&](ir::Pass& pass) { StageLowering(pipeline, unit).run(pass, algebra_of(pipeline.options)); });
  } else if (pipeline.options.watch.verify) {
    verify_shortcut(pipeline, unit);
  }
  if (unit.feeds_rasterizer) settle_points(pipeline, unit);
  if (unit.stage() == Stage::Fragment) lower_coverage(pipeline, unit);
}

}  // namespace dovetail::linker
