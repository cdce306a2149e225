// Which runs read archives, and which options go with them.
#pragma once

#include <string>

#include "cli/options/invocation.h"

namespace dovetail::cli {

// By the names of its files.
bool reads_archives(const Invocation& run);

// Throws a Failure if the run has options that make no sense with its kind of files. `option_for_modules` names one
// that was given and that only modules take, or is empty.
void check_archive_options(const Invocation& run, const std::string& option_for_modules);

}  // namespace dovetail::cli
