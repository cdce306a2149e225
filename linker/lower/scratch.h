// Workgroup memory for the linker's own use, which must not take a shader over D3D12's limit. The translator packs
// the variables of a shader that is nearly full into one array, so that there is one to borrow.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

struct Scratch {
  ArrayId array;  // Of I32; or, if it is borrowed, perhaps of I64.
  // It holds the shader's own variables, so it is free only before their first use and after their last.
  bool is_borrowed;
};

Scratch find_scratch(Shader& shader, const ir::Liveness& liveness, uint32_t length);

}  // namespace dovetail::linker
