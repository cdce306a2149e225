// One translation, start to end.
#include <algorithm>

#include "translator/rays/ray_data.h"
#include "translator/rays/tracing.h"
#include "translator/values/patchable.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {

void add_units(Context& c, const Module& module) {
  // A module that imports nothing has no use for libraries.
  const bool imports = std::ranges::any_of(module.symbols, &Symbol::is_import);
  c.units = c.arena.make_span<TranslationUnit>(1 + (imports ? c.options.libraries.size() : 0));
  for (size_t i = 0; i < c.units.size(); ++i) {
    const Module& source = i == 0 ? module : *c.options.libraries[i - 1];
    c.units[i] = {&source, c.arena.make_span<Definition>(source.ids.size()),
                  c.arena.make_span<TranslationUnit::BlockState>(source.blocks.size())};
  }
  c.unit = c.units.data();
}

Vec<Id> interface_of(Context& c, const Instruction& entry) {
  const std::span<const Id> listed =
      entry.from(op_entry_point::kName + Instruction::words_of(entry.string(op_entry_point::kName)));
  Vec<Id> interface(listed.begin(), listed.end(), c.arena);
  std::ranges::sort(interface);
  return interface;
}

void declare_everything(Context& c, const Instruction& entry) {
  const Vec<Id> interface = interface_of(c, entry);
  read_modes(c, entry[op_entry_point::kFunction]);
  plan_kept_functions(c);
  declare_globals(c, interface);
  read_specialised_modes(c, entry[op_entry_point::kFunction]);
  for (TranslationUnit& library : c.units.subspan(1)) {
    c.unit = &library;
    declare_globals(c, {});
  }
  if (!c.units[0].module->symbols.empty()) link_libraries(c);
  if (ir::has_workgroups(c.shader.stage)) place_workgroup_variables(c);
}

namespace {

void translate_entry(Context& c, const Instruction& entry, const FunctionInfo& info) {
  if (info.blocks == 0 || info.parameters != 0)
    fail(Invalid, entry.word(), "an entry point needs a body and no parameters");
  if (info.inlined_size >= ir::limits::kInlinedInstructions && !c.options.keep_functions) {
    fail(OverLimit, entry.word(), "inlining would take the shader past the limit of %u SPIR-V instructions",
         ir::limits::kInlinedInstructions);
  }
  c.entry = {c.unit, &info};
  ir::Function function(c.arena);
  constexpr uint32_t kLargestGuess = 1U << 16;
  c.start_function(function, std::min(info.inlined_size + info.inlined_size / 2 + 48, kLargestGuess));
  declare_everything(c, entry);
  // What an invariant output depends on is known only once all the code is there. So until then nothing is rewritten
  // inexactly; the linker then marks that part as precise, and is free with the rest.
  c.shader.modes.exact_floats |= std::ranges::any_of(c.shader.outputs, &ir::Port::invariant);
  c.has_many_functions = !c.kept_ids.empty();
  for (TranslationUnit& unit : c.units) {
    c.unit = &unit;
    open_patchables(c);
  }
  initialise_globals(c);
  const bool is_called = has_any(c.shader.stage, ir::kIsCalled);
  if (is_called) load_incoming_data(c);
  const std::span<const Value> verdict = translate_body(c, info);
  if (c.b().is_reachable()) {
    if (c.shader.stage != ir::Stage::Geometry) store_outputs(c, 0);
    if (is_called) store_incoming_data(c);
    if (c.shader.stage == ir::Stage::AnyHit) end_any_hit(c, verdict[0], verdict[1]);
    c.b().ret();
  }
  drop_unwritten_outputs(c);
  c.unit = c.units.data();
  c.shader.functions.push_back(std::move(function));
}

}  // namespace

ir::Shader translate(ir::Arena& arena, const Module& module, uint32_t entry, const Options& options) {
  ir::Shader shader(arena, module.entry_points[entry].stage);
  Context c(arena, shader, options);
  add_units(c, module);
  blame_current_unit(c, [&] {
    const Instruction inst = module.at(module.entry_words[entry]);
    translate_entry(c, inst, module.functions[module.ids[inst[op_entry_point::kFunction]].index]);
    translate_kept_functions(c);
  });
  shader.modes.exact_floats = options.strict_float || c.modes.all_precise;
  return shader;
}

}  // namespace dovetail::translator
