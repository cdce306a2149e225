// Each file is written beside its target and renamed over it once all are complete. Devices and pipes cannot be
// replaced or taken back, so they are written in place: after the temporary files, and before the first rename.
#include "cli/output.h"

#include <atomic>
#include <chrono>
#include <filesystem>
#include <list>

#include "cli/failure.h"
#include "cli/stream.h"

namespace dovetail::cli {
namespace {

namespace fs = std::filesystem;

// /dev/stdout leads here. The file behind it may be regular, but its owner keeps it open.
bool names_a_descriptor(const std::string& path) { return path.starts_with("/proc/") || path.starts_with("/dev/fd/"); }

class PendingFile {
 public:
  explicit PendingFile(const Output& output) : output_(output), target_(output.path) {}
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile() {
    stream_.reset();
    if (!temporary_.empty()) std::remove(temporary_.c_str());
  }

  void prepare() {
    if (target_ == "-") {
      stream_ = standard_stream(stdout);
      return;
    }
    const fs::file_status status = follow_links();
    if (fs::exists(status) && !fs::is_regular_file(status)) {
      stream_ = open_stream(target_, "ab");
      check(stream_ != nullptr);
      return;
    }
    // Renaming would replace a file that we may not write.
    if (fs::exists(status)) check(open_stream(target_, "r+b") != nullptr);
    create_temporary();
    write();
    std::error_code ignored;  // Some file systems have no permissions.
    if (fs::exists(status)) fs::permissions(temporary_, status.permissions(), ignored);
  }

  void write_in_place() {
    if (stream_) write();
  }

  void rename() {
    if (temporary_.empty()) return;
    std::error_code error;
    fs::rename(temporary_, target_, error);
    if (error) fail(error);
    temporary_.clear();
  }

  bool replaces_same_file(const PendingFile& other) const {
    if (temporary_.empty() || other.temporary_.empty() || name() != other.name()) return false;
    return fs::weakly_canonical(fs::absolute(target_)) == fs::weakly_canonical(fs::absolute(other.target_));
  }

 private:
  [[noreturn]] void fail(std::error_code error) const { fail_input(output_.path, ": cannot write: ", error.message()); }
  void check(bool succeeded) const {
    if (!succeeded) fail(last_error());
  }

  // npos + 1 is 0.
  size_t folder_length() const { return target_.find_last_of(fs::path::preferred_separator == '/' ? "/" : "/\\") + 1; }
  std::string_view name() const { return std::string_view(target_).substr(folder_length()); }

  // So that a link stays a link, even one that dangles.
  fs::file_status follow_links() {
    constexpr int kMaxLinks = 40;
    std::error_code error;
    for (int links = 0; links < kMaxLinks; ++links) {
      const fs::file_status status = fs::symlink_status(target_, error);
      if (!fs::status_known(status)) fail(error);
      if (!fs::is_symlink(status) || names_a_descriptor(target_)) return status;
      target_ = (fs::path(target_).parent_path() / fs::read_symlink(target_)).string();
    }
    fail(std::make_error_code(std::errc::too_many_symbolic_link_levels));
  }

  void create_temporary() {
    static std::atomic<uint64_t> serial =
        static_cast<uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
    while (!stream_) {
      std::string path = concat(target_.substr(0, folder_length()), ".spirv2dxil-", serial++, ".tmp");
      stream_ = open_stream(path, "wbx");
      check(stream_ || errno == EEXIST);
      if (stream_) temporary_ = std::move(path);
    }
  }

  void write() {
    check(std::fwrite(output_.bytes.data(), 1, output_.bytes.size(), stream_.get()) == output_.bytes.size());
    std::FILE* written = stream_.release();
    check((written == stdout ? std::fflush(written) : std::fclose(written)) == 0);
  }

  const Output& output_;
  std::string target_;
  std::string temporary_;
  Stream stream_;
};

}  // namespace

void write_outputs(std::span<const Output> outputs) {
  std::list<PendingFile> files;
  for (const Output& output : outputs) {
    PendingFile& added = files.emplace_back(output);
    added.prepare();
    for (const PendingFile& earlier : files) {
      if (&earlier != &added && added.replaces_same_file(earlier))
        fail_usage(output.path, ": it is named for two outputs");
    }
  }
  for (PendingFile& file : files) file.write_in_place();
  for (PendingFile& file : files) file.rename();
}

}  // namespace dovetail::cli
