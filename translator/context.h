// The state of one translation, and checked access to the operands of an instruction.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "ir/base/inlining.h"
#include "ir/build/builder.h"
#include "ir/limits.h"
#include "ir/shader.h"
#include "ir/source_map.h"
#include "translator/memory/buffer_combiner.h"
#include "translator/memory/pointer.h"
#include "translator/scan/module.h"
#include "translator/values/types.h"
#include "translator/walk/slots.h"

namespace dovetail::translator {

struct MatrixProduct;
struct Patchable;

struct TexelPointer {
  const Value* image;
  std::span<const Value> coordinates;
};

// What an id stands for.
struct Definition {
  enum class Kind : uint8_t {
    None,
    Type,
    Scalars,
    Pointer,
    Unloaded,  // A struct or array in memory that does not change, of which only the parts that are used get loaded.
    Product,   // Of matrices: not multiplied out, in case only a vector is ever multiplied by it.
    Texel,
  };

  const Type* type = nullptr;
  Kind kind = Kind::None;
  union {
    const Value* scalars = nullptr;
    const Pointer* pointer;
    const MatrixProduct* product;
    const TexelPointer* texel;
  };
};

// A value's scalars. They never change, so a part of a composite is a part of its list.
struct Operand {
  const Type* type;
  const Value* values;

  uint32_t size() const { return type->scalars; }
  Value operator[](uint32_t index) const { return values[index]; }
  std::span<const Value> span() const { return {values, size()}; }
  bool operator==(const Operand&) const = default;
};

struct ConstantArray {
  Operand data;
  ArrayId array;
};

struct TranslationUnit;

// A function that some unit defines.
struct Callee {
  TranslationUnit* unit;
  const FunctionInfo* info;

  size_t index() const;
};

// The module being translated, or a library. Ids are a module's own, and a function is never in progress twice.
struct TranslationUnit {
  struct BlockState {
    uint32_t visited_in = 0;  // The last call that translated it.
    uint32_t construct = 0;   // One past the open construct that a branch to it leaves or repeats.
  };

  const Module* module;
  std::span<Definition> definitions;
  std::span<BlockState> blocks;
  std::span<Callee> imports;        // By function.
  std::span<uint32_t> searched_in;  // By function: the last search of the call graph that reached it.
  std::span<Patchable> patchables;  // By id. Empty if it has none.
};

inline size_t Callee::index() const { return static_cast<size_t>(info - unit->module->functions.data()); }

// A function that stays out of line. Its first result is returned, and each other goes through an array of its own.
struct KeptFunction {
  const FunctionInfo* info;
  ArrayId first_result_array;
  ir::Type result;

  ArrayId array_of_result(uint32_t index) const { return ArrayId(first_result_array.index() + index - 1); }
};

// What the entry point's execution modes say that only the translator needs to know.
struct LocalModes {
  std::array<uint32_t, 3> declared_workgroup_size{1, 1, 1};
  const Value* workgroup_size_constant = nullptr;  // Overrides the execution mode.
  bool linear_derivatives = false;
  bool all_precise = false;
  bool round_halves_to_even = false;
  bool captures = false;
};

class Context {
 public:
  Context(ir::Arena& scratch, ir::Shader& target, const Options& translation_options);

  Builder& b() { return *builder_; }
  void start_function(ir::Function& function, uint32_t expected_size);
  const Module& module() const { return *unit->module; }
  // The word as the IR has it, which also says whether it is in a library.
  uint32_t place(uint32_t in_unit) const { return ir::word_in(static_cast<uint32_t>(unit - units.data()), in_unit); }
  uint32_t word() const { return builder_->word(); }

  // One budget covers instructions visited and scalars handled, so no input can make the work grow without bound.
  // A step is worth at most about eight bytes of memory.
  void spend(uint32_t steps) {
    if (steps > steps_left_) fail_over_budget();
    steps_left_ -= steps;
  }

  DOVETAIL_ALWAYS_INLINE Definition& definition(Id id) {
    if (id >= unit->definitions.size()) module().fail_out_of_bound(id, word());
    return unit->definitions[id];
  }
  DOVETAIL_ALWAYS_INLINE const Type& type(Id id) {
    const Definition& found = definition(id);
    if (found.kind != Definition::Kind::Type) fail_not_a(id, "a type");
    return *found.type;
  }
  // The definition of anything but a type.
  DOVETAIL_ALWAYS_INLINE const Definition& value(Id id) {
    const Definition& found = definition(id);
    if (found.kind <= Definition::Kind::Type) fail_not_a(id, "a value that is defined here");
    return found;
  }
  Operand operand(const Definition& value) {
    return {value.type, value.kind == Definition::Kind::Scalars ? value.scalars : materialise(value)};
  }
  Operand operand(Id id) { return operand(value(id)); }
  Operand operand(Id id, uint32_t scalars) {
    const Operand found = operand(id);
    if (found.size() != scalars) fail_wrong_size(id, found.size(), scalars);
    return found;
  }
  Value scalar(Id id) { return operand(id, 1)[0]; }
  // Integers of any width, as i32. Indices are signed.
  Value index(Id id);
  std::span<const Value> indices(Id id);
  uint32_t constant(Id id);
  // For an operand whose value must be known now: what it is made of can no longer be patched. Returns the id.
  Id fixed(Id id);
  DOVETAIL_ALWAYS_INLINE const Pointer& pointer(Id id) {
    const Definition& found = definition(id);
    return found.kind == Definition::Kind::Pointer ? *found.pointer : pointer_from_scalars(id);
  }

