// One subgroup of the reference. Its invocations run each block together, and the earliest block in the module goes
// first. As blocks are in structured order, invocations then meet again at every merge block and continue target.
#pragma once

#include "tests/random/reference/module.h"
#include "tests/support/interpreter.h"

namespace dovetail::test::reference {

// What the subgroups of a workgroup share.
struct Workgroup {
  const Module& module;
  Device& device;
  std::vector<std::byte> memory;
  std::array<uint32_t, 3> counts{};  // Of a mesh's vertices and primitives, or of the groups that a task launches.
};

class Subgroup {
 public:
  enum class State : uint8_t { Running, AtBarrier, Done };

  Subgroup(Workgroup& group, uint32_t size);

  // Goes past a barrier that it has stopped at. It also stops after a while, as it may be waiting for another subgroup.
  void run();
  State state() const { return state_; }
  bool is_helper(uint32_t lane) const { return lanes_[lane].is_helper; }
  // All of a variable that is not a descriptor.
  std::span<std::byte> memory_of(uint32_t lane, const Variable& variable);

 private:
  static constexpr uint32_t kGone = ~uint32_t{0};
  using Lanes = std::vector<uint32_t>;

  struct Lane {
    std::vector<uint64_t> registers;
    std::vector<std::byte> memory;
    bool is_helper = false;
  };

  struct Call {
    Id result = 0;
    std::array<uint32_t, kWaveLanes> next{};  // For each lane, the position of the label that it waits at.
    std::array<Id, kWaveLanes> came_from{};
    Lanes active;  // Empty between blocks.
    Id block = 0;
    uint32_t at = 0;
  };

  uint64_t* value(uint32_t lane, Id id) { return &lanes_[lane].registers[module_.register_of(id)]; }
  void copy(uint32_t lane, Id to, Id from);

  // subgroup.cpp
  void call(Id function, const Lanes& lanes, std::span<const uint32_t> arguments, Id result);
  void enter_next_block();
  bool follow_control_flow(const Instruction& inst);
  uint64_t ask_neighbours(uint32_t lane, const Instruction& inst);
  uint64_t difference(Id operand, uint32_t component, uint32_t lane, uint32_t step);
  void sample(uint32_t lane, const Instruction& inst);

  // instructions.cpp
  void execute(uint32_t lane, const Instruction& inst);
  std::span<std::byte> bytes_at(uint32_t lane, uint64_t pointer, uint32_t size, bool writes);
  void load(uint32_t lane, uint64_t pointer, const Type& type, uint64_t* scalars);
  void store(uint32_t lane, uint64_t pointer, const Type& type, const uint64_t* scalars);
  uint64_t access_chain(uint32_t lane, const Instruction& inst);
  uint64_t atomic(uint32_t lane, const Instruction& inst);
  void multiply(uint32_t lane, const Instruction& inst);
  Descriptor descriptor_at(uint64_t pointer) const;

  Workgroup& group_;
  const Module& module_;
  std::vector<Lane> lanes_;
  std::vector<Call> calls_;
  State state_ = State::Running;
};

}  // namespace dovetail::test::reference
