#include "dxil_emit/llvm/buffer.h"

#include <cstring>

namespace dovetail::dxil {

void RawBuffer::grow(size_t more) {
  constexpr size_t kLeastBytes = 128;
  const auto used = static_cast<size_t>(end_ - begin_);
  const size_t capacity = std::max({used + more, 2 * used, kLeastBytes});
  auto* memory = static_cast<std::byte*>(arena_->allocate(capacity));
  if (begin_ != nullptr) {
    std::memcpy(memory, begin_, used);
    release();
  }
  begin_ = memory;
  end_ = memory + used;
  limit_ = memory + capacity;
}

void RawBuffer::release() noexcept { arena_->release(begin_, static_cast<size_t>(limit_ - begin_)); }

}  // namespace dovetail::dxil
