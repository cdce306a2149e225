#include "service/cache/cache.h"

namespace dovetail::service {

Cache::Cache(const ir::MemorySource& source, size_t max_bytes)
    : source_(source),
      max_bytes_(max_bytes),
      entries_(Entries::allocator_type(source_)),
      index_(Index::allocator_type(source_)) {}

SharedBytes Cache::find(CacheKind kind, const Key& key) {
  const bool pipeline = kind == CacheKind::Pipeline;
  const std::lock_guard lock(mutex_);
  const auto found = index_.find(key);
  if (found == index_.end() || found->second->kind != kind) {
    ++(pipeline ? statistics_.pipeline_misses : statistics_.stage_misses);
    return {};
  }
  ++(pipeline ? statistics_.pipeline_hits : statistics_.stage_hits);
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->block;
}

void Cache::insert(CacheKind kind, const Key& key, const SharedBytes& block) {
  if (cost_of(block.bytes().size()) > max_bytes_) return;
  const std::lock_guard lock(mutex_);
  add(entries_.begin(), {key, kind, block});
  trim();
}

void Cache::add(Entries::iterator before, const Entry& entry) {
  // Both allocations come before any change, since either may throw.
  Entries added({entry}, entries_.get_allocator());
  if (!index_.try_emplace(entry.key, added.begin()).second) return;
  entries_.splice(before, added);
  statistics_.bytes += cost_of(entry.block.bytes().size());
}

void Cache::trim() {
  while (statistics_.bytes > max_bytes_) {
    statistics_.bytes -= cost_of(entries_.back().block.bytes().size());
    index_.erase(entries_.back().key);
    entries_.pop_back();
  }
}

dovetail_cache_statistics Cache::statistics() {
  const std::lock_guard lock(mutex_);
  statistics_.entries = entries_.size();
  return statistics_;
}

}  // namespace dovetail::service

using namespace dovetail::service;

dovetail_status dovetail_cache_create(const dovetail_cache_desc* desc, dovetail_cache** cache, dovetail_error* error) {
  constexpr size_t kDefaultBytes = size_t{256} << 20;
  return guarded(error, [&] {
    required(cache, "cache") = nullptr;
    const dovetail_cache_desc checked = read_desc(desc);
    *cache = create_object<dovetail_cache>(memory_source(checked.allocator),
                                           checked.max_bytes != 0 ? checked.max_bytes : kDefaultBytes);
  });
}

void dovetail_cache_destroy(dovetail_cache* cache) { destroy_object(cache); }

void dovetail_cache_get_statistics(dovetail_cache* cache, dovetail_cache_statistics* statistics) {
  *statistics = cache->statistics();
}
