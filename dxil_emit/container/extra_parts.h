// Parts that only some callers want. They are added to a finished container, which leaves the others' bytes as they
// are.
#pragma once

#include "dxil_emit/describe/description.h"
#include "dxil_emit/emit.h"
#include "dxil_emit/llvm/module.h"

namespace dovetail::dxil {

void add_extra_parts(Container& container, const ShaderDescription& description, Module& module, const Target& target);

// `module` has just been written to the container's DXIL part. `describe()` adds its metadata again.
template <class Describe>
Container with_extra_parts(Container container, const ShaderDescription& description, Module& module,
                           const Target& target, Describe describe) {
  if (target.source != nullptr) {
    module.named_nodes.clear();
    module.names_resources = true;
    describe();
  }
  if (target.source != nullptr || target.patchable) add_extra_parts(container, description, module, target);
  return container;
}

}  // namespace dovetail::dxil
