#include "cli/files/file_uses.h"

#include <filesystem>
#include <utility>

#ifdef _WIN32
#include <algorithm>
#include <cctype>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "cli/failure.h"
#include "cli/files/paths.h"

namespace dovetail::cli {
namespace {

using Role = FileUse::Role;

#ifdef _WIN32

void identify(FileUse& use) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (use.path == "-" || fs::is_other(fs::status(use.path, error))) return;
  use.file = fs::weakly_canonical(fs::absolute(use.path, error), error).string();
  std::ranges::transform(use.file, use.file.begin(), [](unsigned char c) { return std::tolower(c); });
  use.entry = use.file;
}

#else

std::string number_of(const struct stat& file) { return concat(file.st_dev, ":", file.st_ino); }

void identify(FileUse& use) {
  struct stat found {};
  std::string target = use.path;
  std::error_code error;
  const std::filesystem::file_status status =
      target == "-" ? std::filesystem::file_status() : follow_links(target, error);
  const bool is_stream = target == "-" || is_symlink(status);
  if (!is_stream && !is_regular_file(status) && status.type() != std::filesystem::file_type::not_found) return;

  const int standard = use.role == Role::Output ? STDOUT_FILENO : STDIN_FILENO;
  const bool regular = (is_stream || exists(status)) &&
                       (target == "-" ? fstat(standard, &found) : stat(target.c_str(), &found)) == 0 &&
                       S_ISREG(found.st_mode);
  if (regular) use.file = number_of(found);
  if (is_stream) return;
  if (regular && found.st_nlink == 1) {
    use.entry = use.file;
  } else if (stat((folder_of(target) + ".").c_str(), &found) == 0) {
    use.entry = concat(number_of(found), "/", target.substr(folder_of(target).size()));
    if (!regular) use.file = use.entry;
  }
}

#endif

[[noreturn]] void fail_clash(const FileUse& use, const FileUse& other, const char* problem) {
  std::string where;
  if (other.path != use.path) where = concat(" as ", other.path);
  if (other.line != use.line) where += other.line == 0 ? " on the command line" : concat(" on line ", other.line);
  fail_usage(use.path, ": it is ", problem, where.empty() ? "" : "; it is also named", where);
}

}  // namespace

FileUse::FileUse(Role used_as, std::string spelling, uint32_t batch_line)
    : role(used_as), path(std::move(spelling)), line(batch_line) {
  identify(*this);
}

std::vector<FileUse> files_of(const Invocation& run, uint32_t batch_line) {
  std::vector<FileUse> uses;
  const auto add = [&](Role role, const std::string& path) {
    if (!path.empty()) uses.emplace_back(role, path, batch_line);
  };
  for (const StageFile& file : run.files) {
    add(Role::Input, file.path);
    add(Role::Output, file.output);
  }
  for (const std::string& library : run.libraries) add(Role::Input, library);
  for (const auto field : kInputFields) add(Role::Input, run.*field);
  for (const auto field : kOutputFields) add(Role::Output, run.*field);
  add(Role::Cache, run.cache);
  return uses;
}

void FileUses::add(const std::vector<FileUse>& uses) {
  for (const FileUse& use : uses) {
    if (use.role != Role::Output) {
      Index& index = use.role == Role::Input ? inputs_ : use.role == Role::Cache ? caches_ : unknown_;
      if (!use.file.empty()) index.emplace(use.file, &use);
    } else if (!use.entry.empty() && !first_outputs_.emplace(use.entry, &use).second) {
      second_outputs_.emplace(use.entry, &use);
    }
  }
}

void FileUses::check(const std::vector<FileUse>& uses) const {
  const auto refuse = [](const FileUse& use, const Index& index, const std::string& key, const char* problem) {
    const auto other = index.find(key);
    if (other != index.end() && other->second != &use) fail_clash(use, *other->second, problem);
  };
  for (const FileUse& use : uses) {
    if (use.role == Role::Cache) refuse(use, inputs_, use.file, "both an input and the cache");
    if (use.role != Role::Output) continue;
    refuse(use, inputs_, use.file, "both an input and an output");
    refuse(use, caches_, use.file, "both the cache and an output");
    refuse(use, unknown_, use.file, "an output, and perhaps the input of a line that cannot be read");
    refuse(use, first_outputs_, use.entry, "named for two outputs");
    refuse(use, second_outputs_, use.entry, "named for two outputs");
  }
}

}  // namespace dovetail::cli
