// A saved cache is a header, then each entry's header and bytes, latest first. Entries are this build's own structs,
// so no other build may read them, and the format needs no version of its own.
#include <algorithm>
#include <array>
#include <cstring>

#include "service/cache/cache.h"
#include "service/cache/pipeline_image.h"

namespace dovetail::service {
namespace {

struct FileHeader {
  std::array<char, 8> magic;
  std::array<uint8_t, 16> build;
  Key checksum;  // Of all that follows.

  bool operator==(const FileHeader&) const = default;
};

struct EntryHeader {
  Key key;
  uint64_t kind;
  uint64_t size;
};
static_assert(std::has_unique_object_representations_v<FileHeader> &&
              std::has_unique_object_representations_v<EntryHeader>);

FileHeader header_for(Bytes entries) {
  FileHeader header{{'D', 'O', 'V', 'E', 'T', 'A', 'I', 'L'}, {}, Key::of(entries)};
  std::copy_n(dovetail_build_id(), header.build.size(), header.build.begin());
  return header;
}

template <class Header>
std::optional<Header> take(Bytes& rest) {
  if (rest.size() < sizeof(Header)) return std::nullopt;
  Header header{};
  std::memcpy(&header, rest.data(), sizeof header);
  rest = rest.subspan(sizeof header);
  return header;
}

SharedBytes load_block(const ir::MemorySource& source, CacheKind kind, Bytes saved) {
  if (kind == CacheKind::Pipeline) return load_pipeline(source, saved);
  SharedBytes block(source, saved.size());
  std::ranges::copy(saved, block.bytes().begin());
  return block;
}

}  // namespace

size_t Cache::saved_size() {
  const std::lock_guard lock(mutex_);
  size_t size = sizeof(FileHeader);
  for (const Entry& entry : entries_) size += sizeof(EntryHeader) + entry.block.bytes().size();
  return size;
}

size_t Cache::save(std::span<std::byte> buffer) {
  if (buffer.size() < sizeof(FileHeader)) return 0;
  size_t size = sizeof(FileHeader);
  std::unique_lock lock(mutex_);
  for (const auto& [key, kind, block] : entries_) {
    const EntryHeader header{key, static_cast<uint64_t>(kind), block.bytes().size()};
    if (sizeof header + block.bytes().size() > buffer.size() - size) continue;
    std::memcpy(&buffer[size], &header, sizeof header);
    size += sizeof header;
    if (kind == CacheKind::Pipeline) {
      save_pipeline(block, buffer.data() + size);
    } else {
      std::ranges::copy(block.bytes(), buffer.data() + size);
    }
    size += block.bytes().size();
  }
  lock.unlock();
  const FileHeader header = header_for(buffer.first(size).subspan(sizeof(FileHeader)));
  std::memcpy(buffer.data(), &header, sizeof header);
  return size;
}

void Cache::load(Bytes saved) {
  const std::optional file = take<FileHeader>(saved);
  if (file != header_for(saved)) return;

  const std::lock_guard lock(mutex_);
  while (const std::optional header = take<EntryHeader>(saved)) {
    if (header->size > saved.size() || header->kind > static_cast<uint64_t>(CacheKind::Stage)) return;
    const auto kind = static_cast<CacheKind>(header->kind);
    const Bytes bytes = saved.first(static_cast<size_t>(header->size));
    saved = saved.subspan(bytes.size());
    if (index_.contains(header->key) || statistics_.bytes + cost_of(bytes.size()) > max_bytes_) continue;
    if (const SharedBytes block = load_block(source_, kind, bytes)) add(entries_.end(), {header->key, kind, block});
  }
}

}  // namespace dovetail::service

using namespace dovetail::service;

size_t dovetail_cache_save(dovetail_cache* cache, void* data, size_t capacity) {
  return data == nullptr ? cache->saved_size() : cache->save({static_cast<std::byte*>(data), capacity});
}

dovetail_status dovetail_cache_load(dovetail_cache* cache, const void* data, size_t size, dovetail_error* error) {
  return guarded(error, [&] { required(cache, "cache").load(checked_bytes(data, size, "data")); });
}
