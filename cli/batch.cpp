#include "cli/batch.h"

#include <atomic>
#include <optional>
#include <vector>

#include "cli/failure.h"
#include "cli/files/batch_file.h"
#include "cli/files/input.h"
#include "cli/jobs.h"
#include "cli/log.h"
#include "cli/options/archive_options.h"
#include "cli/run.h"

namespace dovetail::cli {
namespace {

struct Job {
  uint32_t line = 0;
  std::optional<Invocation> run;  // None if the line cannot be read.
  std::vector<FileUse> files;
};

Job read_line(const BatchLine& line, const std::string& path, const Invocation& defaults, Parser& parser) {
  const std::string place = concat(path, ":", line.number);
  Job job{line.number};
  try {
    if (line.open_quote) fail_usage("a quote is not closed");
    for (const std::string& word : line.doubtful_words) {
      log_warning(place,
                  concat("a backslash is read as an escape, which gives ", word, "; single quotes would keep it"));
    }
    Invocation run = parser.parse(line.words, defaults);
    if (!run.batch.empty()) fail_usage("a batch cannot start another");
    if (reads_archives(run)) fail_usage("archives go on the command line, and not in a batch");
    job.files = files_of(run, line.number);
    job.run = std::move(run);
  } catch (...) {
    report_failure(place);
    // Any of its words may be an input, which a slip on this line must not expose to the others.
    for (const std::string& word : line.words) job.files.emplace_back(FileUse::Role::Unknown, word, line.number);
  }
  return job;
}

bool execute_line(const Job& job, const std::string& path, const FileUses& uses, CacheFiles& caches) {
  if (!job.run) return false;
  const std::string place = concat(path, ":", job.line);
  try {
    uses.check(job.files);
    execute(*job.run, place, caches);
    return true;
  } catch (...) {
    report_failure(place);
    return false;
  }
}

}  // namespace

int execute_batch(const Invocation& command, Parser& parser, FileUses uses, CacheFiles& caches) {
  const std::vector<BatchLine> lines = split_batch(read_text_file(command.batch));
  Invocation defaults = command;
  defaults.batch.clear();
  const size_t threads = thread_count(command.jobs, lines.size());

  // Every line is read before any runs, since one's output may be a later one's input.
  std::vector<Job> jobs(lines.size());
  std::vector<std::optional<Parser>> parsers(threads);
  in_parallel(lines.size(), threads, [&](size_t i, size_t thread) {
    if (thread != 0 && !parsers[thread]) parsers[thread].emplace();
    jobs[i] = read_line(lines[i], command.batch, defaults, thread == 0 ? parser : *parsers[thread]);
  });
  for (const Job& job : jobs) uses.add(job.files);

  std::atomic<size_t> done = 0;
  std::atomic<size_t> failed = 0;
  in_parallel(jobs.size(), threads, [&](size_t i, size_t /*thread*/) {
    if (!execute_line(jobs[i], command.batch, uses, caches)) ++failed;
    show_progress(++done, jobs.size());
  });

  const std::string summary =
      concat(lines.size() - failed, " of ", lines.size(), " lines succeeded, ", failed.load(), " failed");
  if (failed != 0) {
    log_error(command.batch, summary);
  } else if (!command.quiet) {
    log_note(command.batch, summary);
  }
  return failed != 0 ? kBadInput : 0;
}

}  // namespace dovetail::cli
