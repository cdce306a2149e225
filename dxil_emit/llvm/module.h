// An LLVM module as far as DXIL needs one: types, globals, constants, metadata and function bodies. Everything is
// made on first use, because the validator rejects what is declared and not used.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "dxil_emit/llvm/body.h"
#include "dxil_emit/llvm/buffer.h"
#include "dxil_emit/llvm/types.h"
#include "ir/base/vec.h"
#include "ir/value.h"

namespace dovetail::dxil {

// A symbol in pieces, so that no string is built. It may hold any bytes.
using Symbol = std::array<std::string_view, 3>;

// The sets of function attributes that DXIL uses.
enum class Attributes : uint8_t { NoUnwind, ReadNone, ReadOnly, NoDuplicate, NoReturn, Entry, Callee };
constexpr uint32_t kAttributeSets = 7;

enum class ValueKind : uint8_t { Variable, Function, Undef, Integer, Float, Patchable, Cast, Data, Aggregate };

struct ModuleValue {
  uint64_t bits;  // Of an integer, sign-extended; of a float; the index of what is cast; or where the elements of Data
                  // or an Aggregate start.
  TypeId type;
  Node node;       // The metadata that wraps it.
  uint32_t count;  // Of elements.
  ValueKind kind;
};

struct Variable {
  Symbol name;
  TypeId type;
  AddressSpace space = AddressSpace::Private;
  uint32_t alignment = 4;
  Ref initializer = Ref::None;
  bool is_constant = false;
  Ref value = Ref::None;
};

enum class Linkage : uint8_t { Declared, Exported, Internal };

struct Function {
  Symbol name;
  TypeId type;
  Attributes attributes;
  Linkage linkage;
  Ref value = Ref::None;
};

// LLVM's record codes.
enum class NodeKind : uint8_t {
  String = 1,
  Value = 2,
  Tuple = 3,
  Distinct = 5,
  File = 16,
  SubroutineType = 19,
  CompileUnit,
  Subprogram,
  LexicalBlockFile = 23
};

struct NodeRecord {
  NodeKind kind;
  uint32_t first;  // In `node_operands` or `strings`, or the value.
  uint32_t count;
};

// A constant that the patcher may change. The writer says where it has put it, from the start of the bitcode.
struct PatchSite {
  uint32_t word;
  uint32_t* bit;
};

struct NamedNode {
  std::string_view name;
  uint32_t first;  // In `node_operands`.
  uint32_t count;
};

// What instructions may have attached. The ids are the module's own, and lie past those that LLVM fixes.
enum class Attachment : uint8_t { Precise = 16, BranchHint, LoopHint, NonUniform };

// LLVM writes an alignment as its logarithm plus one.
constexpr uint32_t encode_alignment(uint32_t bytes) { return bytes == 8 ? 4 : bytes == 4 ? 3 : 2; }

constexpr uint64_t sign_bit(ir::Type type) { return uint64_t{1} << (ir::bit_width(type) - 1); }

class Module {
 public:
  explicit Module(ir::Arena& memory);

  // Constants. Small ones are made once; a repeated large one costs a few bytes, and readers merge them.
  Ref i32(uint32_t value) {
    return value < kSmallConstants && small_i32_[value] != kNotMade ? small_i32_[value] : make_i32(value);
  }
  Ref i8(uint8_t value) { return small_i8_[value] != kNotMade ? small_i8_[value] : make_i8(value); }
  Ref boolean(bool value);
  Ref scalar(ir::Type type, uint64_t bits);
  // An i32 that is never taken for known, and has a place of its own.
  Ref patchable(uint32_t word, uint32_t value);
  Ref negative_zero(ir::Type type);
  Ref undef(ir::Type type) {
    Ref& known = undef_[static_cast<size_t>(type)];
    return known != kNotMade ? known : known = undef_of(types.of(type));
  }
  Ref undef_of(TypeId type) { return add_value(ValueKind::Undef, type); }
  Ref cast(Ref pointer, TypeId to) { return add_value(ValueKind::Cast, to, module_index(pointer)); }
  Ref aggregate(TypeId type, std::initializer_list<Ref> members);
  // Makes an array (Data or Aggregate) of the last `count` entries of `elements`.
  Ref finish_array(ValueKind kind, TypeId type, uint32_t count);
  std::optional<uint64_t> known_bits(Ref ref) const {
    if (!is_module_value(ref)) return std::nullopt;
    const ModuleValue& value = values[module_index(ref)];
    return value.kind == ValueKind::Integer || value.kind == ValueKind::Float ? std::optional(value.bits)
                                                                              : std::nullopt;
  }

