#include "cli/options/archive_options.h"

#include <algorithm>
#include <string_view>

#include "cli/failure.h"

namespace dovetail::cli {
namespace {

bool is_archive(const StageFile& file) {
  const auto same = [](char given, char lower) { return given == lower || given == lower - 'a' + 'A'; };
  const std::string_view path = file.path;
  return path.size() >= 4 && path[path.size() - 4] == '.' &&
         std::ranges::equal(path.substr(path.size() - 3), std::string_view("foz"), same);
}

}  // namespace

bool reads_archives(const Invocation& run) { return std::ranges::any_of(run.files, is_archive); }

void check_archive_options(const Invocation& run, const std::string& option_for_modules) {
  if (!reads_archives(run)) {
    if (!run.out_dir.empty() || run.pipeline_hash) fail_usage("--out-dir and --pipeline are for archives, named *.foz");
    return;
  }
  if (!std::ranges::all_of(run.files, is_archive)) fail_usage("archives and modules cannot be given together");
  if (!option_for_modules.empty())
    fail_usage(option_for_modules,
               " cannot be used with archives, whose pipelines have their own stages, layouts and state");
  if ((run.explain || run.options.log_ir != 0) && !run.pipeline_hash) {
    fail_usage("with archives, --explain and -d need --pipeline to pick one");
  }
}

}  // namespace dovetail::cli
