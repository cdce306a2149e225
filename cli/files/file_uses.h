// Keeps outputs from replacing what a run, or any line of its batch, needs. Files are known by what they are and not
// by how they are spelt, so links, `..` and redirected streams change nothing.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cli/options/invocation.h"

namespace dovetail::cli {

struct FileUse {
  enum class Role : uint8_t { Input, Cache, Output, Unknown };

  // Any thread may call it.
  FileUse(Role used_as, std::string spelling, uint32_t batch_line);

  Role role;
  std::string path;
  uint32_t line;  // 0 for the command line.
  // Equal for all names of a regular file, whether or not it exists yet. Empty for anything else, which cannot be lost.
  std::string file;
  // What writing replaces. Hard links to one file differ in it, and a stream that is appended to has none.
  std::string entry;
};

// Every file that the run names.
std::vector<FileUse> files_of(const Invocation& run, uint32_t batch_line = 0);

// It points into the uses that it is given.
class FileUses {
 public:
  void add(const std::vector<FileUse>& uses);
  // Throws a Failure if one of these, which were added, would write what another use needs.
  void check(const std::vector<FileUse>& uses) const;

 private:
  using Index = std::unordered_map<std::string_view, const FileUse*>;

  Index inputs_;
  Index caches_;
  Index unknown_;
  Index first_outputs_;
  Index second_outputs_;
};

}  // namespace dovetail::cli
