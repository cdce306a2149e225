#include "cli/log.h"

#include <spdlog/details/os.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>
#include <mutex>
#include <string>

#include "cli/files/text.h"

namespace dovetail::cli {
namespace {

// Made on first use: a run that succeeds has nothing to say.
struct Console {
  Console() { logger.set_pattern("%n: %v"); }

  void clear_progress() {
    if (progress_width != 0) std::fprintf(stderr, "\r%*s\r", std::exchange(progress_width, 0), "");
  }

  spdlog::logger logger{"spirv2dxil", std::make_shared<spdlog::sinks::stderr_sink_st>()};
  std::mutex mutex;
  int progress_width = 0;
  std::chrono::steady_clock::time_point progress_time;
};

Console& console() {
  static Console made;
  return made;
}

void log(spdlog::level::level_enum level, const char* label, std::string_view place, std::string_view message) {
  std::string text = place.empty() ? label : printable(place) + ": " + label;
  for (size_t start = 0; start < message.size();) {
    const size_t end = std::min(message.find('\n', start), message.size());
    text += (start == 0 ? ": " : "\n    ") + printable(message.substr(start, end - start));
    start = end + 1;
  }
  const std::lock_guard lock(console().mutex);
  console().clear_progress();
  console().logger.log(level, spdlog::string_view_t(text));
}

}  // namespace

void log_error(std::string_view place, std::string_view message) { log(spdlog::level::err, "error", place, message); }
void log_warning(std::string_view place, std::string_view message) {
  log(spdlog::level::warn, "warning", place, message);
}
void log_note(std::string_view place, std::string_view message) { log(spdlog::level::info, "note", place, message); }

void log_verbatim(std::string_view text) {
  const std::lock_guard lock(console().mutex);
  console().clear_progress();
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void log_ir(void* /*user*/, dovetail_log_level level, const char* message) {
  if (level == DOVETAIL_LOG_IR) log_verbatim(message);
}

void show_progress(size_t done, size_t total) {
  static const bool kOnTerminal = spdlog::details::os::in_terminal(stderr);
  if (!kOnTerminal) return;
  const std::lock_guard lock(console().mutex);
  const auto now = std::chrono::steady_clock::now();
  if (now - console().progress_time < std::chrono::milliseconds(50) && done != total) return;
  console().progress_time = now;
  console().progress_width = std::fprintf(stderr, "\r[%zu/%zu]", done, total);
  if (done == total) console().clear_progress();
}

}  // namespace dovetail::cli
