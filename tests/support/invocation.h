// Inside the IR interpreter: one lane, which runs until it needs the others.
#pragma once

#include <span>
#include <vector>

#include "tests/support/schedule.h"

namespace dovetail::test {

// For each of a shader's arrays; empty until it is first used.
using Arrays = std::vector<std::vector<uint64_t>>;

class Invocation;

// What the lanes of one group, patch or quad share.
class Group {
 public:
  Group(const Program& code, Device& resources)
      : program(code), device(resources), arrays(code.shader->arrays.size()), steps(plan_steps(code)) {}
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  virtual ~Group() = default;

  // Any op that touches the interface or reads a system value.
  virtual Tuple touch_interface(Invocation& lane, const ir::Inst& inst) = 0;

  Program program;
  Device& device;
  Arrays arrays;
  std::vector<std::vector<Step>> steps;
};

class Invocation {
 public:
  Invocation(Group& group, uint32_t function, uint32_t lane);

  // Runs until the end, or until a step that waits.
  void run();
  bool is_done() const { return calls_.empty(); }
  // By the ranks of where the two have stopped, from the outermost call.
  std::strong_ordering compare_progress(const Invocation& other) const;
  const ir::Function& function() const { return *calls_.back().function; }
  const ir::Inst& instruction() const { return (*calls_.back().function)[calls_.back().at]; }
  // Goes past that instruction, which yields `result`.
  void resume(const Tuple& result);
  // The same for an instruction that the lane works out itself. A sample adds `implicit_level` to its own.
  void carry_out(double implicit_level = 0);

  uint32_t lane() const { return lane_; }
  bool is_helper() const { return is_helper_; }
  // Of the current instruction. An absent one is 0.
  uint64_t operand(size_t position) const { return value_of(operands()[position]); }
  std::span<const ir::Value> operands() const { return calls_.back().function->operands(instruction()); }

 private:
  struct Call {
    const ir::Function* function;
    const ir::Marks* marks;
    const Step* steps;
    std::vector<uint64_t> arguments;
    std::vector<Tuple> values;
    Arrays locals;
    uint32_t at = 0;
  };

  void enter(uint32_t function, std::vector<uint64_t> arguments);
  uint64_t value_of(ir::Value value) const;
  void follow_structure(const ir::Inst& inst);
  void take_switch();
  void land_after(uint32_t marker, ir::Op merge, uint32_t operand);
  Tuple compute(const ir::Inst& inst, double implicit_level);
  uint64_t access_array(const ir::Inst& inst, std::span<const uint64_t> values);

  Group& group_;
  const ir::Shader& shader_;
  std::vector<Call> calls_;
  Arrays privates_;
  std::vector<uint64_t> scratch_;  // The operands of one instruction, or the values of a row of phis.
  uint32_t lane_;
  uint32_t steps_ = 0;
  bool is_helper_ = false;
};

// Runs a function in `count` lanes, to its end. Returns the lanes.
std::vector<Invocation> run_lanes(Group& group, uint32_t function, uint32_t count);

}  // namespace dovetail::test
