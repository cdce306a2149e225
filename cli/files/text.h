// Text from users and from modules.
#pragma once

#include <dovetail.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace dovetail::cli {

// Decimal, or hexadecimal after 0x.
std::optional<uint64_t> parse_unsigned(std::string_view text);

constexpr const char* kStageNames =
    "vertex, tess-ctrl, tess-eval, geometry, fragment, compute, task, mesh, raygen, miss, "
    "closest-hit, any-hit, intersection or callable";

// 0 if there is no such stage.
dovetail_stage parse_stage(std::string_view name);

constexpr const char* kDescriptorFlagNames =
    "descriptors-volatile, descriptors-static or descriptors-static-keeping-bounds-checks, and data-volatile, "
    "data-static-while-set or data-static";

// As DOVETAIL_DESCRIPTOR_FLAGS, or 0 if a name is unknown or two say different things of the descriptors.
uint32_t parse_descriptor_flags(std::span<const std::string> names);

// Valid UTF-8 on one line: a control character or a stray byte becomes \xNN.
std::string printable(std::string_view text);

// Such as "6.5".
std::string version_text(uint32_t version);

}  // namespace dovetail::cli
