#include "cli/batch.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "cli/failure.h"
#include "cli/files/batch_file.h"
#include "cli/files/input.h"
#include "cli/log.h"
#include "cli/run.h"

namespace dovetail::cli {
namespace {

bool execute_line(BatchLine& line, const std::string& path, const Invocation& defaults, Parser& parser,
                  CacheFiles& caches) {
  const std::string place = concat(path, ":", line.number);
  try {
    if (line.open_quote) fail_usage("a quote is not closed");
    const Invocation run = parser.parse(std::move(line.words), defaults);
    if (!run.batch.empty()) fail_usage("a batch cannot start another");
    execute(run, place, caches);
    return true;
  } catch (...) {
    report_failure(place);
    return false;
  }
}

}  // namespace

int execute_batch(const Invocation& command, Parser& parser, CacheFiles& caches) {
  std::vector<BatchLine> lines = split_batch(read_text_file(command.batch));
  Invocation defaults = command;
  defaults.batch.clear();

  std::atomic<size_t> next = 0;
  std::atomic<size_t> done = 0;
  std::atomic<size_t> failed = 0;
  const auto work = [&](Parser& own_parser) {
    for (size_t i = next++; i < lines.size(); i = next++) {
      if (!execute_line(lines[i], command.batch, defaults, own_parser, caches)) ++failed;
      show_progress(++done, lines.size());
    }
  };

  const size_t jobs =
      std::min<size_t>(command.jobs != 0 ? command.jobs : std::thread::hardware_concurrency(), lines.size());
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < jobs; ++i) {
    others.push_back(std::async(std::launch::async, [&] {
      Parser own_parser;
      work(own_parser);
    }));
  }
  work(parser);
  for (std::future<void>& other : others) other.get();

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
