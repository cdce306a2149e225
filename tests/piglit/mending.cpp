#include "tests/piglit/mending.h"

#include <set>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>

namespace judge {
namespace {

constexpr uint32_t kHeaderWords = 5;

// A declaration reads "dcl_uav_raw u1[4:7], space=3", and a use of its first element "u1[4]".
bool uses_only_first_buffers(const std::string& listing) {
  for (size_t at = listing.find("dcl_uav_raw"); at != std::string::npos; at = listing.find("dcl_uav_raw", at + 1)) {
    const size_t name = listing.find(" u", at) + 1;
    const std::string first = listing.substr(name, listing.find(':', name) - name);
    const std::string any = first.substr(0, first.find('[') + 1);
    for (size_t use = listing.find(any, name + 1); use != std::string::npos; use = listing.find(any, use + 1)) {
      if (listing.compare(use, first.size() + 1, first + "]") != 0) return false;
    }
  }
  return true;
}

}  // namespace

void preserve_special_floats(std::vector<uint32_t>& spirv) {
  auto at = spirv.begin() + kHeaderWords;
  while ((*at & 0xffff) != spv::OpEntryPoint) at += *at >> 16;
  const uint32_t entry = at[2];
  constexpr uint32_t kMode = 4 << 16 | spv::OpExecutionMode;
  constexpr uint32_t kPreserve = spv::ExecutionModeSignedZeroInfNanPreserve;
  spirv.insert(at + (*at >> 16), {kMode, entry, kPreserve, 32, kMode, entry, kPreserve, 64});
  spirv.insert(spirv.begin() + kHeaderWords, {2 << 16 | spv::OpCapability, spv::CapabilitySignedZeroInfNanPreserve});
}

void check_locations(const std::vector<uint32_t>& spirv) {
  constexpr uint32_t kLocations = 32;
  for (size_t at = kHeaderWords; at < spirv.size(); at += spirv[at] >> 16) {
    const bool is_location = (spirv[at] & 0xffff) == spv::OpDecorate && spirv[at + 2] == spv::DecorationLocation;
    if (is_location && spirv[at + 3] >= kLocations)
      throw std::runtime_error("vkd3d: it needs a location past lavapipe's last");
  }
}

void index_storage_buffers(std::vector<uint32_t>& spirv, const std::string& listing) {
  std::set<uint32_t> blocks;
  std::set<uint32_t> arrays;  // Of blocks; and the pointer types and variables of those.
  std::vector<uint32_t> mended(spirv.begin(), spirv.begin() + kHeaderWords);
  bool is_lost = !uses_only_first_buffers(listing);
  for (size_t at = kHeaderWords; at < spirv.size(); at += spirv[at] >> 16) {
    const std::span words(&spirv[at], spirv[at] >> 16);
    const uint32_t op = words[0] & 0xffff;
    if (op == spv::OpDecorate && words[2] == spv::DecorationBufferBlock) blocks.insert(words[1]);
    if ((op == spv::OpTypeRuntimeArray || op == spv::OpTypeArray) && blocks.contains(words[2])) arrays.insert(words[1]);
    if (op == spv::OpTypePointer && arrays.contains(words[3])) arrays.insert(words[1]);
    if (op == spv::OpVariable && arrays.contains(words[1])) arrays.insert(words[2]);
    is_lost |= op == spv::OpArrayLength && arrays.contains(words[3]);
    const size_t start = mended.size();
    mended.insert(mended.end(), words.begin(), words.end());
    if (op != spv::OpAccessChain || !arrays.contains(words[3]) || words.size() != 6) continue;
    mended.insert(mended.begin() + start + 4, words[4]);  // The index of the block's member, which is zero too.
    mended[start] += 1 << 16;
  }
  if (is_lost) throw std::runtime_error("vkd3d: it loses the index into an array of storage buffers");
  spirv = std::move(mended);
}

}  // namespace judge
