// What a path leads to.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace dovetail::cli {

// Up to and with the last separator, so it may be empty.
std::string folder_of(const std::string& path);

// Replaces `path` by the end of its symbolic links, which need not exist. It stops at a link to a descriptor, such as
// /dev/stdout leads to: the file behind that may be regular, but its owner keeps it open.
std::filesystem::file_status follow_links(std::string& path, std::error_code& error);

// Whether its name ends in .spvasm.
bool names_assembly(std::string_view path);

// Throws a Failure if a file that exists, and starts with `start`, is SPIR-V, its assembly or an archive. That is
// what an option whose value was forgotten takes for its file, as in `--reflect v.spv f.spv`.
void refuse_to_replace_spirv(const std::string& path, std::string_view start);

}  // namespace dovetail::cli
