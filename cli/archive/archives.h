// spirv2dxil ARCHIVE.foz...: translates every pipeline that Fossilize recorded.
#pragma once

#include "cli/files/cache_files.h"
#include "cli/options/invocation.h"

namespace dovetail::cli {

// By the names of its files.
bool reads_archives(const Invocation& run);

// Throws a Failure if the run has options that make no sense with its kind of files. `option_for_modules` names one
// that was given and that only modules take, or is empty.
void check_archive_options(const Invocation& run, const std::string& option_for_modules);

// Returns the exit code.
int execute_archives(const Invocation& run, CacheFiles& caches);

}  // namespace dovetail::cli
