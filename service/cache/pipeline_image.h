// A dovetail_pipeline and all that it points to, in one block. The caller, the cache and the cache's file all hold a
// pipeline in this form, so a hit copies nothing.
#pragma once

#include <dovetail.h>

#include <cstddef>

#include "service/api/boundary.h"
#include "service/cache/block.h"

namespace dovetail::service {

Block pack_pipeline(const ir::MemorySource& source, const dovetail_pipeline& pipeline);

// Writes the block's bytes to `saved`, which needs no alignment, without its addresses.
void save_pipeline(const Block& block, std::byte* saved);

// Empty if a pointer would lead outside the block.
Block load_pipeline(const ir::MemorySource& source, Bytes saved);

}  // namespace dovetail::service
