// --layout FILE, and the options that change a layout.
#pragma once

#include <dovetail.hpp>

#include "cli/options/invocation.h"

namespace dovetail::cli {

void apply_layout_options(const Invocation& run, dovetail_layout_desc& desc);

// Null if the run leaves all bindings to the defaults. Throws a Failure that names the file and the field.
Layout make_layout(const Invocation& run);

}  // namespace dovetail::cli
