// Builds the two functions that hull_plan.cpp has planned.
//
// In general a function simulates all invocations, phase by phase, with the outputs in local arrays, and stores its
// share of them at the end. Usually one invocation's work is enough: then it is a plain copy, in which an output that
// is read back has a shadow, an array of one element that the builder mostly sees through.
#include "linker/reshape/hull.h"

#include "ir/base/error.h"
#include "ir/transform/resumable.h"
#include "linker/lower/operations.h"
#include "linker/reshape/hull_plan.h"

namespace dovetail::linker {
namespace {

// Gives an array to each output that the slice has an `op` for, other than a read of the final value.
PerPort<ArrayId> add_output_arrays(ir::Shader& shader, const HullPart& part, Op op, uint32_t vertices) {
  const ir::Function& source = shader.entry();
  PerPort<ArrayId> arrays(shader.outputs.size(), shader.arena());
  for (uint32_t index = 0; index < source.size(); ++index) {
    const Inst& inst = source[index];
    if (part.slice[index] == 0 || inst.op != op || part.seeds[index] == ir::Seed::Leaf || arrays[inst.port()]) continue;
    const ir::Port& port = shader.outputs[inst.port()];
    arrays[inst.port()] =
        ir::add_array(shader, ir::ArrayStorage::Local, port.type, port.rate == Rate::Vertex ? vertices : 1);
  }
  return arrays;
}

class Simulation final : ir::ResumableCopy {
 public:
  Simulation(ir::Builder& builder, const HullPart& part)
      : ResumableCopy(builder.shader().entry(), part.slice, builder, Op::Barrier,
                      builder.shader().modes.output_vertices),
        shader_(builder.shader()),
        part_(part),
        outputs_(add_output_arrays(shader_, part, Op::StoreOutput, shader_.modes.output_vertices)),
        widened_(shader_.arrays.size(), shader_.arena()) {}

  void emit() {
    ir::Builder& b = builder();
    run_all();
    const Value row = part_.rate == Rate::Vertex ? b.emit(Op::ControlPointId, Type::I32, {}) : b.i32(0);
    for (const PortId number : outputs_.ids()) {
      const ir::Port& port = shader_.outputs[number];
      if (!outputs_[number] || port.rate != part_.rate) continue;
      b.emit(Op::StoreOutput, port.type, {b.emit(Op::LoadArray, port.type, {row}, outputs_[number])}, number);
    }
    b.ret();
  }

 private:
  Value lower(const Inst& inst, std::span<Value> operands) override {
    ir::Builder& b = builder();
    const auto row = [&](Value vertex) { return vertex ? vertex : b.i32(0); };
    switch (inst.op) {
      case Op::ControlPointId: return lane();
      case Op::Barrier: emit_barrier(b, operands[0]); return {};
      case Op::StoreOutput:
        return b.emit(Op::StoreArray, inst.type, {row(operands[1]), operands[0]}, outputs_[inst.port()]);
      case Op::LoadOutput:
        if (part_.seeds[static_cast<size_t>(&inst - shader_.entry().code.data())] == ir::Seed::Leaf) break;
        if (!outputs_[inst.port()]) return b.zero(inst.type);
        return b.emit(Op::LoadArray, inst.type, {row(operands[0])}, outputs_[inst.port()]);
      case Op::LoadArray:
      case Op::StoreArray: return access_own_array(inst, operands);
      default: break;
    }
    return b.emit(inst.op, inst.type, operands, inst.imm, inst.flags);
  }

  // An array must outlast the other invocations' turns, so each gets a part of a longer one.
  Value access_own_array(const Inst& inst, std::span<Value> operands) {
    ir::Builder& b = builder();
    const ir::Array array = shader_.arrays[inst.array()];
    if (array.storage == ir::ArrayStorage::Constant || !has_cuts())
      return b.emit(inst.op, inst.type, operands, inst.imm);
    ArrayId& widened = widened_[inst.array()];
    if (!widened) {
      widened =
          ir::add_array(shader_, ir::ArrayStorage::Local, array.type, array.length * shader_.modes.output_vertices);
    }
    operands[0] = b.binary(Op::IAdd, b.binary(Op::IMul, lane(), b.i32(array.length)), operands[0]);
    return b.emit(inst.op, inst.type, operands, widened);
  }

  ir::Shader& shader_;
  const HullPart& part_;
  PerPort<ArrayId> outputs_;             // The array for each output.
  ir::Table<ArrayId, ArrayId> widened_;  // The array for each of the source's.
};

void copy_one_invocation(ir::Builder& b, const HullPart& part, const ir::CopyOptions& options) {
  ir::Shader& shader = b.shader();
  const PerPort<ArrayId> shadows = add_output_arrays(shader, part, Op::LoadOutput, 1);
  const Value zero = b.i32(0);
  ir::Copier copier(shader.entry(), part.slice, b, options);
  while (const Inst* inst = copier.next()) {
    if (inst->op == Op::ControlPointId && part.rate == Rate::Patch) {
      copier.bind(copier.index(), zero);
    } else if (inst->op == Op::Barrier) {
      emit_barrier(b, copier.operands()[0]);
    } else if (inst->op == Op::LoadOutput && part.seeds[copier.index()] != ir::Seed::Leaf) {
      copier.bind(copier.index(), b.emit(Op::LoadArray, inst->type, {zero}, shadows[inst->port()]));
    } else if (inst->op == Op::StoreOutput) {
      const Value value = copier.operands()[0];
      if (shadows[inst->port()]) b.emit(Op::StoreArray, inst->type, {zero, value}, shadows[inst->port()]);
      if (shader.outputs[inst->port()].rate == part.rate) b.emit(Op::StoreOutput, inst->type, {value}, inst->imm);
    } else {
      copier.copy();
    }
  }
}

void write_part(Builder& b, const HullPart& part, const Options& options) {
  if (part.simulated) {
    Simulation(b, part).emit();
  } else {
    copy_one_invocation(b, part, copy_options(options));
  }
}

// A simulation is written plainly, with every value in an array, and most of that can go.
void optimise_simulations(ir::Pass& pass, const HullPlan& plan, const Options& options) {
  const ir::Liveness liveness = ir::find_liveness(pass.shader());
  const auto recopy = [&](FunctionId function) {
    pass.recopy(function, liveness.functions[function], copy_options(options));
  };
  if (plan.control_point.simulated) recopy(kEntryPoint);
  if (plan.patch.simulated) recopy(pass.shader().patch_function);
}

}  // namespace

void split_hull(ir::Shader& shader, const Options& options) {
  if (shader.functions.size() != 1 || shader.modes.output_vertices == 0) {
    ir::fail(ir::ErrorKind::Internal, 0, "the hull split needs one function and the size of the output patch");
  }
  const HullPlan plan = plan_hull(shader);
  ir::run_pass(shader, "the hull split", options.watch, [&](ir::Pass& pass) {
    const ir::Algebra algebra = algebra_of(options);
    const FunctionId patch =
        pass.derive(kEntryPoint, algebra, [&](Builder& b, const ir::Function&) { write_part(b, plan.patch, options); });
    pass.rebuild(kEntryPoint, algebra,
                 [&](Builder& b, const ir::Function&) { write_part(b, plan.control_point, options); });
    shader.patch_function = patch;
  });
  if (!options.optimise || !(plan.control_point.simulated || plan.patch.simulated)) return;
  ir::run_pass(shader, "optimising the simulation", options.watch,
               [&](ir::Pass& pass) { optimise_simulations(pass, plan, options); });
}

}  // namespace dovetail::linker
