// Shaders nearly always store a primitive's indices together, and then the stores are replaced where they stand.
// Otherwise all indices are gathered in workgroup memory, and the invocations share out the primitives at the end.
//
// If that memory has to be borrowed, it is free only then. So each invocation first logs its stores, with the number
// of barriers before them in the high bits, and the greatest entry for each index wins.
#include "linker/reshape/mesh_indices.h"

#include <algorithm>
#include <array>

#include "ir/effects.h"
#include "ir/transform/copier.h"
#include "linker/lower/scratch.h"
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
        count_slot_(std::max(shader_.modes.output_primitives, 1U) * corners_),
        scratch_(find_scratch(shader_, ir::find_liveness(shader_), count_slot_ + 1)),
        cell_(shader_.arrays[scratch_.array].type),
        target_(scratch_.is_borrowed ? shader_.arrays.add({.length = count_slot_ + 2}) : scratch_.array) {}

  void run(const ir::Function& source, const ir::Marks& marks) {
    if (scratch_.is_borrowed) start_log();
    set_count(b_.i32(0));
    if (!scratch_.is_borrowed) synchronise();
    const Value body = b_.open_block();
    ir::Copier copier(source, marks, b_);
    while (const Inst* inst = copier.next()) {
      const std::span<const Value> operands = copier.operands();
      if (inst->op == Op::Return) {
        b_.exit(body);
      } else if (stores_index(shader_, *inst)) {
        const uint32_t corner = shader_.outputs[inst->port()].component;
        if (corner < corners_) record(slot(operands[1], corner), operands[0]);
      } else {
        if (inst->op == Op::SetMeshCounts) set_count(operands[1]);
        if (scratch_.is_borrowed && inst->op == Op::Barrier && (b_.bits(operands[0]) & ir::kSyncGroup) != 0) {
          store(b_.i32(phase_slot()), b_.plus(phase(), kPhase));
        }
        copier.copy();
      }
    }
    b_.end();
    synchronise();
    if (scratch_.is_borrowed) merge_logs();
    emit_all();
    b_.ret();
  }

 private:
  static constexpr uint32_t kPhase = 512;  // Above any index or count.

  uint32_t phase_slot() const { return count_slot_ + 1; }
  Value phase() { return b_.emit(Op::LoadArray, Type::I32, {b_.i32(phase_slot())}, target_); }
  Value invocation() { return b_.emit(Op::LocalIndex, Type::I32, {}); }
  void synchronise() { b_.emit(Op::Barrier, Type::Void, {b_.i32(ir::kSyncGroup | ir::kFenceShared)}); }
  void store(Value slot, Value value) { b_.emit(Op::StoreArray, Type::I32, {slot, value}, target_); }
  void record(Value slot, Value value) {
    if (scratch_.is_borrowed) value = b_.with(Op::And, value, kPhase - 1);
    store(slot, scratch_.is_borrowed ? b_.bit_or(value, phase()) : value);
  }
  Value gathered(Value slot) {
    const Value cell = b_.resize(Type::I32, b_.emit(Op::LoadArray, cell_, {slot}, scratch_.array), false);
    return scratch_.is_borrowed ? b_.with(Op::And, cell, kPhase - 1) : cell;
  }

  // Calls `body(index)` for each index below `end`: all of them in each invocation, or else shared out.
  template <class Body>
  void for_each_below(Value end, bool shares_out, Body body) {
    const auto& size = shader_.modes.workgroup_size;
    const Value first = shares_out ? invocation() : b_.i32(0);
    const Value done = b_.open_block();
    b_.open_loop();
    const Value index = b_.param(first);
    b_.exit_if(b_.binary(Op::ULe, end, index), done);
    body(index);
    b_.repeat(std::array{b_.plus(index, shares_out ? size[0] * size[1] * size[2] : 1)});
    b_.end();
    b_.end();
  }

  void start_log() {
    for_each_below(b_.i32(phase_slot()), false, [&](Value slot) { store(slot, b_.i32(0)); });
    store(b_.i32(phase_slot()), b_.i32(kPhase));
  }

  void merge_logs() {
    const Value end = b_.i32(phase_slot());
    for_each_below(end, true, [&](Value slot) {
      b_.emit(Op::StoreArray, cell_, {slot, b_.zero(cell_)}, scratch_.array);
    });
    synchronise();
    for_each_below(end, false, [&](Value slot) {
      const Value entry = b_.resize(cell_, b_.emit(Op::LoadArray, Type::I32, {slot}, target_), false);
      const Value greatest = b_.i32(static_cast<uint32_t>(ir::AtomicOp::UMax));
      b_.when(b_.with(Op::INe, entry, 0), [&] {
        b_.emit(Op::ArrayAtomic, cell_, {slot, greatest, entry}, scratch_.array);
      });
    });
    synchronise();
  }

  // The counts are those of the first invocation.
  void set_count(Value count) {
    b_.when(b_.with(Op::IEq, invocation(), 0), [&] { record(b_.i32(count_slot_), count); });
  }

  Value slot(Value primitive, uint32_t corner) { return b_.plus(b_.times(primitive, corners_), corner); }

  void emit_all() {
    for_each_below(gathered(b_.i32(count_slot_)), true, [&](Value primitive) {
      std::array<Value, 4> operands{primitive};
      for (uint32_t corner = 0; corner < corners_; ++corner) operands[1 + corner] = gathered(slot(primitive, corner));
      b_.emit(Op::EmitIndices, Type::Void, operands);
    });
  }

  ir::Builder& b_;
  ir::Shader& shader_;
  uint32_t corners_;
  uint32_t count_slot_;  // After those of the indices.
  Scratch scratch_;
  Type cell_;
  ArrayId target_;  // Of the stores: the scratch, or the invocation's log.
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
