#include "cli/files/cache_files.h"

#include <array>
#include <filesystem>
#include <new>
#include <string_view>

#include "cli/failure.h"
#include "cli/files/file_lock.h"
#include "cli/files/input.h"
#include "cli/files/output.h"
#include "cli/files/paths.h"
#include "cli/log.h"

namespace dovetail::cli {
namespace {

constexpr size_t kCacheBytes = size_t{256} << 20;

// Empty if there is none to read.
std::string read_saved(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  try {
    return read_file(path, kCacheBytes);
  } catch (const Failure& failure) {
    log_warning("", concat(failure.what(), "; the cache starts empty"));
    return {};
  }
}

void load(dovetail_cache* cache, std::string_view saved) {
  dovetail_cache_load(cache, saved.data(), saved.size(), nullptr);
}

}  // namespace

dovetail_cache* CacheFiles::open(const std::string& path) {
  const std::lock_guard lock(mutex_);
  if (const auto known = caches_.find(path); known != caches_.end()) return known->second.get();
  Cache cache = create(dovetail_cache_desc{.max_bytes = kCacheBytes});
  if (!cache) throw std::bad_alloc();
  const std::string saved = read_saved(path);
  std::string target = path;
  std::error_code ignored;
  if (is_regular_file(follow_links(target, ignored))) refuse_to_replace_spirv(target, saved);
  load(cache.get(), saved);
  return caches_.emplace(path, std::move(cache)).first->second.get();
}

void CacheFiles::save() {
  for (const auto& [path, cache] : caches_) {
    dovetail_cache_statistics statistics;
    dovetail_cache_get_statistics(cache.get(), &statistics);
    if (statistics.pipeline_misses + statistics.stage_misses == 0) continue;
    // Another process may have added to it since we read it.
    const FileLock lock(path);
    load(cache.get(), read_saved(path));
    std::string saved(dovetail_cache_save(cache.get(), nullptr, 0), '\0');
    dovetail_cache_save(cache.get(), saved.data(), saved.size());
    try {
      write_outputs(std::array{Output{path, saved}});
    } catch (const Failure& failure) {
      log_warning("", concat(failure.what(), "; the cache is not saved"));
    }
  }
}

}  // namespace dovetail::cli
