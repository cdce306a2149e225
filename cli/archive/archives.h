// spirv2dxil ARCHIVE.foz...: translates every pipeline that Fossilize recorded.
#pragma once

#include "cli/files/cache_files.h"
#include "cli/options/invocation.h"

namespace dovetail::cli {

// Returns the exit code.
int execute_archives(const Invocation& run, CacheFiles& caches);

}  // namespace dovetail::cli
