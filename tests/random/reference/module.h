// A SPIR-V module, indexed for running. A value is a row of scalars in registers, each held as its bits.
#pragma once

#include <map>
#include <optional>
#include <spirv/unified1/spirv.hpp11>

#include "ir/shader.h"
#include "tests/support/spirv.h"

namespace dovetail::test::reference {

using enum spv::Op;
using Id = uint32_t;

// A pointer is one scalar: the sum of these multiples of a variable, a descriptor and a byte offset, which may be
// negative.
constexpr uint64_t kVariableUnit = uint64_t{1} << 48, kDescriptorUnit = uint64_t{1} << 40;
constexpr uint64_t kZeroOffset = kDescriptorUnit / 2;

struct Instruction {
  spv::Op op;
  Id type = 0, result = 0;
  std::span<const uint32_t> operands;
};

struct Type {
  struct Scalar {
    uint32_t offset, bytes;
  };
  struct Member {
    Id type;
    uint32_t offset, first_scalar;
  };

  spv::Op op = OpNop;
  uint32_t bits = 0;  // Of a number, or of the numbers of a vector or matrix.
  uint32_t bytes = 0;
  Id element = 0;  // Also what a pointer points to.
  uint32_t length = 0;
  uint64_t stride = 0;
  std::vector<Member> members;
  std::vector<Scalar> scalars;
};

struct Variable {
  Id id;
  spv::StorageClass storage;
  Id type;
  Id initializer;
  bool is_shared;   // By the workgroup.
  uint32_t offset;  // In the memory of the workgroup or the invocation.
};

class Module {
 public:
  explicit Module(const Spirv& words);

  const Type& type(Id id) const { return types_[entries_[id].index]; }
  const Type& type_of(Id value) const { return type(entries_[value].type); }
  uint32_t register_of(Id value) const { return entries_[value].first_register; }
  // Of a label or a function, in `code`.
  uint32_t position_of(Id id) const { return entries_[id].index; }
  std::optional<uint32_t> decoration(Id id, spv::Decoration kind, uint32_t member = kWhole) const;

  ir::Stage stage{};
  ir::Modes modes;
  Id entry = 0;
  std::vector<Instruction> code;
  std::vector<Variable> variables;
  std::vector<uint64_t> registers;  // As an invocation starts: constants, and pointers to variables.
  uint32_t own_bytes = 0, shared_bytes = 0;

 private:
  static constexpr uint32_t kWhole = ~uint32_t{0};

  struct Entry {
    Id type = 0;
    uint32_t first_register = 0;
    uint32_t index = 0;
  };

  void declare(const Instruction& inst);
  void declare_type(const Instruction& inst);
  void declare_variable(const Instruction& inst);

  std::vector<Entry> entries_;
  std::vector<Type> types_;
  std::map<std::tuple<Id, spv::Decoration, uint32_t>, uint32_t> decorations_;
};

// One scalar of the result of an instruction that works on each component alike.
struct Scalars {
  uint32_t result_bits, operand_bits;
  uint64_t a, b, c;
};
uint64_t compute(spv::Op op, const Scalars& scalars);
uint64_t compute_glsl(uint32_t op, const Scalars& scalars);

}  // namespace dovetail::test::reference
