// Rebuilds expressions of one stage's entry function in another stage.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// A plain function of 32-bit or boolean operands, which gives the same in any stage and is safe to run anywhere.
bool is_portable_arithmetic(const Inst& inst);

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
