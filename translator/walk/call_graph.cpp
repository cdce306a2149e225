#include "translator/walk/call_graph.h"

namespace dovetail::translator {

Vec<ReachedGlobal> find_reached_globals(Context& c, const Callee& start, Reach reach) {
  const uint32_t search = ++c.serial;
  Vec<ReachedGlobal> reached(c.arena);
  Vec<Callee> pending({start}, c.arena);
  while (!pending.empty()) {
    Callee next = pending.back();
    pending.pop_back();
    if (next.info->blocks == 0 && !next.unit->imports.empty()) next = next.unit->imports[next.index()];
    if (next.unit == nullptr || (reach == Reach::Stores && !next.info->stores_globals)) continue;
    TranslationUnit& unit = *next.unit;
    const Module& module = *unit.module;
    const FunctionInfo& function = *next.info;
    if (unit.searched_in.empty()) unit.searched_in = c.arena.make_span<uint32_t>(module.functions.size());
    if (std::exchange(unit.searched_in[next.index()], search) == search) continue;

    c.spend(1 + function.global_uses + function.calls);
    for (const GlobalUse& use :
         std::span(module.global_uses).subspan(function.first_global_use, function.global_uses)) {
      const Definition& found = unit.definitions[module.variables[use.variable].id];
      if (found.kind == Definition::Kind::Pointer && (reach == Reach::Everything || use.stores)) {
        reached.push_back({found.pointer->variable, &use});
      }
    }
    for (uint32_t call = 0; call < function.calls; ++call) {
      pending.push_back({&unit, &module.functions[module.callee_of(function, call)]});
    }
  }
  return reached;
}

}  // namespace dovetail::translator
