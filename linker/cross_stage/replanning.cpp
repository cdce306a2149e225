#include "linker/cross_stage/replanning.h"

#include <algorithm>

#include "ir/transform/copier.h"

namespace dovetail::linker {
namespace {

bool has_branches(const Pipeline& pipeline, const Unit& unit) {
  return pipeline.options.optimise && std::ranges::any_of(unit.shader->entry().code, ir::is_opener, &Inst::op);
}

bool position_depends_on_a_branch(const Shader& shader) {
  if (shader.functions.size() > 1) return true;
  const ir::Function& entry = shader.entry();
  Vec<ir::Seed> seeds(entry.size(), shader.arena());
  for (uint32_t index = 0; index < entry.size(); ++index) {
    const bool stores_position =
        entry[index].op == Op::StoreOutput && shader.outputs[entry[index].port()].built_in == BuiltIn::Position;
    if (stores_position || has_any(entry[index].op, ir::kWritesStorage)) seeds[index] = ir::Seed::Root;
  }
  const ir::Marks slice = ir::find_slice(shader, seeds);
  for (uint32_t index = 0; index < entry.size(); ++index) {
    if (slice[index] != 0 && ir::is_opener(entry[index].op)) return true;
  }
  return false;
}

void replan(const Pipeline& pipeline, Unit& unit, const ir::CopyOptions& options, ir::Algebra algebra) {
  Shader& shader = *unit.shader;
  unit.refresh_liveness();
  const ir::Marks& marks = unit.liveness.entry();
  if (!ir::would_restructure({shader, shader.entry(), marks, 0}, options)) return;
  ir::run_pass(shader, "replanning", pipeline.options.watch, [&](ir::Pass& pass) {
    pass.rebuild(kEntryPoint, algebra,
                 [&](Builder& b, const ir::Function& source) { ir::copy_function(source, marks, b, options); });
  });
  unit.liveness_is_stale = true;
}

}  // namespace

void replan_with_constant_inputs(const Pipeline& pipeline, Unit& unit) {
  const auto is_constant = [](const Source& source) { return source.fate == Fate::Constant; };
  if (std::ranges::any_of(unit.sources, is_constant) && has_branches(pipeline, unit)) {
    replan(pipeline, unit, copy_options(pipeline.options), ir::Algebra::On);
  }
}

void replan_without_pruned_outputs(const Pipeline& pipeline, Unit& unit) {
  if (!unit.feeds_rasterizer || std::ranges::all_of(unit.shader->outputs, &Port::needed)) return;
  if (!has_branches(pipeline, unit) || position_depends_on_a_branch(*unit.shader)) return;
  // Unrolling would fold arithmetic on the host that other pipelines leave to the device.
  replan(pipeline, unit, {.flatten = true, .flatten_limit = copy_options(pipeline.options).flatten_limit},
         ir::Algebra::NotOfFloats);
}

}  // namespace dovetail::linker
