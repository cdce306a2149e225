// The framing of Fossilize's stream archives, versions 5 and 6 (its fossilize_db.cpp). After a header of 16 bytes, each
// entry is 40 hexadecimal digits that end in its tag and its hash, four words, and a payload that may be deflated.
#pragma once

#include <compare>
#include <cstdint>
#include <fstream>
#include <span>
#include <string>
#include <vector>

namespace dovetail::cli {

// Fossilize's ResourceTag, less those that say nothing of pipelines.
enum class Tag : uint8_t {
  Sampler = 1,
  SetLayout = 2,
  PipelineLayout = 3,
  ShaderModule = 4,
  RenderPass = 5,
  GraphicsPipeline = 6,
  ComputePipeline = 7,
  RayTracingPipeline = 9,
};

constexpr bool is_pipeline(Tag tag) { return tag >= Tag::GraphicsPipeline; }

struct EntryName {
  uint64_t hash;
  Tag tag;

  auto operator<=>(const EntryName&) const = default;
};

// Such as "shader module 0123456789abcdef".
std::string text_of(const EntryName& name);
std::string hash_text(uint64_t hash);

struct Entry {
  EntryName name() const { return {hash, tag}; }

  uint64_t hash;
  uint64_t offset;  // Of its header.
  uint32_t file;
  Tag tag;
};

// Where each entry of some archives is. Nothing else that is kept of them grows with their size.
class ArchiveIndex {
 public:
  // Damage, and a file that is no archive, get a message and are stepped over.
  explicit ArchiveIndex(std::vector<std::string> paths);

  // All its copies, in the order of the files.
  std::span<const Entry> find(const EntryName& name) const;

  // One copy of each, in the order of the files, in which pipelines that share modules lie together.
  std::vector<const Entry*> pipelines() const;

  const std::string& path_of(const Entry& entry) const { return paths_[entry.file]; }
  size_t damaged_places() const { return damaged_places_; }

 private:
  void scan(uint32_t file);
  void report(uint32_t file, const std::string& problem);

  std::vector<std::string> paths_;
  std::vector<Entry> entries_;  // By name.
  size_t damaged_places_ = 0;
};

// For one thread.
class PayloadReader {
 public:
  explicit PayloadReader(const ArchiveIndex& index) : index_(index) {}

  // The first copy that is whole, inflated. Throws a Failure if there is none.
  std::string read(const EntryName& name);

 private:
  const char* try_read(const Entry& entry, std::string& payload);

  const ArchiveIndex& index_;
  std::ifstream stream_;
  uint32_t open_file_ = UINT32_MAX;
};

}  // namespace dovetail::cli
