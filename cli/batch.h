// --batch FILE -j N.
#pragma once

#include "cli/files/cache_files.h"
#include "cli/files/file_uses.h"
#include "cli/options/invocation.h"
#include "cli/options/parser.h"

namespace dovetail::cli {

// Does a run for each line, with the command's other options as defaults. `uses` has the command's files.
// Returns the exit code.
int execute_batch(const Invocation& command, Parser& parser, FileUses uses, CacheFiles& caches);

}  // namespace dovetail::cli
