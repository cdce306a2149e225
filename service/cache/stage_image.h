// A stage's IR as flat bytes, as the cache and its file hold it. The linker changes a shader in place, so each hit
// needs a copy anyway, and unpacking is that copy.
#pragma once

#include "ir/base/arena.h"
#include "ir/shader.h"
#include "service/api/boundary.h"
#include "service/cache/shared_bytes.h"

namespace dovetail::service {

SharedBytes pack_stage(const ir::MemorySource& source, const ir::Shader& shader);

// Throws if the bytes run out.
ir::Shader unpack_stage(ir::Arena& arena, Bytes image);

}  // namespace dovetail::service
