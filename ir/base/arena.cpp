#include "ir/base/arena.h"

#include <algorithm>
#include <cstdlib>

namespace dovetail::ir {
namespace {

// Sanitizer builds give every request its own block, so that an overrun cannot hide inside a chunk.
#ifdef DOVETAIL_UNPOOLED_MEMORY
constexpr bool kPooled = false;
#else
constexpr bool kPooled = true;
#endif

constexpr size_t kSmallestHole = 8192;

}  // namespace

MemorySource MemorySource::system() {
  return {nullptr, [](void*, size_t bytes) { return std::malloc(bytes); },
          [](void*, void* block) { std::free(block); }};
}

Arena::Arena(MemorySource source, size_t chunk_bytes)
    : source_(source),
      chunk_bytes_(round_up(chunk_bytes)),
      large_bytes_(kPooled ? chunk_bytes_ / 4 : 0),
      small_bytes_(std::min(large_bytes_, kSmallestHole)) {}

Arena::~Arena() {
  while (blocks_ != nullptr) release_block(blocks_);
}

void* Arena::allocate_slowly(size_t bytes) {
  if (bytes >= large_bytes_) return allocate_block(bytes);
  // Subtraction wraps for a hole that is too small, which puts it last.
  const auto hole = std::ranges::min_element(holes_, {}, [&](std::span<std::byte> h) { return h.size() - bytes; });
  if (bytes >= small_bytes_ && hole->size() >= bytes) return std::exchange(*hole, hole->subspan(bytes)).data();
  if (bytes > static_cast<size_t>(limit_ - next_)) {
    next_ = allocate_block(chunk_bytes_);
    limit_ = next_ + chunk_bytes_;
  }
  return std::exchange(next_, next_ + bytes);
}

void Arena::release_slowly(void* memory, size_t bytes) noexcept {
  if (bytes >= large_bytes_) return release_block(static_cast<Block*>(memory) - 1);
  // A block's header lies between any two chunks, so neighbouring holes are always in the same one.
  std::span freed(static_cast<std::byte*>(memory), bytes);
  for (std::span<std::byte>& hole : holes_) {
    const bool is_before = hole.data() + hole.size() == freed.data();
    if (!is_before && freed.data() + freed.size() != hole.data()) continue;
    freed = {is_before ? hole.data() : freed.data(), hole.size() + freed.size()};
    hole = {};
  }
  if (freed.data() + freed.size() == next_) {
    next_ = freed.data();
    return;
  }
  const auto smallest = std::ranges::min_element(holes_, {}, [](std::span<std::byte> hole) { return hole.size(); });
  if (smallest->size() < freed.size()) *smallest = freed;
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
