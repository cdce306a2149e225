// All that can fail comes first, and can be undone. A batch spends more time here than in translating, so each file
// takes the cheapest way that is safe:
//
//   new, on Linux       written with no name, then given its own, and removed after a failure
//   already right       only has its time renewed, at the end
//   any other file      written beside its target, and renamed over it at the end
//   a device or pipe    cannot be taken back, so written once the others are ready
#include "cli/files/output.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <list>
#include <utility>

#ifdef __linux__
#include <fcntl.h>
#include <unistd.h>
#endif

#include "cli/failure.h"
#include "cli/files/paths.h"
#include "cli/files/stream.h"

namespace dovetail::cli {
namespace {

namespace fs = std::filesystem;

class PendingFile {
 public:
  explicit PendingFile(const Output& output) : output_(output), target_(output.path) {}
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile() {
    stream_.reset();
    if (!created_.empty()) std::remove(created_.c_str());
  }

  void prepare() {
    // A link stays a link, even one that dangles.
    std::error_code error;
    const fs::file_status status = target_ == "-" ? fs::file_status(fs::file_type::fifo) : follow_links(target_, error);
    if (!fs::status_known(status)) fail(error);
    existed_ = fs::exists(status);
    if (!existed_ && create_whole()) return;
    if (existed_ && !fs::is_regular_file(status)) {
      way_ = Way::Device;
      stream_ = target_ == "-" ? standard_stream(stdout) : open_stream(target_, "ab");
      check(stream_ != nullptr);
    } else if (existed_ && is_already_right()) {
      way_ = Way::AlreadyRight;
    } else {
      way_ = Way::Replacement;
      while (!create(temporary_name())) continue;
      std::error_code ignored;  // Some file systems have no permissions.
      if (existed_) fs::permissions(created_, status.permissions(), ignored);
    }
  }

  void write_to_device() {
    if (way_ == Way::Device) write(output_.bytes);
  }

  void update_existing() {
    std::error_code error;
    if (way_ == Way::Replacement) fs::rename(created_, target_, error);
    if (error) fail(error);
    if (way_ != Way::AlreadyRight) return;
    // Unlike setting the time, writing needs no ownership.
    std::rewind(stream_.get());
    write(output_.bytes.substr(0, 1));
  }

  void keep() { created_.clear(); }

 private:
  enum class Way : uint8_t { New, AlreadyRight, Replacement, Device };

  [[noreturn]] void fail(std::error_code error) const { fail_input(output_.path, ": cannot write: ", error.message()); }
  void check(bool succeeded) const {
    if (!succeeded) fail(last_error());
  }

  std::string temporary_name() const {
    static std::atomic serial = static_cast<uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
    return concat(folder_of(target_), ".spirv2dxil-", serial++, ".tmp");
  }

  // Cheaper than renaming, and a kill leaves nothing behind. False where the system cannot do it.
  bool create_whole() {
#ifdef __linux__
    const int file = open((folder_of(target_) + ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0) return false;
    const std::string_view bytes = output_.bytes;
    if (std::cmp_equal(::write(file, bytes.data(), bytes.size()), bytes.size()) &&
        linkat(AT_FDCWD, concat("/proc/self/fd/", file).c_str(), AT_FDCWD, target_.c_str(), AT_SYMLINK_FOLLOW) == 0) {
      created_ = target_;
    }
    close(file);
#endif
    return !created_.empty();
  }

  // False if the file exists.
  bool create(const std::string& path) {
    stream_ = open_stream(path, "wbx");
    if (!stream_ && errno == EEXIST) return false;
    check(stream_ != nullptr);
    created_ = path;
    write(output_.bytes);
    return true;
  }

  // This also refuses a file that we may not write, which renaming would replace all the same.
  bool is_already_right() {
    stream_ = open_stream(target_, "r+b");
    check(stream_ != nullptr);
    constexpr size_t kLongestComment = 8192;
    std::string old(std::max(output_.bytes.size() + 1, kLongestComment), '\0');
    old.resize(std::fread(old.data(), 1, old.size(), stream_.get()));
    refuse_to_replace_spirv(target_, old);
    return old == output_.bytes;
  }

  void write(std::string_view bytes) {
    check(std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size());
    std::FILE* written = stream_.release();
    check((written == stdout ? std::fflush(written) : std::fclose(written)) == 0);
  }

  const Output& output_;
  std::string target_;
  Way way_ = Way::New;
  bool existed_ = false;
  std::string created_;
  Stream stream_;
};

}  // namespace

void write_outputs(std::span<const Output> outputs) {
  std::list<PendingFile> files;
  for (const Output& output : outputs) files.emplace_back(output).prepare();
  for (PendingFile& file : files) file.write_to_device();
  for (PendingFile& file : files) file.update_existing();
  for (PendingFile& file : files) file.keep();
}

}  // namespace dovetail::cli
