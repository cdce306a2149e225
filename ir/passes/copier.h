// Copies a function forward through a builder, and optimises on the way. The client drives it, and so can lower
// instructions in the same copy:
//
//   Copier copier(shader, source, marks, builder, options);
//   while (const Inst* inst = copier.next()) {
//     if (inst->op == Op::LoadInput) copier.bind(copier.index(), builder.f32(1));
//     else copier.copy();
//   }
//
// The copier itself handles every marker, jump, phi and param. It skips dead code, follows constant branches, and
// drops needless phis, params and loops. Cost: linear in the output.
#pragma once

#include <cstdint>
#include <span>

#include "ir/builder.h"
#include "ir/passes/liveness.h"

namespace dovetail::ir {

// The defaults change nothing but what is dead or constant.
struct CopyOptions {
  static constexpr uint32_t kFlattenAll = ~0U;
  static constexpr uint32_t kDefaultFlattenLimit = 8;

  bool flatten = false;
  uint32_t flatten_limit = kDefaultFlattenLimit;  // The most operations in an arm that becomes unconditional.
  bool unroll = false;
  bool hoist = false;

  static constexpr CopyOptions optimised(uint32_t flatten_limit = kDefaultFlattenLimit) {
    return {.flatten = true, .flatten_limit = flatten_limit, .unroll = true, .hoist = true};
  }
};

class Copier {
 public:
  // `source` and `marks` must outlive the copier, and the builder must write to another function. Constants, ports,
  // resources and arrays keep their numbers, so the builder's shader must be the source's or start as a copy of it.
  Copier(const Function& source, const Marks& marks, Builder& builder, const CopyOptions& options = {});

  // The next live instruction that is a return or has no part in the control flow; null when the copy is complete.
  // The builder's word and precision are set to the instruction's. The client then calls `copy`, or emits something
  // in its place and `bind`s the result, or does nothing to drop an instruction that has no result. It may open
  // regions if it closes them again. In place of a return it must emit a terminator.
  //
  // Unrolling yields an instruction more than once. Hoisting and flattening yield one that is safe to speculate
  // outside the branches and loops around it, so what replaces it must be safe there too.
  const Inst* next();
  uint32_t index() const { return index_; }
  // The operands of that instruction, mapped. The client may change them before `copy`.
  std::span<Value> operands() { return operands_; }

  // Emits the instruction with `operands()`, and binds and returns the result.
  Value copy() { return copy_as(source_[index_]); }
  // The same, with the op, type, flags and `imm` of `head`.
  Value copy_as(const Inst& head);

  void bind(uint32_t index, Value value) { map_[index] = value; }
  // What a value of the source has become. Constants and absent operands map to themselves.
  Value operator[](Value value) const { return value.is_instruction() ? map_[value.index()] : value; }

 private:
  const Function& source_;
  Vec<Value> map_;
  Vec<Value> operands_;
  uint32_t index_ = 0;
};

// Copies all that is live in `source`, with no lowering.
void copy_function(const Function& source, const Marks& marks, Builder& builder, const CopyOptions& options = {});

}  // namespace dovetail::ir
