// The digest in a container's header. The patcher is built from this too, so it must need no C++ runtime.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace dovetail::dxil {

constexpr size_t kDigestOffset = 4;
constexpr size_t kDigestBytes = 16;

// Fills in each container's digest. Several are hashed side by side, so pass all of a pipeline's at once.
void sign(std::span<const std::span<uint8_t>> containers);

// Signs `variant`, and in hardly more time says whether `original`, which has the same size, has the right digest.
bool sign_and_check(std::span<uint8_t> variant, std::span<const uint8_t> original);

}  // namespace dovetail::dxil
