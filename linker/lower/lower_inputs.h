// Gives each read of an input its value: a Vulkan built-in made from what D3D12 offers, a converted vertex
// attribute, or whatever the linker has found to replace a varying.
#pragma once

#include <span>

#include "linker/pipeline.h"

namespace dovetail::linker {

// Settles the facts about a fragment shader's inputs that matching and lowering depend on.
void prepare_fragment_inputs(const PipelineState& state, const Unit& fragment);

// The index of the view being drawn.
Value view_index(const Options& options, Builder& b);

// For a vertex or fragment shader: whether lowering would leave every `load_input` as it is.
bool has_plain_inputs(const PipelineState& state, const Unit& unit);

// For the entry function. It starts by computing the values that must dominate all their uses.
class InputLowering {
 public:
  InputLowering(const Pipeline& pipeline, Unit& unit, Builder& builder);

  // In place of a `load_input` or an `eval_` operation.
  Value load(const Inst& inst, std::span<const Value> operands);

 private:
  void replace_varyings();
  Value has_last_vertex_in_middle();
  Value turned_vertex(Value vertex);
  Value number_subgroups();
  Value load_scalar(const Inst& inst, std::span<const Value> operands);
  Value point_coordinate(Value varying, uint8_t axis);
  Value load_port(Op op, PortId index, std::span<const Value> operands);
  Value built_in(PortId index, const Port& port);
  Value vertex_built_in(PortId index, const Port& port);
  Value fragment_built_in(PortId index, const Port& port);
  Value workgroup_built_in(const Port& port);
  Value draw_base(RuntimeWord word, Op native);
  Value subgroup_size();
  Value runtime_word(RuntimeWord word, uint32_t offset = 0);

  const Pipeline& pipeline_;
  Unit& unit_;
  Shader& shader_;
  Builder& b_;
  PerPort<Value> replacements_;  // For each input that has a source.
  Value is_turned_;              // Whether the input triangle must be turned, so that its provoking vertex is last.
  Value subgroup_id_;
};

}  // namespace dovetail::linker
