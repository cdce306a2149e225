#include "cli/files/paths.h"

#include <algorithm>
#include <cctype>

#include "cli/failure.h"

namespace dovetail::cli {
namespace {

namespace fs = std::filesystem;

// Under any name and in any encoding: after blank lines and comments, a module starts with a capability.
bool reads_as_assembly(std::string_view start) {
  constexpr std::string_view kFirstWord = "OpCapability";
  constexpr std::string_view kSkipped(" \t\r\n\0\xef\xbb\xbf\xff\xfe", 10);
  size_t matched = 0;
  bool in_comment = false;
  for (const char c : start) {
    in_comment = c == ';' || (in_comment && c != '\n' && c != '\r');
    if (in_comment || kSkipped.find(c) != std::string_view::npos) continue;
    if (c != kFirstWord[matched]) return false;
    if (++matched == kFirstWord.size()) return true;
  }
  return false;
}

}  // namespace

std::string folder_of(const std::string& path) {
  // npos + 1 is 0.
  return path.substr(0, path.find_last_of(fs::path::preferred_separator == '/' ? "/" : "/\\") + 1);
}

fs::file_status follow_links(std::string& path, std::error_code& error) {
  constexpr int kMaxLinks = 40;
  for (int links = 0; links < kMaxLinks; ++links) {
    const fs::file_status status = fs::symlink_status(path, error);
    if (!fs::is_symlink(status) || path.starts_with("/proc/") || path.starts_with("/dev/fd/")) return status;
    path = (fs::path(path).parent_path() / fs::read_symlink(path)).string();
  }
  error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
  return {};
}

bool names_assembly(std::string_view path) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  const size_t dot = path.rfind('.');
  return dot != std::string_view::npos && std::ranges::equal(path.substr(dot), std::string_view(".spvasm"), {}, lower);
}

void refuse_to_replace_spirv(const std::string& path, std::string_view start) {
  if (start.starts_with("\x03\x02\x23\x07") || start.starts_with("\x07\x23\x02\x03") || names_assembly(path) ||
      reads_as_assembly(start)) {
    fail_usage(path, ": it holds SPIR-V, which an output would destroy");
  }
  if (start.starts_with("\x81"
                        "FOSSILIZEDB"))
    fail_usage(path, ": it is an archive, which an output would destroy");
}

}  // namespace dovetail::cli
