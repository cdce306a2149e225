// Rebuilds expressions of one stage's entry function in another stage.
#pragma once

#include <algorithm>
#include <cstdint>

#include "linker/pipeline.h"

namespace dovetail::linker {

// A plain function of 32-bit or boolean operands, which gives the same in any stage and is safe to run anywhere.
bool is_portable_arithmetic(const Inst& inst);

// Tells, for each instruction of an entry function in turn, whether its resource is sure to be bound. A partly bound
// set may lack a descriptor that only a path not taken would use, and another stage would use it on every path. A
// root descriptor is never sure: it has no bounds check, and its buffer may end before a row that a branch guards.
class BoundResources {
 public:
  void visit(const Inst& inst) {
    if (ir::is_opener(inst.op)) branches_end_ = std::max(branches_end_, inst.imm);
    if (inst.op == Op::Return) branches_end_ = UINT32_MAX;
  }
  bool is_bound(const ir::Resource& resource, uint32_t index) const {
    return (index >= branches_end_ && !resource.in_root) || resource.origin != ir::ResourceOrigin::Descriptor;
  }

 private:
  uint32_t branches_end_ = 0;
};

class Transplant {
 public:
  Transplant(const Shader& from, Builder& to);

  // Says what stands for one of `from`'s values, such as an input, in the other stage.
  void bind(Value value, Value replacement);
  // The expression must consist of constants, bound values, portable arithmetic and constant-buffer reads. The
  // buffers join the other stage's resources.
  Value bring(Value root);

 private:
  Value known(Value value);
  Value rebuild(const Inst& inst);
  ResourceId bring_resource(ResourceId resource);

  const Shader& from_;
  const ir::Function& source_;
  Builder& to_;
  Vec<Value> map_;
  Vec<Value> stack_;
};

}  // namespace dovetail::linker
