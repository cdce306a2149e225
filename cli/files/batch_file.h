// Splits a batch file into commands, and those into words, as a POSIX shell would. Nothing is expanded.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dovetail::cli {

struct BatchLine {
  uint32_t number = 0;  // Where it starts: a backslash at the end of a line continues it.
  std::vector<std::string> words;
  bool open_quote = false;  // Unlike a shell's, it ends with its line, so that it spoils no others.
};

// Leaves out blank lines and comments.
std::vector<BatchLine> split_batch(std::string_view text);

}  // namespace dovetail::cli
