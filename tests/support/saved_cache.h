// Saved pipeline caches.
#pragma once

#include <cstring>
#include <dovetail.hpp>
#include <span>
#include <string>

#include "service/cache/key.h"

namespace dovetail::test {

constexpr size_t kCacheHeaderBytes = 40;

inline std::string save(const Cache& cache) {
  std::string saved(dovetail_cache_save(cache.get(), nullptr, 0), '\0');
  saved.resize(dovetail_cache_save(cache.get(), saved.data(), saved.size()));
  return saved;
}

// Makes the checksum, which ends the header, agree with what follows it.
inline std::string with_right_checksum(std::string saved) {
  if (saved.size() < kCacheHeaderBytes) return saved;
  const service::Key checksum = service::Key::of(std::as_bytes(std::span(saved)).subspan(kCacheHeaderBytes));
  std::memcpy(&saved[kCacheHeaderBytes - sizeof checksum], &checksum, sizeof checksum);
  return saved;
}

}  // namespace dovetail::test
