// C streams, which cost less to open than C++'s and say why they failed.
#pragma once

#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace dovetail::cli {

struct CloseStream {
  void operator()(std::FILE* stream) const {
    if (stream != stdin && stream != stdout) std::fclose(stream);
  }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

// We read and write files whole, so a buffer would only add a copy. Null on failure, with errno set.
inline Stream open_stream(const std::string& path, const char* mode) {
  Stream stream(std::fopen(path.c_str(), mode));
  if (stream) std::setvbuf(stream.get(), nullptr, _IONBF, 0);
  return stream;
}

inline Stream standard_stream(std::FILE* stream) {
#ifdef _WIN32
  _setmode(_fileno(stream), _O_BINARY);
#endif
  return Stream(stream);
}

inline std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace dovetail::cli
