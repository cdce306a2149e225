#include "cli/files/file_lock.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace dovetail::cli {

#ifdef _WIN32

// An open file cannot be replaced here, so one mutex serves for all files.
FileLock::FileLock(const std::string& /*path*/) : mutex_(CreateMutexA(nullptr, FALSE, "spirv2dxil-file-lock")) {
  WaitForSingleObject(mutex_, INFINITE);
}

FileLock::~FileLock() {
  ReleaseMutex(mutex_);
  CloseHandle(mutex_);
}

#else

// The process before us may have replaced the file that we waited for. Then we wait for the new one.
FileLock::FileLock(const std::string& path) {
  while (true) {
    file_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    struct stat held {};
    struct stat named {};
    if (file_ < 0 || flock(file_, LOCK_EX) != 0 || fstat(file_, &held) != 0) return;
    if (stat(path.c_str(), &named) != 0 || (held.st_dev == named.st_dev && held.st_ino == named.st_ino)) return;
    close(file_);
  }
}

FileLock::~FileLock() {
  if (file_ >= 0) close(file_);
}

#endif

}  // namespace dovetail::cli
