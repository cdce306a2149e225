#include "linker/layout/storage_formats.h"

#include <algorithm>
#include <utility>

namespace dovetail::linker {

void note_loads_without_format(const Unit& unit, Result& result) {
  Shader& shader = *unit.shader;
  const auto is_open = [](const ir::Resource& resource) {
    return holds_floats_of_any_format(resource) && resource.resource_class == ir::ResourceClass::Uav;
  };
  if (std::ranges::none_of(shader.resources, is_open)) return;
  for (const FunctionId id : shader.functions.ids()) {
    const ir::Function& function = shader.functions[id];
    const ir::Marks& marks = unit.liveness.functions[id];
    for (uint32_t index = 0; index < marks.size(); ++index) {
      if (marks[index] == 0 || function[index].op != Op::LoadTexel) continue;
      ir::Resource& image = shader.resources[function[function.operands(function[index])[0]].resource()];
      if (!is_open(image) || std::exchange(image.needs_float_view, true)) continue;
      ir::append_format(result.notices.emplace_back(shader.arena()),
                        "set %u, binding %u ('%s') is read without a format, so its view may not be UNORM or SNORM "
                        "unless the layout says so",
                        image.set, image.binding, shader.name(image.name));
    }
  }
}

}  // namespace dovetail::linker
