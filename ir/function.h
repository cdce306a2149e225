// A function is a flat array of instructions in which markers open and close regions. docs/ir.md has the rules.
//
//   %0 = block                     if (c) x = a; else x = b;
//     if %c
//       exit %0
//     end
//     exit %0
//   end
//   %x = phi %a, %b
//
// A value may be used wherever its definition dominates, even outside the region that holds it.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "ir/base/vec.h"
#include "ir/id.h"
#include "ir/op.h"
#include "ir/value.h"

namespace dovetail::ir {

enum InstFlags : uint8_t {
  kPrecise = 1 << 0,     // No inexact rewrite, by us or by the driver.
  kNonUniform = 1 << 1,  // On a handle: the index may differ between lanes.
  kVolatile = 1 << 2,    // On a load or store: it happens exactly as often as written. Implies the next.
  kCoherent = 1 << 3,    // On a load or store: other invocations may write or read the place meanwhile.
  kFlatten = 1 << 4,     // The source's hints, on a block or loop.
  kDontFlatten = 1 << 5,
  kUnroll = 1 << 6,
  kDontUnroll = 1 << 7,
};

struct Inst {
  static constexpr uint32_t kInlineOperands = 3;
  static constexpr uint8_t kPooled = 0xff;

  Op op = Op::Nop;
  Type type = Type::Void;  // The overload, which need not be the result's type.
  uint8_t flags = 0;
  uint8_t count = 0;  // Of `operands`; or kPooled, and they hold a start in the function's pool and a length.
  uint32_t imm = 0;   // The op table says what it names.
  std::array<Value, kInlineOperands> operands{};
  uint32_t word = 0;  // Where in the SPIR-V it came from, for errors.

  PortId port() const { return PortId(imm); }
  ResourceId resource() const { return ResourceId(imm); }
  ArrayId array() const { return ArrayId(imm); }
  RayVariableId ray_variable() const { return RayVariableId(imm); }
  FunctionId callee() const { return FunctionId(imm); }
};
static_assert(sizeof(Inst) == 24);

// An `imm` as a parameter, which takes a number or an id.
struct Imm {
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Imm(uint32_t number = 0) : bits(number) {}
  template <class Tag>
  constexpr Imm(Id<Tag> id) : bits(id.index()) {}
  // NOLINTEND(google-explicit-constructor)

  uint32_t bits;
};

struct Function {
  explicit Function(Arena& arena) : code(arena), pool(arena), parameters(arena) {}

  Vec<Inst> code;  // Ends in a terminator, or in the end of a region that nothing leaves.
  Vec<Value> pool;
  Vec<Type> parameters;
  Type result = Type::Void;

  uint32_t size() const { return size32(code); }
  const Inst& operator[](uint32_t index) const { return code[index]; }
  const Inst& operator[](Value value) const { return code[value.index()]; }
  Value value(uint32_t index) const { return Value::instruction(index, result_type(code[index].op, code[index].type)); }

  std::span<const Value> operands(const Inst& inst) const {
    if (inst.count != Inst::kPooled) return {inst.operands.data(), inst.count};
    return {pool.data() + inst.operands[0].raw(), inst.operands[1].raw()};
  }
};

}  // namespace dovetail::ir
