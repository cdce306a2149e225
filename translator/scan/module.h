// A scanned module: its words, and the indexes and facts that let a translation walk them once. It does not depend on
// the entry point or on specialization, and never changes after the scan.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "translator/scan/spirv.h"
#include "translator/translate.h"

namespace dovetail::translator {

constexpr uint32_t kAbsent = ~0U;

enum class IdKind : uint8_t {
  Other,
  Constant,
  Variable,     // Or a parameter.
  PointerInto,  // An access chain or copy, whose `index` is that of its variable.
  Label,
  Function,
  GlslSet,
  IgnoredSet,  // Non-semantic instructions.
  UnknownSet,
};

constexpr uint8_t kLastMember = 63;
constexpr uint8_t kWholeVariable = 0xff;

struct IdInfo {
  uint32_t index = 0;        // Into the table of its kind; for an instruction set, the word of its import.
  uint32_t decorations = 0;  // The head of a list in Module::decorations; 0 ends it.
  uint32_t name = 0;         // The word of its OpName.
  IdKind kind = IdKind::Other;
  uint8_t member = kWholeVariable;  // Of a pointer into a struct. Members from kLastMember on count as one.
  bool is_64_bit = false;           // Of a scalar or its type. Known if an OpSwitch or an atomic may need it.
  bool is_relaxed = false;          // RelaxedPrecision, which is too common for the list.
};

// A member's name is kept as a decoration of this kind.
constexpr spv::Decoration kMemberName = spv::Decoration::Max;

struct Decoration {
  spv::Decoration kind;
  uint32_t member;  // Or kAbsent.
  uint32_t word;    // Of the instruction.
  uint32_t first_operand;
  uint32_t next;
};

// A block's rank is its place in structured order, where each construct is one range: header, body, continue, merge.
struct Block {
  Id label = 0;
  uint32_t first_word = 0;  // After the label.
  uint32_t merge_word = 0;  // Of its OpSelectionMerge or OpLoopMerge, or 0.
  uint32_t terminator_word = 0;
  uint32_t rank = kAbsent;  // Counted from 1.
  Id early_join = 0;        // Of a selection's header: the block where its arms meet before the merge, if they do.
  bool is_loop_header = false;
  // Of a loop header: its loop's part of Module::carried.
  uint32_t first_carried = 0;
  uint32_t carried = 0;
};

// How a variable or pointer parameter is used, through any pointer that derives from it, callees included.
struct VariableUse {
  Id id = 0;
  uint32_t word = 0;
  uint32_t function = kAbsent;  // Absent for a global.
  spv::StorageClass storage = spv::StorageClass::Function;
  // A function's variable holds a value that matters only after the block of rank `born` starts, and up to `last`.
  uint32_t born = 0;
  uint32_t last = 0;
  uint32_t stores = 0;                 // An initializer counts.
  Id constant = 0;                     // What the first store or the initializer writes, if it is one whole constant.
  uint32_t last_global_use = kAbsent;  // Of a global: its latest entry in Module::global_uses.
  Id initial_target = 0;               // The variable that its initializer names.
  uint32_t stored_in = 0;              // The rank of the one block that stores it; kAbsent if several or a callee do.
  uint64_t indexed_members = 0;        // A bit for each that is indexed by something that is not a constant.
  bool is_parameter = false;
  bool is_referenced = false;
  bool has_wide_atomics = false;
  bool is_passed = false;  // To a function.
  bool escapes = false;    // Into a variable pointer.
};

// What one function, without its callees, does to a global variable. Listed are the uses of workgroup variables, and
// these:
struct GlobalUse {
  uint32_t variable;
  bool stores = false;  // To a private variable, an output or ray data, in a function that is called.
  bool escapes = false;
};

struct FunctionInfo {
  Id id = 0;
  uint32_t word = 0;
  uint32_t first_block = 0;
  uint32_t blocks = 0;
  uint32_t first_variable = 0;  // The parameters, then the variables.
  uint32_t parameters = 0;
  uint32_t variables = 0;
  uint32_t first_call = 0;  // In Module::calls.
  uint32_t calls = 0;
  uint32_t first_global_use = 0;  // In Module::global_uses.
  uint32_t global_uses = 0;
  uint32_t callers = 0;
  uint32_t instructions = 0;
  uint32_t inlined_size = 0;  // Instructions once all calls are inlined; saturates.
  uint32_t height = 0;        // Greater than that of any callee.
  bool stores_globals = false;
  bool needs_entry = false;  // Does something that DXIL allows only in the entry point.
};

// What may change from one iteration of a loop to the next: a variable, or the globals that a function stores.
struct Carried {
  uint32_t index;
  bool is_function;

