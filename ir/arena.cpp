#include "ir/arena.h"

#include <cstdlib>

namespace dovetail::ir {
namespace {

// Sanitizer builds give every request its own block, so that an overrun cannot hide inside a chunk.
#ifdef DOVETAIL_UNPOOLED_MEMORY
constexpr bool kPooled = false;
#else
constexpr bool kPooled = true;
#endif

}  // namespace

MemorySource MemorySource::system() {
  return {nullptr, [](void*, size_t bytes) { return std::malloc(bytes); },
          [](void*, void* block) { std::free(block); }};
}

Arena::Arena(MemorySource source, size_t chunk_bytes)
    : source_(source), chunk_bytes_(round_up(chunk_bytes)), large_bytes_(kPooled ? chunk_bytes_ / 4 : 0) {}

Arena::~Arena() {
  while (blocks_ != nullptr) release_block(blocks_);
}

void* Arena::allocate_slowly(size_t bytes) {
  if (bytes >= large_bytes_) return allocate_block(bytes);
  std::byte* chunk = allocate_block(chunk_bytes_);
  next_ = chunk + bytes;
  limit_ = chunk + chunk_bytes_;
  return chunk;
}

std::byte* Arena::allocate_block(size_t bytes) {
  void* memory = source_.allocate(source_.user, sizeof(Block) + bytes);
  if (memory == nullptr) throw std::bad_alloc();
  auto* block = new (memory) Block{nullptr, blocks_, bytes};
  if (blocks_ != nullptr) blocks_->previous = block;
  blocks_ = block;
  bytes_held_ += bytes;
  return reinterpret_cast<std::byte*>(block + 1);
}

void Arena::release_block(Block* block) noexcept {
  (block == blocks_ ? blocks_ : block->previous->next) = block->next;
  if (block->next != nullptr) block->next->previous = block->previous;
  bytes_held_ -= block->bytes;
  source_.release(source_.user, block);
}

}  // namespace dovetail::ir
