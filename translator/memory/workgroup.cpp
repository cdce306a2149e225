// Lays out workgroup memory so that it is never larger than Vulkan counts it.
//
// Where all fits, each variable has an array of its own, in which a byte takes a word and so needs no atomics to store.
// Otherwise the entry point's variables are packed end to end in one array, from which the linker can also borrow its
// scratch. Blocks with an explicit layout all start at the same address.
#include <algorithm>

#include "translator/memory/memory.h"
#include "translator/walk/call_graph.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

// What the linker may add: a counter that numbers the subgroups, and a mesh shader's indices, their count
// and four words of payload.
uint64_t scratch_bytes(const Context& c) {
  const bool has_counter = std::ranges::count(c.shader.inputs, ir::BuiltIn::SubgroupId, &ir::Port::built_in) != 0;
  const uint64_t indices = c.shader.stage == ir::Stage::Mesh ? uint64_t{3} * c.shader.modes.output_primitives + 5 : 0;
  return 4 * (indices + (has_counter ? 1 : 0));
}

bool fit_apart(const Context& c, std::span<Variable* const> variables) {
  uint64_t bytes = scratch_bytes(c);
  for (const ir::Array& array : c.shader.arrays) {
    if (array.storage == ir::ArrayStorage::Payload) bytes += uint64_t{4} * array.length;
  }
  for (const Variable* variable : variables) bytes += shared_array_bytes(c, *variable);
  return bytes <= (c.shader.stage == ir::Stage::Mesh ? ir::limits::kMeshWorkgroupBytes : ir::limits::kWorkgroupBytes);
}

// Removes the variables of the module's other entry points, which get arrays that stay dead.
void keep_reached(Context& c, Vec<Variable*>& variables) {
  Vec<bool> is_reached(c.globals.size() + 1, c.arena);
  for (const ReachedGlobal& reached : find_reached_globals(c, c.entry, Reach::Everything)) {
    is_reached[reached.variable->number] = true;
  }
  variables.erase_if([&](Variable* variable) {
    if (!is_reached[variable->number]) make_array(c, *variable, ir::ArrayStorage::Shared);
    return !is_reached[variable->number];
  });
}

// DXIL cannot view an array as another type, so one with 64-bit atomics has cells of that width for everything.
void share_array(Context& c, std::span<Variable* const> variables, bool has_wide_cells) {
  if (variables.empty()) return;
  const ArrayId array = c.shader.arrays.next_id();
  uint64_t end = 0;
  for (Variable* variable : variables) {
    variable->array = array;
    variable->layout = variable->type->is_block ? Layout::Bytes : Layout::Packed;
    variable->first_byte = variable->type->is_block ? 0 : static_cast<uint32_t>(end);
    end = std::max(end, uint64_t{variable->first_byte} + variable->type->size(variable->layout));
    if (end / 4 > ir::limits::kAggregateScalars) c.fail_too_large();
  }
  const uint32_t cell = has_wide_cells ? 8 : 4;
  c.shader.arrays.add({.storage = ir::ArrayStorage::Shared,
                       .type = ir::integer_type(8 * cell),
                       .length = std::max(static_cast<uint32_t>((end + cell - 1) / cell), 1U)});
}

// The workgroup shares the work: each invocation clears every Nth element.
void clear_array(Context& c, ArrayId array) {
  Builder& b = c.b();
  const auto [x, y, z] = c.shader.modes.workgroup_size;
  const Value first = load_built_in(c, ir::BuiltIn::LocalInvocationIndex, ir::Type::I32);
  const Value done = b.open_block();
  b.open_loop();
  const Value index = b.param(first);
  b.exit_if(b.binary(Op::ULe, b.i32(c.shader.arrays[array].length), index), done);
  const ir::Type type = c.shader.arrays[array].type;
  b.emit(Op::StoreArray, type, {index, b.zero(type)}, array);
  b.repeat(std::array{b.plus(index, x * y * z)});
  b.end();
  b.end();
}

}  // namespace

void place_workgroup_variables(Context& c) {
  Vec<Variable*> variables(c.arena);
  for (Variable* global : c.globals) {
    if (global->is_in(spv::StorageClass::Workgroup)) variables.push_back(global);
  }
  if (variables.empty()) return;
  const auto has_blocks = [&] { return std::ranges::any_of(variables, &Type::is_block, &Variable::type); };
  if (has_blocks() || !fit_apart(c, variables)) keep_reached(c, variables);
  const auto is_wide = [&](const Variable* variable) { return has_wide_atomics(c, *variable); };
  if (has_blocks()) {
    // Vulkan allows no other variables beside them; any would follow the blocks.
    std::ranges::sort(variables, {}, [](const Variable* v) { return std::pair(!v->type->is_block, v->number); });
    return share_array(c, variables, std::ranges::any_of(variables, is_wide));
  }
  if (fit_apart(c, variables)) {
    for (Variable* variable : variables) make_array(c, *variable, ir::ArrayStorage::Shared);
    return;
  }
  // In order of falling alignment there is no padding.
  std::ranges::sort(variables, {},
                    [&](const Variable* v) { return std::tuple(!is_wide(v), -v->type->alignment, v->number); });
  const auto wide = static_cast<size_t>(std::ranges::count_if(variables, is_wide));
  share_array(c, std::span(variables).first(wide), true);
  share_array(c, std::span(variables).subspan(wide), false);
}

void clear_workgroup_variable(Context& c, const Variable& variable) {
  for (const ArrayId array : {variable.array, variable.wide_array}) {
    if (array && std::exchange(c.last_cleared_array, array) != array) clear_array(c, array);
  }
}

}  // namespace dovetail::translator
