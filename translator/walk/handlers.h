// The translation of each kind of SPIR-V instruction, by the file that holds it.
#pragma once

#include "translator/context.h"

namespace dovetail::translator {

// Adds the stage, and the library if it is in one, to an error that `work` throws.
template <class Work>
void blame_current_unit(Context& c, Work&& work) {
  try {
    work();
  } catch (ir::Error& error) {
    error.stage = c.shader.stage;
    if (c.unit != c.units.data()) error.library = static_cast<uint32_t>(c.unit - c.units.data()) - 1;
    ir::separate_library(error);
    throw;
  }
}

// translate.cpp: the steps before any code.
void add_units(Context& c, const Module& module);
Vec<Id> interface_of(Context& c, const Instruction& entry);  // Sorted.
void declare_everything(Context& c, const Instruction& entry);

// instructions.cpp: anything that may stand in a block, but for calls, interlocks and terminators.
void translate_instruction(Context& c, const Instruction& inst);
// Takes up the decoration NonUniform of an id that has just been defined.
void note_non_uniform(Context& c, const TranslationUnit& unit, Id id);
[[noreturn]] void refuse(const Instruction& inst);

// types.cpp
void declare_type(Context& c, const Instruction& inst);
// Compares structure, so that the types may be of different modules.
bool types_match(Context& c, const Type& a, const Type& b);

// relaxed.cpp: runs `translate` on 16-bit operands, if the instruction is one that gains by that.
void translate_relaxed(Context& c, const Instruction& inst, void (*translate)(Context&, const Instruction&));

// constants.cpp
bool is_constant_declaration(spv::Op op);
void declare_constant(Context& c, const Instruction& inst);
void compose_constant(Context& c, const Instruction& inst);  // A composite or an operation.
std::span<const Value> zeros(Context& c, const Type& type);
void translate_null(Context& c, const Instruction& inst);

// modes.cpp: the first before any declaration, the second once constants are known.
void read_modes(Context& c, Id entry);
void read_specialised_modes(Context& c, Id entry);
// Takes note of an FPFastMathMode. Returns false if what it applies to must be precise.
bool adopt_fast_math_mode(Context& c, uint32_t mode);

// variables.cpp
// Declares the current unit's types, constants and variables. `interface` is the entry point's, sorted.
void declare_globals(Context& c, std::span<const Id> interface);
void initialise_globals(Context& c);
const Pointer& declare_local(Context& c, const VariableUse& use, const Type& pointer_type);

// workgroup.cpp: once all units are declared and linked.
void place_workgroup_variables(Context& c);

// interface.cpp
// An output that needs slots is left with the home Slots and no `first_slot`.
void declare_interface_variable(Context& c, Variable& variable);

// ports.cpp: stores the outputs of one stream from their slots.
void store_outputs(Context& c, uint32_t stream);
// Once the whole shader is known: takes back the stores of outputs that have a value only because a loop carried them.
void drop_unwritten_outputs(Context& c);

// built_ins.cpp
bool is_computed(const Context& c, spv::BuiltIn built_in);
// False for a built-in of another stage, which a library may well declare.
bool is_for_this_stage(const Context& c, const Variable& variable);
Value compute_built_in(Context& c, spv::BuiltIn built_in, uint32_t component);
// The port of a built-in's first scalar, and how many scalars it may have.
struct BuiltInPorts {
  ir::Port port;
  uint32_t most_scalars;
};
BuiltInPorts built_in_ports(Context& c, spv::BuiltIn built_in, bool is_output);
// Reads a built-in that the module need not have declared.
Value load_built_in(Context& c, ir::BuiltIn built_in, ir::Type type, uint32_t component = 0);

// libraries.cpp
void link_libraries(Context& c);
Callee resolve_function(Context& c, Id function);

// kept_functions.cpp
void plan_kept_functions(Context& c);
bool should_keep(Context& c, const Instruction& call, const Callee& callee);
void call_kept_function(Context& c, const Instruction& call, const Callee& callee);
void translate_kept_functions(Context& c);

// control_flow.cpp: translates a body whose parameters are defined, and returns its result. That of an any-hit shader
// is whether it ignores the hit, and whether it ends the search.
std::span<const Value> translate_body(Context& c, const FunctionInfo& function);

// composites.cpp
Definition extract_part(Context& c, const Definition& whole, std::span<const uint32_t> indices);
void translate_composite(Context& c, const Instruction& inst);
void translate_select(Context& c, const Instruction& inst);

// arithmetic.cpp: these two return false for an opcode that is not theirs.
bool translate_arithmetic(Context& c, const Instruction& inst);
// conversions.cpp
bool translate_conversion(Context& c, const Instruction& inst);

// integer_ops.cpp
void translate_bit_field(Context& c, const Instruction& inst);
void translate_bit_search(Context& c, const Instruction& inst, Op op);
void translate_extended_arithmetic(Context& c, const Instruction& inst);
void translate_integer_dot(Context& c, const Instruction& inst);

// matrices.cpp
void translate_linear_algebra(Context& c, const Instruction& inst);
const Value* multiply_out(Context& c, const MatrixProduct& product);
Value determinant(Context& c, Operand matrix);
void invert_matrix(Context& c, Operand matrix, std::span<Value> inverse);

// glsl.cpp and packing.cpp
void translate_glsl(Context& c, const Instruction& inst);
void translate_packing(Context& c, const Instruction& inst);

// sampling.cpp and texels.cpp
void translate_sample(Context& c, const Instruction& inst);
void translate_lod_query(Context& c, const Instruction& inst);
void translate_texel_load(Context& c, const Instruction& inst);
void translate_texel_store(Context& c, const Instruction& inst);
void translate_size_query(Context& c, const Instruction& inst);
void translate_texel_pointer(Context& c, const Instruction& inst);

// atomics.cpp
void translate_atomic(Context& c, const Instruction& inst);
void translate_barrier(Context& c, const Instruction& inst);

// subgroups.cpp
void translate_subgroup(Context& c, const Instruction& inst);
// What the shader is told, which may be more than a wave has lanes.
Value subgroup_size(Context& c);
// One word of the set of lanes below `limit`.
Value lanes_below(Builder& b, Value limit, uint32_t word);

// ray_queries.cpp
void translate_ray_query(Context& c, const Instruction& inst);

}  // namespace dovetail::translator
