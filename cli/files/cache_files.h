// --cache FILE. A file is replaced whole, so a kill leaves the old one, and another process reads the old or the new.
// Writers take turns, and each adds to what the last one saved.
#pragma once

#include <dovetail.hpp>
#include <map>
#include <mutex>
#include <string>

namespace dovetail::cli {

// The caches that a run or the lines of a batch name, each read once.
class CacheFiles {
 public:
  // Any thread may call it. A file that is missing or cannot be used opens as empty, but SPIR-V throws a Failure.
  dovetail_cache* open(const std::string& path);

  // Writes those that have gained something. The outputs stand without them, so a failure is only a warning.
  void save();

 private:
  std::mutex mutex_;
  std::map<std::string, Cache> caches_;
};

}  // namespace dovetail::cli
