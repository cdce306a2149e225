// Shaders nearly always store a primitive's indices together, and then the stores are replaced where they stand.
// Otherwise all indices are gathered in workgroup memory, and the invocations share out the primitives at the end.
#include "linker/reshape/mesh_indices.h"

#include <algorithm>
#include <array>

#include "ir/effects.h"
#include "ir/transform/copier.h"
#include "ir/transform/resumable.h"
#include "linker/pipeline.h"

namespace dovetail::linker {
namespace {

uint32_t corner_count(const ir::Shader& shader) {
  return shader.modes.output_primitive == ir::OutputPrimitive::Lines ? 2 : 3;
}

bool stores_index(const ir::Shader& shader, const Inst& inst) {
  return inst.op == Op::StoreOutput && shader.outputs[inst.port()].built_in == ir::BuiltIn::PrimitiveIndex;
}

// Whether a store of an index must not wait until after the instruction. Other ports are other places.
bool stops_deferral(const ir::Shader& shader, const Inst& inst) {
  if (inst.op == Op::Nop || inst.op == Op::StoreOutput) return false;
  return ir::has_any(inst.op, ir::kStructure | ir::kTerminator) ||
         ir::must_keep_order(ir::info(Op::StoreOutput).effects, ir::effects_of(shader, shader.entry(), inst));
}

// Whether the stores come in groups that each complete one primitive, with no branch or barrier inside a group.
bool are_stored_together(const ir::Shader& shader) {
  const uint32_t complete = (1U << corner_count(shader)) - 1;
  uint32_t stored = 0;
  Value primitive;
  for (const Inst& inst : shader.entry().code) {
    if (stores_index(shader, inst)) {
      const uint32_t component = shader.outputs[inst.port()].component;
      if (component >= corner_count(shader)) return false;
      if ((stored >> component & 1) != 0 || (stored != 0 && inst.operands[1] != primitive)) return false;
      primitive = inst.operands[1];
      stored |= 1U << component;
      if (stored == complete) stored = 0;
    } else if (stored != 0 && stops_deferral(shader, inst)) {
      return false;
    }
  }
  return true;
}

void group_in_place(Builder& b, const ir::Function& source, const ir::Marks& marks) {
  const Shader& shader = b.shader();
  std::array<Value, 4> operands{};  // The primitive, and its corners.
  uint32_t stored = 0;
  ir::Copier copier(source, marks, b);
  while (const Inst* inst = copier.next()) {
    if (!stores_index(shader, *inst)) {
      copier.copy();
      continue;
    }
    operands[0] = copier.operands()[1];
    operands[1 + shader.outputs[inst->port()].component] = copier.operands()[0];
    if (++stored % corner_count(shader) == 0) b.emit(Op::EmitIndices, Type::Void, operands);
  }
}

class Gatherer {
 public:
  explicit Gatherer(ir::Builder& builder)
      : b_(builder),
        shader_(builder.shader()),
        corners_(corner_count(shader_)),
        indices_(ir::add_array(shader_, ir::ArrayStorage::Shared, Type::I32,
                               std::max(shader_.modes.output_primitives, 1U) * corners_)),
        count_(ir::add_array(shader_, ir::ArrayStorage::Shared, Type::I32, 1)) {}

  void run(const ir::Function& source, const ir::Marks& marks) {
    set_count(b_.i32(0));
    synchronise();
    const Value body = b_.open_block();
    ir::Copier copier(source, marks, b_);
    while (const Inst* inst = copier.next()) {
      const std::span<const Value> operands = copier.operands();
      if (inst->op == Op::Return) {
        b_.exit(body);
      } else if (stores_index(shader_, *inst)) {
        const uint32_t corner = shader_.outputs[inst->port()].component;
        if (corner < corners_) b_.emit(Op::StoreArray, Type::I32, {slot(operands[1], corner), operands[0]}, indices_);
      } else {
        if (inst->op == Op::SetMeshCounts) set_count(operands[1]);
        copier.copy();
      }
    }
    b_.end();
    synchronise();
    emit_all();
    b_.ret();
  }

 private:
  void synchronise() { b_.emit(Op::Barrier, Type::Void, {b_.i32(ir::kSyncGroup | ir::kFenceShared)}); }

  // The counts are those of the first invocation.
  void set_count(Value count) {
    const Value zero = b_.i32(0);
    const Value is_first = b_.binary(Op::IEq, b_.emit(Op::LocalIndex, Type::I32, {}), zero);
    b_.when(is_first, [&] { b_.emit(Op::StoreArray, Type::I32, {zero, count}, count_); });
  }

  Value slot(Value primitive, uint32_t corner) {
    const Value first = b_.binary(Op::IMul, primitive, b_.i32(corners_));
    return b_.binary(Op::IAdd, first, b_.i32(corner));
  }

  void emit_all() {
    const Value count = b_.emit(Op::LoadArray, Type::I32, {b_.i32(0)}, count_);
    const Value first = b_.emit(Op::LocalIndex, Type::I32, {});
    const Value done = b_.open_block();
    b_.open_loop();
    std::array<Value, 4> operands{b_.param(first)};
    b_.exit_if(b_.binary(Op::ULe, count, operands[0]), done);
    for (uint32_t corner = 0; corner < corners_; ++corner) {
      operands[1 + corner] = b_.emit(Op::LoadArray, Type::I32, {slot(operands[0], corner)}, indices_);
    }
    b_.emit(Op::EmitIndices, Type::Void, operands);
    const auto& size = shader_.modes.workgroup_size;
    b_.repeat(std::array{b_.binary(Op::IAdd, operands[0], b_.i32(size[0] * size[1] * size[2]))});
    b_.end();
    b_.end();
  }

  ir::Builder& b_;
  ir::Shader& shader_;
  uint32_t corners_;
  ArrayId indices_;
  ArrayId count_;
};

void gather(Builder& b, const ir::Function& source, const ir::Marks& marks) { Gatherer(b).run(source, marks); }

}  // namespace

void lower_primitive_indices(Shader& shader, const Options& options) {
  if (are_stored_together(shader)) {
    rewrite_entry(shader, "grouping indices", options, ir::Algebra::Off, group_in_place);
  } else {
    rewrite_entry(shader, "gathering indices", options, algebra_of(options), gather);
  }
}

}  // namespace dovetail::linker
