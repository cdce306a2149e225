// Files and other programs. Everything here throws std::runtime_error when it cannot do its job.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dovetail::test {

// A new folder, which goes with the object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  std::string file(std::string_view name) const { return (path_ / name).string(); }

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

// The bytes of a vector or span.
template <class Items>
std::string_view as_text(const Items& items) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

struct ProgramResult {
  int status;  // Negative if a signal ended the program.
  std::string out;
  std::string error;
};

// The first argument is the program's path. No shell is involved.
ProgramResult run_program(const std::vector<std::string>& arguments);

}  // namespace dovetail::test