  Ref add_variable(Variable variable);
  // Bodies must be added in the order of their functions.
  Ref add_function(Function function);
  std::string_view digits(uint32_t number) const;
  // In the arena.
  std::string_view join(std::initializer_list<std::string_view> pieces) const;
  std::string_view struct_name(TypeId type) const;

  // Metadata.
  Node string(std::string_view text);
  Node node(Ref value) {
    const Node known = values[module_index(value)].node;
    return known != Node::Null ? known : make_node(value);
  }
  Node number(uint32_t value) { return node(i32(value)); }
  Node tuple(std::span<const Node> operands);
  Node tuple(std::initializer_list<Node> operands) { return tuple(std::span(operands.begin(), operands.size())); }
  // A distinct tuple whose first operand is itself, as LLVM's hints are.
  Node self_tuple(std::initializer_list<Node> operands);
  // One of debug information, whose fields are numbers and nodes.
  Node record(NodeKind kind, std::initializer_list<uint32_t> fields);
  void name_nodes(std::string_view name, std::span<const Node> operands);
  void will_attach(Attachment attachment) { attachments |= 1U << static_cast<uint32_t>(attachment); }
  void will_mark(Attachment attachment);

  ir::Arena& arena;
  TypeTable types;
  Buffer<ModuleValue> values;
  Buffer<uint64_t> elements;  // Bits for Data, and Refs for an Aggregate.
  Buffer<Variable> variables;
  Buffer<Function> functions;
  ir::Vec<Body> bodies;
  Buffer<NodeRecord> nodes;
  Buffer<Node> node_operands;
  Buffer<std::string_view> strings;
  Buffer<NamedNode> named_nodes;
  Buffer<PatchSite> patch_sites;
  uint32_t attachments = 0;
  Node marked_node = Node::Null;  // What a precise or a non-uniform instruction has attached.
  std::string_view denorm_mode;   // These two go into the attributes of the functions that the module defines.
  bool helpers_in_wave_ops = false;
  bool native_16_bit = false;
  // For debug information. The module is then written three times, with more of it each time.
  bool records_origins = false;
  bool names_resources = false;
  bool writes_bodies = true;
  bool writes_locations = false;

 private:
  static constexpr uint32_t kSmallConstants = 290;  // Every opcode is below this.
  static constexpr Ref kNotMade{};

  Ref add_value(ValueKind kind, TypeId type, uint64_t bits = 0, uint32_t count = 0) {
    values.push_back({bits, type, Node::Null, count, kind});
    return static_cast<Ref>(~(values.size() - 1));
  }
  Node add_node(NodeKind kind, uint32_t first, uint32_t count) {
    nodes.push_back({kind, first, count});
    return static_cast<Node>(nodes.size());
  }
  Ref make_i32(uint32_t value);
  Ref make_i8(uint8_t value);
  Node make_node(Ref value);

  std::array<Ref, kSmallConstants> small_i32_{};
  std::array<Ref, 256> small_i8_{};
  std::array<Ref, 2> booleans_{};
  std::array<Ref, static_cast<size_t>(ir::Type::Handle)> undef_{};
  std::array<Ref, static_cast<size_t>(ir::Type::Handle)> negative_zeros_{};
};

}  // namespace dovetail::dxil
