// A dovetail_pipeline and all that it points to, in one block. The caller, the cache and the cache's file all hold a
// pipeline in this form, so a hit copies nothing.
#pragma once

#include <dovetail.h>

#include <cstddef>

#include "service/api/boundary.h"
#include "service/cache/shared_bytes.h"

namespace dovetail::service {

SharedBytes pack_pipeline(const ir::MemorySource& source, const dovetail_pipeline& pipeline);

// Writes the block's bytes to `saved`, which needs no alignment, without its addresses.
void save_pipeline(const SharedBytes& block, std::byte* saved);

// Empty if a pointer would lead outside the block.
SharedBytes load_pipeline(const ir::MemorySource& source, Bytes saved);

}  // namespace dovetail::service
