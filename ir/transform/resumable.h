// Copies a function so that it can stop at chosen instructions, the cuts, and go on later. A hull shader uses this to
// take turns between invocations at barriers, and a mesh shader to meet at one `set_mesh_counts`.
//
// A region that holds a cut is taken apart. What remains is a row of stretches, each free of cuts, which are emitted
// one after another. Each lane, a simulated invocation, keeps in an array the position that it has got to, and runs a
// stretch only if it starts there. A jump out of a stretch sets the position, and values that cross from one stretch
// to another go through arrays too. A loop that was taken apart repeats its stretches while any lane asks for it. No
// branch needs to be uniform.
//
//   %x = ...                     for each lane: %x = ...; x[lane] = %x; position[lane] = %c ? 1 : 3
//   if %c                        for each lane at 1: A; position[lane] = 2
//     A; cut; B(%x); return  ->  for each lane at 2: B(x[lane]); position[lane] = done
//   end                          for each lane at 3: C
//   C
#pragma once

#include <cstdint>
#include <span>

#include "ir/analysis/liveness.h"
#include "ir/build/builder.h"

namespace dovetail::ir {

class ResumableCopy {
 public:
  // The cuts are the live instructions that are `cut`. Lanes take their turns from the last down to 0.
  ResumableCopy(const Function& source, const Marks& marks, Builder& builder, Op cut, uint32_t lanes);
  ResumableCopy(const ResumableCopy&) = delete;
  ResumableCopy& operator=(const ResumableCopy&) = delete;

  // No lane passes a cut before all others have come as far. The builder is left reachable; no return is emitted.
  void run_all();
  // The same in two halves, for one lane: up to the first cut that it meets, and from there on.
  void run_to_cut();
  void run_from_cut();

 protected:
  ~ResumableCopy() = default;

  // Emits what stands for an instruction that has no part in the control flow, cuts included.
  virtual Value lower(const Inst& inst, std::span<Value> operands) = 0;

  Builder& builder() const { return builder_; }
  Value lane() const { return lane_; }
  bool has_cuts() const { return stretches_.size() > 1; }

 private:
  struct Stretch {
    uint32_t begin;
    uint32_t end;  // The cut or marker that ends it, or the function's size.
  };
  struct OpenLoop {
    Value done;
    ArrayId again;
  };

  void find_stretches();
  template <class Visit>
  void for_each_import(const Stretch& stretch, Visit visit) const;
  template <class Visit>
  void for_each_carried(Value target, uint32_t exit_number, Visit visit) const;
  void reserve(Value value);
  ArrayId reserve_array(Type type);

  void run(uint32_t first, uint32_t last);
  void open_or_close_loop(uint32_t marker);
  void run_lanes(const Stretch& stretch);
  void run_stretch(const Stretch& stretch);
  void finish_stretch(uint32_t end);
  void copy(uint32_t index);
  void copy_switch(const Inst& inst);
  void jump(Value target, uint32_t exit_number);
  void go_to(Value position);

  void import_value(Value value);
  void export_value(uint32_t index);
  void save(ArrayId array, Value value);
  Value restore(ArrayId array, Type type);
  std::span<Value> map_operands(const Inst& inst);
  Value mapped(Value value) const { return value.is_instruction() ? map_[value.index()] : value; }
  bool is_apart(Value region) const { return apart_[region.index()] != 0; }

  const Function& source_;
  const Marks& marks_;
  Builder& builder_;
  Op cut_;
  uint32_t lanes_;
  Vec<Stretch> stretches_;
  Vec<uint8_t> apart_;   // For an opener, whether its region is taken apart.
  Vec<ArrayId> arrays_;  // For a value that crosses stretches. Those of a tuple's other elements follow it.
  Vec<Value> map_;
  Vec<Value> operands_;
  Vec<OpenLoop> loops_;
  ArrayId positions_;
  uint32_t first_cut_ = ~0U;  // These two are widened to the loops around them.
  uint32_t last_cut_ = 0;
  uint32_t stretch_begin_ = 0;
  Value lane_;
  Value stretch_block_;
  bool pausing_ = false;
  bool diverged_ = false;  // Whether any lane may be elsewhere than at the next stretch.
};

ArrayId add_array(Shader& shader, ArrayStorage storage, Type type, uint32_t length);

}  // namespace dovetail::ir
