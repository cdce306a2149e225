// The container's digest (hlsl-specs, INF-0004): MD5's block function over all that follows the digest, with a
// different last block.
//
// Each of MD5's steps waits for the one before, which leaves most of a core idle. Two containers hashed in lockstep
// fill the gaps.
#include "dxil_emit/container/hash.h"

#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

namespace dovetail::dxil {
namespace {

constexpr size_t kBlockBytes = 64;
using State = std::array<uint32_t, 4>;

// RFC 1321: the integer part of 2^32 * |sin(step + 1)|.
constexpr std::array<uint32_t, 64> kSines = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};

// One of the 64 steps. The sums are ordered so that as little as possible waits for `b`, the newest word.
template <size_t kStep>
inline void step(State& state, const uint8_t* block) {
  constexpr size_t kRound = kStep / 16;
  constexpr std::array<size_t, 4> kWords = {kStep, 5 * kStep + 1, 3 * kStep + 5, 7 * kStep};
  constexpr std::array<int, 16> kShifts = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  constexpr size_t kOffset = kWords[kRound] % 16 * 4;
  constexpr int kShift = kShifts[kRound * 4 + kStep % 4];
  uint32_t& a = state[(64 - kStep) % 4];
  const uint32_t b = state[(65 - kStep) % 4];
  const uint32_t c = state[(66 - kStep) % 4];
  const uint32_t d = state[(67 - kStep) % 4];
  uint32_t sum = 0;
  std::memcpy(&sum, block + kOffset, sizeof(sum));
  sum += kSines[kStep] + a;
  if constexpr (kRound == 0) sum += d ^ (b & (c ^ d));
  if constexpr (kRound == 1) sum = (sum + (c & ~d)) + (b & d);
  if constexpr (kRound == 2) sum += b ^ (c ^ d);
  if constexpr (kRound == 3) sum += c ^ (b | ~d);
  a = b + std::rotl(sum, kShift);
}

// One container on its way through the hash.
class Lane {
 public:
  Lane(std::span<const uint8_t> container, uint8_t* digest) : digest_(digest) {
    const std::span<const uint8_t> data = container.subspan(kDigestOffset + kDigestBytes);
    const size_t rest = data.size() % kBlockBytes;
    next_ = data.data();
    whole_blocks_ = data.size() / kBlockBytes;

    // The last block opens with the length in bits. What is left over goes after that, if it fits.
    const bool fits = rest < kBlockBytes - 8;
    uint8_t* last = tail_.data() + kBlockBytes;
    uint8_t* leftover = fits ? last + 4 : tail_.data();
    std::memcpy(leftover, data.data() + data.size() - rest, rest);
    leftover[rest] = 0x80;
    const auto size = static_cast<uint32_t>(data.size());
    const std::array<uint32_t, 2> lengths = {size << 3, size << 1 | 1};
    std::memcpy(last, lengths.data(), 4);
    std::memcpy(last + kBlockBytes - 4, &lengths[1], 4);
    tail_at_ = fits ? kBlockBytes : 0;
  }

  const uint8_t* take_block() {
    if (whole_blocks_ == 0) return tail_.data() + std::exchange(tail_at_, tail_at_ + kBlockBytes);
    --whole_blocks_;
    return std::exchange(next_, next_ + kBlockBytes);
  }
  const State& state() const { return state_; }
  void add(const State& mixed) {
    for (size_t word = 0; word < state_.size(); ++word) state_[word] += mixed[word];
  }
  bool is_done() const { return tail_at_ == tail_.size(); }
  void write_digest() const { std::memcpy(digest_, state_.data(), kDigestBytes); }

 private:
  State state_ = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  uint8_t* digest_;
  const uint8_t* next_ = nullptr;
  size_t whole_blocks_ = 0;
  size_t tail_at_ = 0;
  std::array<uint8_t, 2 * kBlockBytes> tail_{};
};

template <size_t... kSteps>
void hash_block(std::index_sequence<kSteps...> /*steps*/, Lane& lane) {
  State state = lane.state();
  const uint8_t* block = lane.take_block();
  (step<kSteps>(state, block), ...);
  lane.add(state);
}

template <size_t... kSteps>
void hash_blocks(std::index_sequence<kSteps...> /*steps*/, Lane& first, Lane& second) {
  State one = first.state();
  State two = second.state();
  const uint8_t* block_one = first.take_block();
  const uint8_t* block_two = second.take_block();
  ((step<kSteps>(one, block_one), step<kSteps>(two, block_two)), ...);
  first.add(one);
  second.add(two);
}

constexpr auto kSteps = std::make_index_sequence<kSines.size()>();

// Until either is done.
void hash_both(Lane& first, Lane& second) {
  while (!first.is_done() && !second.is_done()) hash_blocks(kSteps, first, second);
}

}  // namespace

bool sign_and_check(std::span<uint8_t> variant, std::span<const uint8_t> original) {
  std::array<uint8_t, kDigestBytes> expected{};
  Lane signing(variant, variant.data() + kDigestOffset);
  Lane checking(original, expected.data());
  hash_both(signing, checking);
  signing.write_digest();
  checking.write_digest();
  return std::memcmp(expected.data(), original.data() + kDigestOffset, kDigestBytes) == 0;
}

void sign(std::span<const std::span<uint8_t>> containers) {
  std::optional<Lane> waiting;
  for (const std::span<uint8_t> container : containers) {
    Lane lane(container, container.data() + kDigestOffset);
    if (waiting) {
      hash_both(lane, *waiting);
      if (!waiting->is_done()) std::swap(lane, *waiting);
      waiting->write_digest();
    }
    waiting = lane;
  }
  if (!waiting) return;
  while (!waiting->is_done()) hash_block(kSteps, *waiting);
  waiting->write_digest();
}

}  // namespace dovetail::dxil
