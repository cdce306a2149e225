// All that goes to standard error. Any thread may call these.
#pragma once

#include <dovetail.h>

#include <cstddef>
#include <string_view>

namespace dovetail::cli {

// `place` is a line of a batch file, or empty. Later lines of a message are indented under its first.
void log_error(std::string_view place, std::string_view message);
void log_warning(std::string_view place, std::string_view message);
void log_note(std::string_view place, std::string_view message);
void log_verbatim(std::string_view text);

// For a dovetail_logger.
void log_ir(void* user, dovetail_log_level level, const char* message);

// Only on a terminal, where the next message replaces it.
void show_progress(size_t done, size_t total);

}  // namespace dovetail::cli
