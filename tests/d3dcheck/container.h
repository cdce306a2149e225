// Makes a DXIL container fit for vkd3d. Any client of vkd3d can compile in container.cpp and bitcode.cpp alone.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>

namespace d3dcheck {

inline uint32_t get_word(const std::string& bytes, size_t offset) {
  if (offset + 4 > bytes.size()) throw std::runtime_error("truncated shader data");
  uint32_t word = 0;
  std::memcpy(&word, &bytes[offset], 4);
  return word;
}

inline void set_word(std::string& bytes, size_t offset, uint32_t word) { std::memcpy(&bytes[offset], &word, 4); }

// The container as vkd3d wants it: with a correct checksum and, if asked, re-encoded bitcode.
std::string prepare_container(const std::string& container, bool reencode);
std::string reencode_bitcode(const std::string& bitcode);

}  // namespace d3dcheck
