// The operations of ray-tracing shaders that take a struct or a hit object, and the fields of those structs.
#pragma once

#include "dxil_emit/lower/context.h"

namespace dovetail::dxil {

// Finds the entry point's parameters, whose types it appends, and from them its symbol.
void describe_ray_entry(Module& module, ShaderDescription& description, Buffer<TypeId>& types);

// The op that makes one, in any stage.
Ref lower_ray_query(FunctionContext& f, const Inst& inst);

// Where the structs and the hit objects of one entry point are.
class RayMemory {
 public:
  // Makes the allocas, so the first block must be open.
  explicit RayMemory(FunctionContext& context);

  // A load or store of a field.
  Ref access(const Inst& inst);
  // An op that takes a variable or a hit object.
  Ref lower(const Inst& inst);

 private:
  struct Place {
    Ref pointer = Ref::None;
    TypeId type = 0;
  };

  Ref allocate(TypeId type);
  Ref hit_object_pointer(Value number);

  FunctionContext& context_;
  ir::Table<ir::RayVariableId, Place> places_;
  ir::Table<ir::ArrayId, ir::RayVariableId> owners_;
  Place hit_objects_;
};

}  // namespace dovetail::dxil
