#include "ir/base/error.h"

#include <algorithm>
#include <cstdarg>
#include <cstdio>

namespace dovetail::ir {

// NOLINTBEGIN(clang-analyzer-valist.Uninitialized): the analyser loses va_start after the first file of a run.

void fail(ErrorKind kind, uint32_t word, const char* format, ...) {
  Error error;
  error.kind = kind;
  error.word = word;
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(error.message.data(), error.message.size(), format, arguments);
  va_end(arguments);
  throw Error(error);
}

void append_format(String& text, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const auto length = static_cast<size_t>(std::max(std::vsnprintf(nullptr, 0, format, arguments), 0));
  va_end(arguments);
  text.resize(text.size() + length);
  va_start(arguments, format);
  std::vsnprintf(text.data() + text.size() - length, length + 1, format, arguments);
  va_end(arguments);
}

// NOLINTEND(clang-analyzer-valist.Uninitialized)

}  // namespace dovetail::ir
