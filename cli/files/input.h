// Reads files. Each function throws a Failure that names the file, and takes "-" for standard input.
#pragma once

#include <cstddef>
#include <string>

namespace dovetail::cli {

constexpr size_t kMaxInputBytes = size_t{64} << 20;

std::string read_file(const std::string& path, size_t limit = kMaxInputBytes);

// As UTF-8 with \n line ends, however an editor saved it.
std::string read_text_file(const std::string& path);

}  // namespace dovetail::cli
