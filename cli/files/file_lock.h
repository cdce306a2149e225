// Makes processes take turns at replacing a file. The system releases the lock of a process that is killed.
#pragma once

#include <string>

namespace dovetail::cli {

// Waits for its turn, and may create the file, empty. Where there can be no lock, it holds none.
class FileLock {
 public:
  explicit FileLock(const std::string& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
#ifdef _WIN32
  void* mutex_;
#else
  int file_ = -1;
#endif
};

}  // namespace dovetail::cli
