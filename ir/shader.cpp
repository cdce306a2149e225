#include "ir/shader.h"

namespace dovetail::ir {

Shader::Shader(Arena& arena, Stage shader_stage)
    : stage(shader_stage),
      constants(arena),
      functions(arena),
      inputs(arena),
      outputs(arena),
      resources(arena),
      arrays(arena),
      array_data(arena),
      ray_variables(arena),
      names(1, '\0', arena),
      patchables(arena),
      input_signature(arena),
      output_signature(arena),
      patch_signature(arena) {}

Shader::Shader(const Shader& other, Arena& arena)
    : stage(other.stage),
      modes(other.modes),
      constants(other.constants, arena),
      functions(arena),
      patch_function(other.patch_function),
      inputs(other.inputs, arena),
      outputs(other.outputs, arena),
      resources(other.resources, arena),
      arrays(other.arrays, arena),
      array_data(other.array_data, arena),
      ray_variables(other.ray_variables, arena),
      names(other.names, arena),
      patchables(other.patchables, arena),
      input_signature(other.input_signature, arena),
      output_signature(other.output_signature, arena),
      patch_signature(other.patch_signature, arena) {
  functions.reserve(other.functions.size());
  // Assignment keeps the target's allocator, which construction from a copy would not.
  for (const Function& function : other.functions) functions.emplace_back(arena) = function;
}

NameId Shader::add_name(std::string_view name) {
  if (name.empty()) return NameId{};
  const NameId id{size32(names)};
  names.append(name).push_back('\0');
  return id;
}

}  // namespace dovetail::ir
