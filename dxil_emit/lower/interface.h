// Inputs, outputs and the operations that belong to one stage.
#pragma once

#include "dxil_emit/lower/context.h"

namespace dovetail::dxil {

Ref load_input(FunctionContext& f, const Inst& inst);
Ref load_output(FunctionContext& f, const Inst& inst);
Ref interpolate(FunctionContext& f, const Inst& inst);
// The validator wants a store to every column of a system value.
void check_system_values(const FunctionContext& f);

// The operations of one shader whose order or number D3D12 restricts.
class StageOps {
 public:
  Ref store_output(FunctionContext& f, const Inst& inst) const;
  Ref lower(FunctionContext& f, const Inst& inst);
  Ref dispatch_mesh(FunctionContext& f, const Inst& inst, Ref payload);
  // After the last function.
  void check(const ShaderDescription& description) const;

 private:
  void require_mesh_counts(const Inst& inst) const;

  uint32_t mesh_calls_ = 0;  // Of SetMeshOutputCounts or DispatchMesh.
  bool reads_coverage_ = false;
};

}  // namespace dovetail::dxil
