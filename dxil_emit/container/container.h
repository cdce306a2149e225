// The DXBC container: a header, then a list of parts with no gaps between them. The caller reserves the room, and
// too little is an internal error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "dxil_emit/container/hash.h"
#include "ir/base/error.h"

namespace dovetail::dxil {

class ContainerWriter {
 public:
  // What the container itself takes.
  static constexpr size_t overhead(size_t parts) { return kHeaderBytes + 12 * parts; }

  ContainerWriter(std::span<uint8_t> memory, uint32_t parts)
      : start_(memory.data()), next_(start_), limit_(start_ + memory.size()) {
    text("DXBC");
    zeros(kDigestBytes);
    words(1, 0, parts);  // The version, the size and the number of parts.
    zeros(size_t{4} * parts);
  }

  template <class Write>
  void add_part(std::string_view four_cc, Write&& write) {
    store(start_ + kHeaderBytes + size_t{4} * parts_++, size_from(start_));
    text(four_cc);
    zeros(4);
    uint8_t* data = next_;
    write();
    store(data - 4, size_from(data));
  }

  std::span<const uint8_t> finish() {
    store(start_ + kHeaderBytes - 8, size_from(start_));
    return {start_, next_};
  }

  template <class... Words>
  void words(Words... values) {
    uint8_t* at = take(4 * sizeof...(values));
    ((store(at, static_cast<uint32_t>(values)), at += 4), ...);
  }
  template <class... Bytes>
  void bytes(Bytes... values) {
    uint8_t* at = take(sizeof...(values));
    ((*at++ = static_cast<uint8_t>(values)), ...);
  }
  void append(const void* data, size_t count) {
    if (count != 0) std::memcpy(take(count), data, count);
  }
  void text(std::string_view letters) { append(letters.data(), letters.size()); }
  void zeros(size_t count) { std::memset(take(count), 0, count); }
  void pad_from(const uint8_t* mark) { zeros((0 - size_from(mark)) % 4); }

  uint8_t* position() const { return next_; }
  std::span<uint8_t> room() const { return {next_, limit_}; }
  void move_to(const uint8_t* position) { take(static_cast<size_t>(position - next_)); }
  uint32_t size_from(const uint8_t* mark) const { return static_cast<uint32_t>(next_ - mark); }
  static void store(uint8_t* at, uint32_t value) { std::memcpy(at, &value, sizeof(value)); }

 private:
  static constexpr size_t kHeaderBytes = 32;

  uint8_t* take(size_t count) {
    if (count > static_cast<size_t>(limit_ - next_)) [[unlikely]] {
      ir::fail(ir::ErrorKind::Internal, 0, "the container has outgrown the room reserved for it");
    }
    return std::exchange(next_, next_ + count);
  }

  uint8_t* start_;
  uint8_t* next_;
  uint8_t* limit_;
  uint32_t parts_ = 0;
};

}  // namespace dovetail::dxil
