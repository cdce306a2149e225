// Dead code is an analysis here and not a rewrite: the copier and the emitter skip what it does not mark.
//
// The roots are side effects, except stores to an output, payload member or ray field that is not `needed` and stores
// to an array that nothing live reads. Inside a loop, so is a load of what others may write: the loop may be waiting
// for it. A region is live if anything in it is, and then so are its end and its exits. A region that is not live can
// be skipped whole. Cost: linear.
#pragma once

#include <cstdint>
#include <span>

#include "ir/shader.h"

namespace dovetail::ir {

// For each instruction, 0 if it is dead. For a tuple, bit N says that element N is extracted by live code.
using Marks = Vec<uint8_t>;

struct Liveness {
  explicit Liveness(Arena& arena)
      : functions(arena), inputs(arena), outputs(arena), resources(arena), arrays(arena), ray_variables(arena) {}

  const Marks& entry() const { return functions[kEntryPoint]; }

  Table<FunctionId, Marks> functions;  // Empty for a function that nothing live calls.
  // For each entry of the shader's tables, whether live code names it.
  Table<PortId, uint8_t> inputs;
  Table<PortId, uint8_t> outputs;
  Table<ResourceId, uint8_t> resources;
  Table<ArrayId, uint8_t> arrays;
  Table<RayVariableId, uint8_t> ray_variables;
};

// The opener of the outermost region that an exit, repeat or switch names.
uint32_t outermost_target(const Function& function, const Inst& jump);

// An output that live code reads back counts as needed.
Liveness find_liveness(const Shader& shader);

// What a slice makes of an instruction.
enum class Seed : uint8_t {
  None,
  Root,  // A side effect that is part of it.
  Leaf,  // A `load_output` that does not bring the stores to its port along.
};

// For a shader of one function: the part that its returns and the roots among `seeds` depend on.
Marks find_slice(const Shader& shader, std::span<const Seed> seeds);

// Sets kPrecise on all arithmetic that an invariant output depends on, through data, arrays or branches.
void mark_invariant_arithmetic(Shader& shader);

}  // namespace dovetail::ir
