// A run whose files are patchable containers: --spec sets their constants, and nothing is translated.
#pragma once

#include <dovetail.h>

#include <span>
#include <string_view>
#include <vector>

#include "cli/options/invocation.h"

namespace dovetail::cli {

inline bool is_container(std::string_view bytes) { return bytes.starts_with("DXBC"); }

// Empty for a container that is not patchable.
std::vector<dovetail_baked_constant> baked_constants_of(std::string_view container);

// `contents` holds the bytes of each of the run's files. Throws a Failure.
void patch_files(const Invocation& run, std::span<const std::string_view> contents, std::string_view place);

}  // namespace dovetail::cli