  // SPIR-V leaves an uninitialised variable's value open, and DXIL forbids reading one.
  Value slot_value(uint32_t slot) { return slots[slot].value ? slots[slot].value : b().zero(slots[slot].type); }

  // Uninitialised.
  DOVETAIL_ALWAYS_INLINE std::span<Value> new_scalars(uint32_t count) {
    if (count > ir::limits::kAggregateScalars) fail_too_large();
    spend(count);
    return {static_cast<Value*>(arena.allocate(count * sizeof(Value))), count};
  }
  void define(Id id, const Definition& value) { claim(id) = value; }
  void overwrite(Definition& target, const Definition& value) { replaced(target) = value; }
  // Field by field: a copy of fields that were just written would stall on them.
  DOVETAIL_ALWAYS_INLINE void define(Id id, const Type& type, const Value* scalars) {
    Definition& target = claim(id);
    target.type = &type;
    target.kind = Definition::Kind::Scalars;
    target.scalars = scalars;
  }
  Definition describe(const Type& type, const Pointer& pointer, Definition::Kind kind);
  // A copy that lasts as long as the translation.
  DOVETAIL_ALWAYS_INLINE Pointer& keep(const Pointer& pointer) {
    spend(sizeof(Pointer) / sizeof(Value) / 2);
    return *arena.make<Pointer>(pointer);
  }
  // The pointer must be one that is kept.
  void define(Id id, const Type& type, const Pointer* pointer, Definition::Kind kind = Definition::Kind::Pointer) {
    Definition& target = claim(id);
    target.type = &type;
    target.kind = kind;
    target.pointer = pointer;
  }
  // Defines an instruction's result, and returns its scalars for the caller to fill in. Read the operands first.
  std::span<Value> result(const Instruction& inst) {
    const Type& result_type = type(inst.result_type());
    const std::span<Value> scalars = new_scalars(result_type.scalars);
    define(inst.result(), result_type, scalars.data());
    return scalars;
  }
  void result(const Instruction& inst, std::span<const Value> scalars);
  void result(const Instruction& inst, Value scalar) { result(inst, {&scalar, 1}); }

  // Whether a descriptor index may differ between lanes. The decoration may be on any step from index to access.
  void mark_non_uniform(Value index);
  void mark_non_uniform(const Definition& value);
  bool is_non_uniform(Value index);

  [[noreturn]] void fail_too_large() const;

  ir::Arena& arena;
  ir::Shader& shader;
  const Options& options;
  LocalModes modes;
  std::span<TranslationUnit> units;
  TranslationUnit* unit = nullptr;
  Callee entry{};
  Vec<Variable*> globals;
  Vec<Variable*> escaped;  // Those that variable pointers may name. Listed on first use.
  Vec<Variable*> outputs;  // Those that live in slots.
  Vec<ConstantArray> constant_arrays;
  Vec<KeptFunction> kept_functions;
  std::span<ir::FunctionId> kept_ids;  // By function of the module. Empty if all are inlined.
  Slots slots;
  BufferCombiner buffers;
  Variable addressed_memory;
  ArrayId last_cleared_array;
  uint32_t serial = 0;  // Tells one inlined call or search from all others.
  // Set after the globals are declared. What is defined from then on belongs to one function, and goes with it.
  bool has_many_functions = false;
  bool in_critical_section = false;
  bool has_private_handles = false;  // They live in slots, which a function out of line cannot see.

 private:
  DOVETAIL_ALWAYS_INLINE Definition& replaced(Definition& target) {
    if (has_many_functions) overwritten_.emplace_back(&target, target);
    return target;
  }
  DOVETAIL_ALWAYS_INLINE Definition& claim(Id id) {
    Definition& target = definition(id);
    if (target.kind == Definition::Kind::Type) fail_not_a(id, "free to be defined");
    return replaced(target);
  }
  const Value* materialise(const Definition& value);
  const Pointer& pointer_from_scalars(Id id);
  [[noreturn]] void fail_over_budget() const;
  [[noreturn]] void fail_not_a(Id id, const char* what) const;
  [[noreturn]] void fail_wrong_size(Id id, uint32_t size, uint32_t expected) const;

  std::optional<Builder> builder_;
  Vec<bool> non_uniform_;  // By instruction.
  Vec<std::pair<Definition*, Definition>> overwritten_;
  uint32_t steps_left_ = ir::limits::kTranslationSteps;
};

}  // namespace dovetail::translator
