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
#include "cli/files/stream.h"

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
    if (!created_.empty()) std::remove(created_.c_str());
  }

  void prepare() {
    const fs::file_status status = target_ == "-" ? fs::file_status(fs::file_type::fifo) : follow_links();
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

  bool is_same_file(const PendingFile& other) const {
    return way_ != Way::Device && other.way_ != Way::Device && name() == other.name() &&
           fs::equivalent(folder(), other.folder());
  }

  // Asking costs two system calls, so only a file that changes or has the same name is compared.
  bool overwrites(std::string_view input) const {
    std::error_code missing;
    if (way_ == Way::Device || input == "-") return false;
    return (way_ == Way::Replacement || input.ends_with(name())) && fs::equivalent(input, target_, missing);
  }

  bool overwrites_spirv() const { return held_spirv_; }

 private:
  enum class Way : uint8_t { New, AlreadyRight, Replacement, Device };

  [[noreturn]] void fail(std::error_code error) const { fail_input(output_.path, ": cannot write: ", error.message()); }
  void check(bool succeeded) const {
    if (!succeeded) fail(last_error());
  }

  // npos + 1 is 0.
  size_t folder_length() const { return target_.find_last_of(fs::path::preferred_separator == '/' ? "/" : "/\\") + 1; }
  std::string_view name() const { return std::string_view(target_).substr(folder_length()); }

  std::string folder() const { return target_.substr(0, folder_length()) + "."; }

  std::string temporary_name() const {
    static std::atomic serial = static_cast<uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
    return concat(target_.substr(0, folder_length()), ".spirv2dxil-", serial++, ".tmp");
  }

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

  // Cheaper than renaming, and a kill leaves nothing behind. False where the system cannot do it.
  bool create_whole() {
#ifdef __linux__
    const int file = open(folder().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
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
    std::string old(output_.bytes.size() + 1, '\0');
    old.resize(std::fread(old.data(), 1, old.size(), stream_.get()));
    held_spirv_ = old.starts_with("\x03\x02\x23\x07") || old.starts_with("\x07\x23\x02\x03");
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
  bool held_spirv_ = false;
  std::string created_;
  Stream stream_;
};

}  // namespace

void write_outputs(std::span<const Output> outputs, std::span<const std::string_view> inputs) {
  std::list<PendingFile> files;
  for (const Output& output : outputs) {
    PendingFile& added = files.emplace_back(output);
    added.prepare();
    if (std::ranges::any_of(inputs, [&](std::string_view input) { return added.overwrites(input); })) {
      fail_usage(output.path, ": it is both an input and an output");
    }
    // As after `--reflect v.spv f.spv`, where the option has taken the first stage for its file.
    if (added.overwrites_spirv()) fail_usage(output.path, ": it holds SPIR-V, which an output would destroy");
    for (const PendingFile& earlier : files) {
      if (&earlier != &added && added.is_same_file(earlier)) fail_usage(output.path, ": it is named for two outputs");
    }
  }
  for (PendingFile& file : files) file.write_to_device();
  for (PendingFile& file : files) file.update_existing();
  for (PendingFile& file : files) file.keep();
}

}  // namespace dovetail::cli
