#include <algorithm>
#include <bit>
#include <numeric>

#include "dxil_emit/llvm/bitcode.h"

namespace dovetail::dxil {

// Variables, functions, then constants sorted by type, which also puts an aggregate after its members. Each function's
// own values follow those.
Numbering::Numbering(const Module& module)
    : table_(module.arena),
      constants_(module.arena),
      first_local_(module.values.size()),
      type_width_(static_cast<uint32_t>(std::bit_width(module.types.records().size()))) {
  uint32_t locals = 0;
  for (const Body& body : module.bodies) locals = std::max(locals, body.value_count);
  uint32_t* origin = table_.extend(size_t{first_local_} + locals) + first_local_;
  std::iota(origin, origin + locals, first_local_);

  uint32_t globals = 0;
  for (const Variable& variable : module.variables) origin[static_cast<int32_t>(variable.value)] = globals++;
  for (const Function& function : module.functions) origin[static_cast<int32_t>(function.value)] = globals++;

  uint32_t* sorted = constants_.extend(first_local_ - globals);
  const std::span<const ModuleValue> values = module.values;
  const std::span<uint32_t> starts = module.arena.make_span<uint32_t>(module.types.records().size());
  for (const ModuleValue& value : values) starts[value.type] += value.kind >= ValueKind::Undef ? 1 : 0;
  uint32_t total = 0;
  for (uint32_t& start : starts) total += std::exchange(start, total);
  for (uint32_t index = 0; index < values.size(); ++index) {
    if (values[index].kind < ValueKind::Undef) continue;
    const uint32_t place = starts[values[index].type]++;
    sorted[place] = index;
    origin[static_cast<int32_t>(~index)] = globals + place;
  }
}

}  // namespace dovetail::dxil
