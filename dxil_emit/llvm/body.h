// The body of an LLVM function: instructions as a tape of words, and the basic blocks that divide it.
//
// Bitcode names operands by their distance from the instruction, which is not known until the module has all its
// constants and declarations. So lowering fills this tape with symbolic operands, and the writer only subtracts.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "dxil_emit/llvm/buffer.h"
#include "dxil_emit/llvm/types.h"
#include "ir/base/inlining.h"

namespace dovetail::dxil {

// An LLVM value: a function's arguments and results count up from 0, and the module's values down from -1.
enum class Ref : int32_t { None = INT32_MAX };

constexpr bool is_module_value(Ref ref) { return static_cast<int32_t>(ref) < 0; }
constexpr uint32_t module_index(Ref ref) { return ~static_cast<uint32_t>(ref); }

// A metadata node or string, counted from 1 as in the bitcode.
enum class Node : uint32_t { Null };

// LLVM's record codes, and what the tape holds for each: values, then literals.
enum class Record : uint8_t {
  Binary = 2,            // a, b; operation, fast-math flags if any
  Cast = 3,              // value; type, operation
  Alloca = 19,           // count; type, type of the count, alignment
  Load = 20,             // pointer; type, alignment, volatile
  Extract = 26,          // tuple; element
  Compare = 28,          // a, b; predicate
  Select = 29,           // a, b, condition
  Call = 34,             // callee, arguments; function type
  Atomic = 38,           // pointer, value; operation, volatile, ordering, scope
  ElementPointer = 43,   // pointer, indices; type pointed to
  Store = 44,            // pointer, value; alignment, volatile
  CompareExchange = 46,  // pointer, expected, value; volatile, ordering, scope, ordering on failure, weak
};

// The first word of an instruction on the tape.
struct Header {
  static constexpr uint32_t kHasResult = 1 << 6;
  static constexpr uint32_t kMarked = 1 << 7;  // A call is precise, and an element's index is non-uniform.

  static constexpr Header make(Record record, uint32_t flags, size_t values, size_t literals) {
    return {static_cast<uint32_t>(static_cast<uint32_t>(record) | flags | literals << 8 | values << 11)};
  }
  Record record() const { return static_cast<Record>(word & 0x3f); }
  uint32_t literals() const { return word >> 8 & 7; }
  uint32_t values() const { return word >> 11; }

  uint32_t word;
};

constexpr uint32_t kNoIndex = ~0U;

struct Edge {
  uint32_t from;
  uint32_t to;
  uint32_t slot;     // Which operand of the target's phis this edge brings.
  uint32_t next_in;  // The next edge with the same target.
  Ref label;         // The constant of a switch's case.
};

// A loop header's two slots.
constexpr uint32_t kEntrySlot = 0;
constexpr uint32_t kBackEdgeSlot = 1;

struct Phi {
  TypeId type;
  uint32_t first_operand;
};

// `Merged` ends a block that runs on into the next one, and `Removed` marks one that nothing reaches any more.
enum class Terminator : uint8_t { Jump, Branch, Switch, Return, Unreachable, Merged, Removed };

struct BasicBlock {
  uint32_t begin = 0;  // On the tape.
  uint32_t end = 0;
  uint32_t first_phi = 0;
  uint32_t phi_count = 0;
  uint32_t first_edge = 0;  // A branch's true edge, or a switch's default, comes first.
  uint32_t edge_count = 0;
  uint32_t first_in = kNoIndex;
  uint32_t in_count = 0;
  uint32_t loop = kNoIndex;  // The header of the innermost loop around it.
  uint32_t number = 0;
  Ref operand = Ref::None;  // The condition, selector or result.
  TypeId selector_type = 0;
  Node branch_hint = Node::Null;
  Node loop_hint = Node::Null;  // Of a header, for whichever block ends up with the back edge.
  Terminator terminator = Terminator::Return;
  ir::Type selector = ir::Type::Void;
  bool is_header = false;
  bool never_ends = false;  // It calls something that does not return.
};

// Where the instructions from one position on the tape come from. Debug information fills in the last three.
struct Origin {
  uint32_t position;
  uint32_t word;
  uint32_t line = 0;
  uint32_t column = 0;
  Node scope = Node::Null;
};

struct Body {
  Body(ir::Arena& arena, uint32_t expected_words, uint32_t parameters)
      : tape(arena, expected_words),
        blocks(arena, 1),
        edges(arena),
        phis(arena),
        phi_operands(arena),
        origins(arena),
        parameter_count(parameters),
        value_count(parameters) {}

  Ref new_value() { return static_cast<Ref>(value_count++); }

  DOVETAIL_ALWAYS_INLINE Ref add(Record record, uint32_t flags, std::initializer_list<Ref> values,
                                 std::initializer_list<uint32_t> literals) {
    uint32_t* words = tape.extend(1 + values.size() + literals.size());
    *words++ = Header::make(record, flags, values.size(), literals.size()).word;
    for (const Ref value : values) *words++ = static_cast<uint32_t>(value);
    for (const uint32_t literal : literals) *words++ = literal;
    return (flags & Header::kHasResult) != 0 ? new_value() : Ref::None;
  }

  Buffer<uint32_t> tape;
  Buffer<BasicBlock> blocks;  // Each comes after its dominators, so only phis refer forward.
  Buffer<Edge> edges;
  Buffer<Phi> phis;
  Buffer<Ref> phi_operands;
  Buffer<Origin> origins;  // If the module records them.
  uint32_t parameter_count;
  uint32_t value_count;
  uint32_t block_count = 1;  // Of those that `simplify_blocks` leaves.
};

// Removes the blocks and jumps that structured control flow does not need, then numbers the blocks and links each
// one's incoming edges.
void simplify_blocks(ir::Arena& arena, Body& body);

}  // namespace dovetail::dxil
