#include "cli/files/batch_file.h"

#include <algorithm>
#include <utility>

namespace dovetail::cli {
namespace {

// A backslash escapes these wherever it stands: no path has one after a separator.
constexpr std::string_view kAlwaysEscaped = " \t'\"";
// Shells, and the tools that write for them, escape these too.
constexpr std::string_view kShellEscaped = "\\!#$&()*,:;<=>?@[]^`{|}~";
// Those of them with which a name can start on Windows.
constexpr std::string_view kNameStarts = "!#$&(),;=@[]^`{}~";

bool is_one_of(std::string_view next, std::string_view letters) { return next.find_first_of(letters) == 0; }

// A word is read both ways. A backslash that no shell would need, as in out\sky, shows that it is a typed path.
struct Word {
  void add(std::string_view text) {
    as_escaped += text;
    as_path += text;
  }

  std::string as_escaped;
  std::string as_path;
  bool is_path = false;
  bool doubtful_as_escaped = false;
  bool doubtful_as_path = false;
};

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
    Word word;
    while (true) {
      word.add(take_until(" \t\n\\'\""));
      if (take_continuation()) continue;
      if (take("\\")) {
        read_escape(word, false);
      } else if (take("'")) {
        word.add(take_until("'\n"));
        line.open_quote = !take("'");
      } else if (take("\"")) {
        read_double_quoted(word);
        line.open_quote = !take("\"");
      } else {
        break;
      }
    }
    line.words.push_back(std::move(word.is_path ? word.as_path : word.as_escaped));
    if (word.is_path ? word.doubtful_as_path : word.doubtful_as_escaped)
      line.doubtful_words.push_back(line.words.back());
  }

  void read_double_quoted(Word& word) {
    while (true) {
      word.add(take_until("\"\\\n"));
      if (take_continuation()) continue;
      if (!take("\\")) return;
      read_escape(word, true);
    }
  }

  // What follows a backslash. Between double quotes, a shell's escapes only four characters.
  void read_escape(Word& word, bool quoted) {
    const std::string_view next = rest_.substr(0, 1);
    const bool at_start = word.as_path.empty();
    if (is_one_of(next, quoted ? "\"" : kAlwaysEscaped)) return word.add(take_count(1));
    if (!is_one_of(next, quoted ? "\\$`" : kShellEscaped)) {
      word.is_path = true;
      return word.add("\\");
    }
    const bool doubled = take_count(1) == "\\";
    const bool names_a_server = doubled && at_start && !rest_.starts_with('\\');
    const bool may_separate = !at_start && is_one_of(next, kNameStarts);
    if (names_a_server || (!doubled && !quoted)) word.as_path += '\\';
    word.add(next);
    word.doubtful_as_escaped |= names_a_server || may_separate;
    word.doubtful_as_path |= quoted && may_separate;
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
