// Immutable bytes in one allocation, shared by reference count between the cache and any number of callers.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "ir/base/arena.h"
#include "service/api/boundary.h"

namespace dovetail::service {

class SharedBytes {
 public:
  static constexpr size_t kAlignment = 8;

  SharedBytes() = default;
  // Fill in the bytes before sharing it.
  SharedBytes(const ir::MemorySource& source, size_t size)
      : header_(new (allocate(source, sizeof(Header) + size)) Header{source, size}) {}
  SharedBytes(const SharedBytes& other) noexcept : header_(other.header_) {
    if (header_ != nullptr) header_->references.fetch_add(1, std::memory_order_relaxed);
  }
  SharedBytes(SharedBytes&& other) noexcept : header_(std::exchange(other.header_, nullptr)) {}
  SharedBytes& operator=(SharedBytes other) noexcept {
    std::swap(header_, other.header_);
    return *this;
  }
  ~SharedBytes() {
    if (header_ == nullptr || header_->references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    header_->source.release(header_->source.user, header_);
  }

  explicit operator bool() const { return header_ != nullptr; }
  std::span<std::byte> bytes() const { return {reinterpret_cast<std::byte*>(header_ + 1), header_->size}; }

  // These two carry a reference across the C API, as a pointer to the bytes.
  const void* release() { return std::exchange(header_, nullptr) + 1; }
  static SharedBytes adopt(const void* released) {
    SharedBytes block;
    block.header_ = static_cast<Header*>(const_cast<void*>(released)) - 1;
    return block;
  }

 private:
  struct alignas(kAlignment) Header {
    ir::MemorySource source;
    size_t size;
    std::atomic<size_t> references{1};
  };

  Header* header_ = nullptr;
};

}  // namespace dovetail::service
