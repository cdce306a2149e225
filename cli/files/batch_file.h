// Splits a batch file into commands, and those into words, as a POSIX shell would. Nothing is expanded, and a path
// that is typed with backslashes keeps them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dovetail::cli {

struct BatchLine {
  uint32_t number = 0;  // Where it starts: a backslash at the end of a line continues it.
  std::vector<std::string> words;
  std::vector<std::string> doubtful_words;  // Those that lost a backslash which may have been a path's.
  bool open_quote = false;                  // Unlike a shell's, it ends with its line, so that it spoils no others.
};

// Leaves out blank lines and comments.
std::vector<BatchLine> split_batch(std::string_view text);

}  // namespace dovetail::cli
