// Stores outputs as D3D12's fixed function wants them: system values complete, the position in its clip space, and
// what Vulkan's rasteriser would derive (point coordinates, a view's layer) worked out in the shader.
#pragma once

#include <array>
#include <span>

#include "linker/lower/points.h"
#include "linker/pipeline.h"

namespace dovetail::linker {

// For a vertex shader: whether lowering would leave its stores as they are.
bool has_plain_outputs(const PipelineState& state, const Unit& unit);

// The validator wants a store of every factor, and only the split shader shows which stores are left. Requires its
// liveness, and keeps that up to date.
void store_missing_tess_factors(const Options& options, Unit& hull);

// For the entry function. The constructor adds the ports that lowering stores.
class OutputLowering {
 public:
  OutputLowering(const Pipeline& pipeline, Unit& unit, Builder& builder);

  // In place of a `store_output`.
  void store(PortId port, std::span<const Value> operands);
  // In place of an `emit_vertex`.
  void emit_vertex(Value stream);
  // Before a `return`.
  void finish();

 private:
  // A component of a system value that must be stored even if the shader does not.
  struct Default {
    PortId port;
    Value value;
  };
  struct Capture {
    PortId port;
    PortId copy;
  };
  // The last store of a mesh vertex's z or w.
  struct MeshDepth {
    Value value;
    Value vertex;
    uint32_t stored_at = 0;
  };

  void require_position();
  void require_distances();
  void prepare_rasterizer();
  void prepare_copies();
  void prepare_points();
  void separate_captures();

  void emit_store(PortId port, Value value, Value vertex = {});
  void store_in_place(PortId port, Value value, Value vertex);
  void store_mesh_copies(PortId port, Value value, Value primitive);
  void store_mesh_depth(bool is_w, Value value, Value vertex);
  void complete_vertex();
  void adjust_vertex();
  void write_vertex(uint32_t stream);
  void emit_square();
  Point point() const;
  Value pending(PortId port) const { return port ? pending_[port] : Value(); }

  const Pipeline& pipeline_;
  const Options& options_;
  Unit& unit_;
  Shader& shader_;
  Builder& b_;
  bool stores_in_place_;    // Outputs are memory, as in tessellation control and mesh shaders.
  PerPort<Value> pending_;  // Otherwise: the vertex being put together.
  Vec<Default> defaults_;
  Vec<Capture> captures_;
  std::array<PortId, 4> position_;
  std::array<PortId, 2> point_coordinates_;
  PortId viewport_;
  PortId layer_;
  PortId view_layer_;             // The layer, if the view index is added to it.
  std::array<PortId, 2> copies_;  // The LayerAndViewport ports, if the fragment shader is not known.
  std::array<MeshDepth, 2> mesh_depth_{};
  bool mesh_depth_waits_ = false;
  bool has_emitted_ = false;
};

}  // namespace dovetail::linker
