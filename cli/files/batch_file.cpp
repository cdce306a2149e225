#include "cli/files/batch_file.h"

#include <algorithm>

namespace dovetail::cli {
namespace {

class Splitter {
 public:
  explicit Splitter(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }

  BatchLine next_line() {
    BatchLine line{number_++};
    while (!at_line_end()) {
      if (take(" ") || take("\t") || take_continuation()) continue;
      if (take("#")) {
        take_until("\n");
      } else {
        read_word(line);
      }
    }
    take("\n");
    return line;
  }

 private:
  bool at_line_end() const { return rest_.empty() || rest_.front() == '\n'; }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string_view take_count(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_until(std::string_view stops) {
    return take_count(static_cast<size_t>(std::ranges::find_first_of(rest_, stops) - rest_.begin()));
  }

  bool take_continuation() {
    if (!take("\\\n")) return false;
    ++number_;
    return true;
  }

  void read_word(BatchLine& line) {
    std::string& word = line.words.emplace_back();
    while (true) {
      word += take_until(" \t\n\\'\"");
      if (take_continuation()) continue;
      if (take("\\")) {
        word += take_count(1);
      } else if (take("'")) {
        word += take_until("'\n");
        line.open_quote = !take("'");
      } else if (take("\"")) {
        read_double_quoted(word);
        line.open_quote = !take("\"");
      } else {
        return;
      }
    }
  }

  // Here a backslash escapes only these four characters, so a path with backslashes survives.
  void read_double_quoted(std::string& word) {
    while (true) {
      word += take_until("\"\\\n");
      if (take_continuation()) continue;
      if (!take("\\")) return;
      word += rest_.substr(0, 1).find_first_of("\"\\$`") == 0 ? take_count(1) : "\\";
    }
  }

  std::string_view rest_;
  uint32_t number_ = 1;
};

}  // namespace

std::vector<BatchLine> split_batch(std::string_view text) {
  std::vector<BatchLine> lines;
  for (Splitter splitter(text); !splitter.done();) {
    if (BatchLine line = splitter.next_line(); !line.words.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace dovetail::cli
