#include "cli/files/input.h"

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "cli/failure.h"
#include "cli/files/stream.h"

namespace dovetail::cli {
namespace {

// PowerShell's > and Notepad's "Unicode" write it.
std::string from_utf16(const std::string& path, std::string_view bytes) {
  const size_t low = bytes[0] == '\xff' ? 0 : 1;
  std::u16string units;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    units +=
        static_cast<char16_t>(static_cast<uint8_t>(bytes[i + low]) | static_cast<uint8_t>(bytes[i + 1 - low]) << 8);
  }
  try {
    const std::u8string text = std::filesystem::path(units).u8string();
    return {text.begin(), text.end()};
  } catch (const std::system_error&) {
    fail_input(path, ": it starts like UTF-16, but is not; save it as UTF-8");
  }
}

}  // namespace

std::string read_file(const std::string& path, size_t limit) {
  const Stream stream = path == "-" ? standard_stream(stdin) : open_stream(path, "rb");
  if (!stream) fail_input(path, ": cannot read: ", last_error().message());
  // A pipe has no size to ask for.
  std::string bytes;
  std::array<char, size_t{32} << 10> piece;
  for (size_t count = piece.size(); count == piece.size();) {
    count = std::fread(piece.data(), 1, piece.size(), stream.get());
    if (count > limit - bytes.size()) fail_input(path, ": it is over the limit of ", limit >> 20, " MB");
    bytes.append(piece.data(), count);
  }
  if (std::ferror(stream.get()) != 0) fail_input(path, ": cannot read: ", last_error().message());
  return bytes;
}

std::string read_text_file(const std::string& path) {
  std::string bytes = read_file(path);
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) bytes = from_utf16(path, bytes);
  if (bytes.find('\0') != std::string::npos) fail_input(path, ": it is not text; save it as UTF-8");
  std::string text;
  text.reserve(bytes.size());
  for (size_t i = bytes.starts_with("\xef\xbb\xbf") ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes[i] == '\r' && bytes[i + 1] == '\n') continue;
    text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  return text;
}

}  // namespace dovetail::cli
