// One run: reads its files, makes their pipelines and writes the outputs.
#pragma once

#include <string_view>

#include "cli/files/cache_files.h"
#include "cli/options/invocation.h"

namespace dovetail::cli {

// `place` goes before each message. Throws a Failure.
void execute(const Invocation& run, std::string_view place, CacheFiles& caches);

// Throws a Failure that starts with `place` if Microsoft's validator refuses a container.
void validate_pipeline(const dovetail_pipeline& pipeline, const std::string& place);

// Logs the exception that is being handled, and returns the exit code for it.
int report_failure(std::string_view place);

}  // namespace dovetail::cli
