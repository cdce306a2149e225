#include "linker/reshape/mesh.h"

#include <algorithm>
#include <array>

#include "ir/transform/copier.h"
#include "ir/transform/plain_control_flow.h"
#include "ir/transform/resumable.h"
#include "linker/pipeline.h"
#include "linker/reshape/mesh_indices.h"

namespace dovetail::linker {
namespace {

bool writes_output(const Inst& inst) { return inst.op == Op::StoreOutput || inst.op == Op::EmitIndices; }

uint32_t count_of(const ir::Function& function, Op op) {
  return static_cast<uint32_t>(std::ranges::count(function.code, op, &Inst::op));
}

// A workgroup that sets no counts outputs nothing, so the usual way to cull a meshlet needs no call of its own.
void drop_empty_counts(Builder& b, const ir::Function& source, const ir::Marks& marks) {
  const Value zero = b.i32(0);
  uint32_t sites = count_of(source, Op::SetMeshCounts);
  ir::Copier copier(source, marks, b);
  while (const Inst* inst = copier.next()) {
    if (sites > 1 && inst->op == Op::SetMeshCounts && std::ranges::count(copier.operands(), zero) == 2) {
      --sites;
    } else {
      copier.copy();
    }
  }
}

// Instr.MultipleSetMeshOutputCounts and Instr.NonDominatingSetMeshOutputCounts.
bool has_one_dominating_site(const ir::Function& function) {
  if (count_of(function, Op::SetMeshCounts) != 1) return false;
  const auto site =
      static_cast<uint32_t>(std::ranges::find(function.code, Op::SetMeshCounts, &Inst::op) - function.code.begin());
  uint32_t bypassed_from = function.size();
  const auto may_land_at = [&](uint32_t end) {
    bypassed_from = end > site ? std::min(bypassed_from, end) : bypassed_from;
  };
  for (uint32_t index = 0; index < site; ++index) {
    const Inst& inst = function[index];
    if (writes_output(inst)) return false;
    if (inst.op == Op::If) may_land_at(inst.imm);
    if (inst.op != Op::Exit && inst.op != Op::Switch) continue;
    for (const Value operand : function.operands(inst)) {
      if (operand.type() == Type::Region) may_land_at(function[operand].imm);
    }
  }
  return std::none_of(function.code.begin() + bypassed_from, function.code.end(), writes_output);
}

// Runs the shader up to whichever site it reaches, makes the one call, and goes on from that site.
class CountMerger final : ir::ResumableCopy {
 public:
  CountMerger(ir::Builder& builder, const ir::Function& source, const ir::Marks& marks)
      : ResumableCopy(source, marks, builder, Op::SetMeshCounts, 1),
        counts_(ir::add_array(builder.shader(), ir::ArrayStorage::Local, Type::I32, 2)) {}

  void emit() {
    ir::Builder& b = builder();
    const Value zero = b.i32(0);
    store_counts(std::array{zero, zero});
    run_to_cut();
    const Value vertices = b.emit(Op::LoadArray, Type::I32, {zero}, counts_);
    b.emit(Op::SetMeshCounts, Type::Void, {vertices, b.emit(Op::LoadArray, Type::I32, {b.i32(1)}, counts_)});
    counts_are_set_ = true;
    if (has_cuts()) run_from_cut();
    b.ret();
  }

 private:
  // Vulkan allows no output to be written before the counts are set, and no second setting.
  Value lower(const Inst& inst, std::span<Value> operands) override {
    if (inst.op == Op::SetMeshCounts) {
      if (!counts_are_set_) store_counts(operands);
      return {};
    }
    if (writes_output(inst) && !counts_are_set_) return {};
    return builder().emit(inst.op, inst.type, operands, inst.imm, inst.flags);
  }

  void store_counts(std::span<const Value> counts) {
    for (uint32_t i = 0; i < 2; ++i) builder().emit(Op::StoreArray, Type::I32, {builder().i32(i), counts[i]}, counts_);
  }

  ArrayId counts_;
  bool counts_are_set_ = false;
};

// Instr.NotOnceDispatchMesh and Instr.NonDominatingDispatchMesh. A return without a dispatch launches nothing.
void merge_dispatches(Builder& b, const ir::Function& source, const ir::Marks& marks) {
  ir::Arena& arena = b.shader().arena();
  std::array incoming{ir::Vec<Value>(arena), ir::Vec<Value>(arena), ir::Vec<Value>(arena)};
  std::array<Value, 3> groups{};
  const Value body = b.open_block();
  ir::Copier copier(source, marks, b);
  while (const Inst* inst = copier.next()) {
    if (inst->op == Op::DispatchMesh) {
      std::ranges::copy(copier.operands(), groups.begin());
    } else if (inst->op == Op::Return) {
      for (size_t axis = 0; axis < groups.size(); ++axis)
        incoming[axis].push_back(groups[axis] ? groups[axis] : b.i32(0));
      groups = {};
      b.exit(body);
    } else {
      copier.copy();
    }
  }
  b.end();
  for (size_t axis = 0; axis < groups.size(); ++axis) groups[axis] = b.phi(incoming[axis]);
  b.emit(Op::DispatchMesh, Type::Void, groups);
  b.ret();
}

void merge_counts(Builder& b, const ir::Function& source, const ir::Marks& marks) {
  CountMerger(b, source, marks).emit();
}

}  // namespace

void legalise_mesh(Shader& shader, const Options& options) {
  lower_primitive_indices(shader, options);
  if (count_of(shader.entry(), Op::SetMeshCounts) > 1) {
    rewrite_entry(shader, "dropping empty counts", options, ir::Algebra::Off, drop_empty_counts);
  }
  // Now, since it adds paths that may go round the site.
  ir::Liveness liveness = ir::find_liveness(shader);
  ir::make_control_flow_plain(shader, liveness, options.watch);
  if (has_one_dominating_site(shader.entry())) return;
  rewrite_entry(shader, "merging counts", options, algebra_of(options), merge_counts);
}

void legalise_task(Shader& shader, const Options& options) {
  const ir::Function& entry = shader.entry();
  if (count_of(entry, Op::DispatchMesh) == 1 && count_of(entry, Op::Return) == 1) return;
  rewrite_entry(shader, "merging dispatches", options, algebra_of(options), merge_dispatches);
}

}  // namespace dovetail::linker
