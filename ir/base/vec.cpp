#include "ir/base/vec.h"

#include <cstring>
#include <limits>
#include <new>

namespace dovetail::ir {

// Most arrays never outgrow their first block.
DOVETAIL_ALWAYS_INLINE void VecStorage::resize_block(size_t capacity, size_t element_bytes, Relocate relocate) {
  if (items_ != nullptr || capacity > UINT16_MAX) return move_to_new_block(capacity, element_bytes, relocate);
  items_ = arena_->allocate(capacity * element_bytes);
  capacity_ = static_cast<uint32_t>(capacity);
}

DOVETAIL_NEVER_INLINE void VecStorage::move_to_new_block(size_t capacity, size_t element_bytes, Relocate relocate) {
  constexpr uint64_t kMostBytes = std::numeric_limits<ptrdiff_t>::max();
  if (capacity > UINT32_MAX || uint64_t{capacity} * element_bytes > kMostBytes) throw std::bad_alloc();
  void* fresh = arena_->allocate(capacity * element_bytes);
  if (items_ != nullptr) {
    if (relocate != nullptr) {
      relocate(items_, size_, fresh);
    } else {
      std::memcpy(fresh, items_, size_ * element_bytes);
    }
    release(element_bytes);
  }
  items_ = fresh;
  capacity_ = static_cast<uint32_t>(capacity);
}

void VecStorage::reallocate(size_t capacity, size_t element_bytes, Relocate relocate) {
  resize_block(capacity, element_bytes, relocate);
}

void VecStorage::grow(size_t more, size_t element_bytes, Relocate relocate) {
  constexpr size_t kLeastElements = 8;
  if (more > UINT32_MAX - size_) throw std::bad_alloc();
  resize_block(size_ + std::max({more, size_t{size_}, kLeastElements}), element_bytes, relocate);
}

void VecStorage::release(size_t element_bytes) noexcept { arena_->release(items_, capacity_ * element_bytes); }

}  // namespace dovetail::ir