  auto operator<=>(const Carried&) const = default;
};

struct Symbol {
  std::string_view name;
  Id id;
  bool is_import;
  uint32_t word;
};

// The capabilities that change how we translate.
struct Capabilities {
  bool float16 = false;  // Arithmetic, and not only storage.
  bool int64 = false;
  bool int64_atomics = false;  // Atomics on doubles are made of them.
  bool variable_pointers = false;
  bool input_attachments = false;
  bool primitive_culling = false;
  bool opacity_micromaps = false;
};

struct Module {
  explicit Module(ir::Arena& arena)
      : entry_points(arena),
        entry_words(arena),
        mode_words(arena),
        declarations(arena),
        decorations(arena),
        functions(arena),
        blocks(arena),
        variables(arena),
        ray_data(arena),
        calls(arena),
        global_uses(arena),
        carried(arena),
        symbols(arena) {}

  uint32_t version() const { return words[1]; }
  Instruction at(uint32_t word) const { return {words.data(), word}; }
  const IdInfo& info(Id id, uint32_t word) const {
    if (id >= ids.size()) fail_out_of_bound(id, word);
    return ids[id];
  }
  [[noreturn]] void fail_out_of_bound(Id id, uint32_t word) const;
  uint32_t block_of(Id label, const FunctionInfo& function, uint32_t word) const;
  uint32_t function_of(Id id, uint32_t word) const;
  // The index of the function that a caller's call with this number names.
  uint32_t callee_of(const FunctionInfo& caller, uint32_t call) const;
  std::string_view name(Id id) const { return ids[id].name == 0 ? "" : at(ids[id].name).name(op_name::kName); }

  template <class Visit>
  void for_each_decoration(Id id, Visit&& visit) const {
    for (uint32_t i = ids[id].decorations; i != 0; i = decorations[i].next) visit(decorations[i]);
  }
  uint32_t operand(const Decoration& decoration) const { return at(decoration.word)[decoration.first_operand]; }
  const Decoration* find_decoration(Id id, spv::Decoration kind) const;
  DOVETAIL_ALWAYS_INLINE std::optional<uint32_t> decoration_value(Id id, spv::Decoration kind) const {
    const Decoration* decoration = ids[id].decorations != 0 ? find_decoration(id, kind) : nullptr;
    return decoration != nullptr ? std::optional(operand(*decoration)) : std::nullopt;
  }

  // The width in words of each literal of an OpSwitch.
  uint32_t literal_words(const Instruction& inst) const {
    return info(inst[op_switch::kSelector], inst.word()).is_64_bit ? 2 : 1;
  }

  std::span<const uint32_t> words;
  std::span<IdInfo> ids;
  Capabilities capabilities;
  bool has_volatile = false;
  bool has_decorated_results = false;  // Some instruction is NoContraction, NonUniform or has an FPFastMathMode.
  Vec<EntryPoint> entry_points;
  Vec<uint32_t> entry_words;
  Vec<uint32_t> mode_words;
  Vec<uint32_t> declarations;  // The words of types, constants and global variables, in order.
  Vec<Decoration> decorations;
  Vec<FunctionInfo> functions;
  Vec<Block> blocks;
  Vec<VariableUse> variables;
  Vec<Id> ray_data;     // The payloads, callable data and hit attributes among them.
  Vec<uint32_t> calls;  // The words of OpFunctionCalls.
  Vec<GlobalUse> global_uses;
  Vec<Carried> carried;
  Vec<Symbol> symbols;
};

// The steps of the scan.

// Checks the header, and gives the words in this machine's byte order.
std::span<const uint32_t> copy_words(ir::Arena& arena, std::span<const std::byte> bytes);

// Returns false for a capability that we refuse.
bool note_capability(Capabilities& capabilities, spv::Capability capability);

// A block of a function, by rank.
struct RankedBlock {
  uint32_t block = 0;
  uint32_t dominates_before = 0;  // It dominates every block from itself up to this rank.
  uint32_t loop = 0;              // The rank of the innermost loop header that holds it or that it is, or 0.
  uint32_t outer_loop = 0;        // Of a loop header.
  uint32_t loop_depth = 0;        // Of a loop header, from 1.
  uint32_t loop_end = 0;          // Of a loop header: the rank of its merge.
  uint32_t first_predecessor = kAbsent;
  uint32_t forward_edges = 0;  // That end here.
};
// Fills in the blocks' ranks. Entry 0 of `order` is unused.
void order_blocks(Module& module, const FunctionInfo& function, Vec<RankedBlock>& order);

// Fills in what Module says about variables, loops and calls. Rejects recursion.
void analyse_functions(Module& module);

}  // namespace dovetail::translator
