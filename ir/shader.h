// One stage's IR. As the translator leaves it, it knows nothing of the pipeline and can be cached.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ir/base/vec.h"
#include "ir/constants.h"
#include "ir/function.h"
#include "ir/interface.h"
#include "ir/memory.h"
#include "ir/patchable.h"
#include "ir/rays.h"
#include "ir/stage.h"

namespace dovetail::ir {

// The values of these four are DXIL's, and 0 means that the module does not say.
enum class TessDomain : uint8_t { None, Isolines, Triangles, Quads };
enum class TessSpacing : uint8_t { None, Equal, FractionalOdd = 3, FractionalEven };
enum class InputPrimitive : uint8_t { None, Points, Lines, Triangles, LinesAdjacency = 6, TrianglesAdjacency };
enum class OutputPrimitive : uint8_t { None, Points, Lines, LineStrip, Triangles, TriangleStrip };

// Vulkan's until the linker has merged the modes, and D3D12's from then on.
enum class TessWinding : uint8_t { None, Clockwise, CounterClockwise };
enum class DepthMode : uint8_t { Any, Greater, Less, Unchanged };
enum class DenormMode : uint8_t { Any, Preserve, Flush };

// Execution modes and other facts about a whole shader.
struct Modes {
  std::array<uint32_t, 3> workgroup_size{1, 1, 1};
  uint32_t wave_size = 0;        // Required, if not 0. The linker's.
  uint32_t input_vertices = 0;   // Tessellation: the declared length of the inputs, until the linker sets the real one.
  uint32_t output_vertices = 0;  // Of a patch; the most of a geometry or mesh shader.
  uint32_t output_primitives = 0;  // The most of a mesh shader.
  uint32_t invocations = 1;        // Of a geometry shader.
  uint32_t hit_objects = 0;
  std::array<uint32_t, 4> capture_strides{};
  TessDomain domain = TessDomain::None;
  TessSpacing spacing = TessSpacing::None;
  TessWinding winding = TessWinding::None;
  bool point_mode = false;
  InputPrimitive input_primitive = InputPrimitive::None;
  OutputPrimitive output_primitive = OutputPrimitive::None;
  DepthMode depth = DepthMode::Any;
  DenormMode denorms = DenormMode::Any;  // Of 32-bit floats.
  bool early_fragment_tests = false;
  bool sample_rate = false;  // The module asks for it, whether or not the input that does so survives.
  bool helpers_in_wave_ops = false;
  bool derivative_groups = false;  // Of a workgroup: the ids say which four invocations are a quad.
  bool skips_primitives = false;   // The flags of some ray may skip all triangles or all boxes.
  bool forces_two_states = false;  // They may make an opacity micromap's four states two.
  bool queries_micromaps = false;  // A ray query may meet opacity micromaps.
  bool exact_floats = false;       // Only exact rewrites, in every pass.
  bool keeps_non_finite = false;   // Infinities and NaNs must come out as written, though rounding is free.
  bool fast_math = false;          // Rewrites may treat floats as real numbers.
};

using Ports = Table<PortId, Port>;

struct Shader {
  Shader(Arena& arena, Stage shader_stage);
  Shader(const Shader& other, Arena& arena);
  Shader(const Shader&) = delete;
  Shader(Shader&&) = default;
  Shader& operator=(const Shader&) = delete;
  Shader& operator=(Shader&&) = default;
  ~Shader() = default;

  Arena& arena() const { return functions.arena(); }
  Function& entry() { return functions[kEntryPoint]; }
  const Function& entry() const { return functions[kEntryPoint]; }
  // Whether D3D12 calls it.
  bool is_entry(FunctionId function) const { return function == kEntryPoint || function == patch_function; }
  NameId add_name(std::string_view name);
  const char* name(NameId id) const { return names.data() + static_cast<uint32_t>(id); }

  Stage stage;
  Modes modes;
  Constants constants;
  Table<FunctionId, Function> functions;
  FunctionId patch_function;  // Of a tessellation control shader that has been split.
  // Every scalar that is declared, used or not. Only the entry and patch-constant functions touch them.
  // Tessellation control and mesh shaders store outputs where the source does. The other stages store each output
  // that may have been written once: in a row before the entry's last return, or before each `emit_vertex`.
  Ports inputs;
  Ports outputs;
  Table<ResourceId, Resource> resources;
  Table<ArrayId, Array> arrays;
  Vec<Value> array_data;
  Table<RayVariableId, RayVariable> ray_variables;
  String names;
  Vec<PatchableConstant> patchables;

  // The linker's. Patch elements are outputs of tessellation control, inputs of evaluation, and a mesh shader's
  // per-primitive outputs. A fragment shader has all its inputs in `input_signature`, whatever their rate.
  Vec<SignatureElement> input_signature;
  Vec<SignatureElement> output_signature;
  Vec<SignatureElement> patch_signature;
};

}  // namespace dovetail::ir
