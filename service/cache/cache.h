// A map from keys to shared blocks, bounded in bytes, which drops what was used longest ago. One lock guards it, and is
// never held while translating: two threads that miss the same key both do the work, and the first result stays.
#pragma once

#include <dovetail.h>

#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <span>
#include <unordered_map>

#include "ir/base/arena.h"
#include "service/api/boundary.h"
#include "service/cache/key.h"
#include "service/cache/shared_bytes.h"

namespace dovetail::service {

enum class CacheKind : uint8_t { Pipeline, Stage };

// Unlike an arena, it gives memory back.
template <class T>
struct SourceAllocator {
  using value_type = T;

  explicit SourceAllocator(const ir::MemorySource& from) : source(&from) {}
  template <class U>
  SourceAllocator(const SourceAllocator<U>& other) : source(other.source) {}  // NOLINT(google-explicit-constructor)

  // NOLINTNEXTLINE(bugprone-sizeof-expression)
  T* allocate(size_t count) { return static_cast<T*>(service::allocate(*source, count * sizeof(T))); }
  void deallocate(T* items, size_t /*count*/) noexcept { source->release(source->user, static_cast<void*>(items)); }
  bool operator==(const SourceAllocator&) const = default;

  const ir::MemorySource* source;
};

class Cache {
 public:
  Cache(const ir::MemorySource& source, size_t max_bytes);

  const ir::MemorySource& source() const { return source_; }

  // Empty on a miss. Keys of different kinds must differ.
  SharedBytes find(CacheKind kind, const Key& key);
  void insert(CacheKind kind, const Key& key, const SharedBytes& block);
  dovetail_cache_statistics statistics();

  // These three are in cache_file.cpp.
  size_t saved_size();
  size_t save(std::span<std::byte> buffer);
  void load(Bytes saved);

 private:
  struct Entry {
    Key key;
    CacheKind kind;
    SharedBytes block;
  };
  struct KeyHash {
    size_t operator()(const Key& key) const noexcept { return static_cast<size_t>(key.low); }
  };
  using Entries = std::list<Entry, SourceAllocator<Entry>>;
  using Index = std::unordered_map<Key, Entries::iterator, KeyHash, std::equal_to<>,
                                   SourceAllocator<std::pair<const Key, Entries::iterator>>>;

  // With the block's header, two nodes and a bucket.
  static size_t cost_of(size_t block_size) { return block_size + 160; }
  // Both need the lock.
  void add(Entries::iterator before, const Entry& entry);
  void trim();

  ir::MemorySource source_;
  size_t max_bytes_;
  std::mutex mutex_;
  Entries entries_;  // Latest first.
  Index index_;
  dovetail_cache_statistics statistics_{};
};

}  // namespace dovetail::service

struct dovetail_cache : dovetail::service::Cache {
  using Cache::Cache;
};
