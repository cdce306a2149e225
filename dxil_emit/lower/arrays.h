// Arrays: allocas, global variables and the task payload.
#pragma once

#include "dxil_emit/lower/context.h"

namespace dovetail::dxil {

// Where one shader's arrays are.
class Arrays {
 public:
  // Declares those that are global variables.
  explicit Arrays(ShaderContext& context);

  // What a function must make in its first block: its allocas, and a mesh shader's one pointer to the payload.
  void allocate(FunctionContext& f);
  // A load, a store or an atomic.
  Ref access(FunctionContext& f, const Inst& inst);
  Ref task_payload() const { return payload_.base; }

 private:
  struct Place {
    Ref base = Ref::None;
    TypeId type = 0;             // That `base` points to.
    uint32_t member = kNoIndex;  // In the payload.
    ir::FunctionId function;     // For which a local array was last allocated.
    AddressSpace space = AddressSpace::Private;
  };

  void declare_payload();
  Ref constant_array(const ir::Array& array, TypeId type);
  void allocate_array(FunctionContext& f, ir::ArrayId id);
  Ref element_pointer(FunctionContext& f, const Inst& inst);

  ShaderContext& context_;
  const ir::Shader& shader_;
  ShaderDescription& description_;
  Module& module_;
  ir::Table<ir::ArrayId, Place> places_;
  Place payload_;
};

Ref lower_opaque(FunctionContext& f);

}  // namespace dovetail::dxil
