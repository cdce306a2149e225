#include "service/cache/key.h"

#include <array>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace dovetail::service {

Key Key::of(std::span<const std::byte> bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

void Key::add_bytes(std::span<const std::byte> bytes) {
  const std::array<Key, 2> both = {*this, of(bytes)};
  *this = of(std::as_bytes(std::span(both)));
}

}  // namespace dovetail::service
