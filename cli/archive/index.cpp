#include "cli/archive/index.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cinttypes>
#include <filesystem>
#include <optional>
#include <tuple>

#include "cli/failure.h"
#include "cli/files/input.h"
#include "cli/files/stream.h"
#include "cli/log.h"

namespace dovetail::cli {
namespace {

constexpr std::string_view kArchiveMagic(
    "\x81"
    "FOSSILIZEDB\0\0\0",
    15);
constexpr uint32_t kOldestArchiveVersion = 5;
constexpr uint32_t kNewestArchiveVersion = 6;
constexpr size_t kNameDigits = 40;
constexpr size_t kEntryHeaderBytes = kNameDigits + 16;
constexpr uint32_t kStored = 1;
constexpr uint32_t kDeflated = 2;

// Parsed JSON takes many times the room of its text, and only a module has reason to be large.
constexpr size_t kMaxRecordBytes = size_t{8} << 20;

struct EntryHeader {
  uint64_t tag;
  uint64_t hash;
  uint32_t stored_bytes;
  uint32_t format;
  uint32_t checksum;  // Of the stored bytes. Zero stands for none.
  uint32_t bytes;
};

std::optional<EntryHeader> parse_header(std::string_view text) {
  const auto word = [&](size_t index) {
    uint32_t value = 0;
    for (size_t i = 0; i < 4; ++i) value |= uint32_t{static_cast<uint8_t>(text[kNameDigits + 4 * index + i])} << 8 * i;
    return value;
  };
  if (text.size() < kEntryHeaderBytes || (word(1) != kStored && word(1) != kDeflated)) return std::nullopt;
  if (text.substr(0, kNameDigits).find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos)
    return std::nullopt;
  EntryHeader header{0, 0, word(0), word(1), word(2), word(3)};
  std::from_chars(&text[kNameDigits - 32], &text[kNameDigits - 16], header.tag, 16);
  std::from_chars(&text[kNameDigits - 16], &text[kNameDigits], header.hash, 16);
  return header;
}

// Shorter than `bytes` at the end of the file.
std::string read_at(std::ifstream& stream, uint64_t offset, size_t bytes) {
  std::string text(bytes, '\0');
  stream.clear();
  stream.seekg(static_cast<std::streamoff>(offset));
  stream.read(text.data(), static_cast<std::streamsize>(bytes));
  text.resize(static_cast<size_t>(stream.gcount()));
  return text;
}

// Headers are near each other, so they are read a window at a time.
class HeaderScanner {
 public:
  HeaderScanner(std::ifstream& stream, uint64_t size) : stream_(stream), size_(size) {}

  // Only one whose payload is inside the file.
  std::optional<EntryHeader> header_at(uint64_t offset) {
    if (offset < start_ || offset + kEntryHeaderBytes > start_ + window_.size()) {
      if (offset + kEntryHeaderBytes > size_) return std::nullopt;
      window_ = read_at(stream_, start_ = offset, size_t{32} << 10);
    }
    const std::optional<EntryHeader> header = parse_header(std::string_view(window_).substr(offset - start_));
    return header && offset + kEntryHeaderBytes + header->stored_bytes <= size_ ? header : std::nullopt;
  }

  bool is_cut_at(uint64_t offset) {
    return offset + kEntryHeaderBytes > size_ || parse_header(read_at(stream_, offset, kEntryHeaderBytes));
  }

  uint64_t next_header(uint64_t offset) {
    while (offset < size_ && !header_at(offset)) ++offset;
    return offset;
  }

 private:
  std::ifstream& stream_;
  uint64_t size_;
  uint64_t start_ = 0;
  std::string window_;
};

bool is_known(uint64_t tag) {
  return (tag >= uint64_t{1} && tag <= static_cast<uint64_t>(Tag::ComputePipeline)) ||
         tag == static_cast<uint64_t>(Tag::RayTracingPipeline);
}

const Bytef* bytes_for_zlib(const std::string& text) { return reinterpret_cast<const Bytef*>(text.data()); }

}  // namespace

std::string hash_text(uint64_t hash) {
  std::array<char, 17> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64, hash);
  return digits.data();
}

std::string text_of(const EntryName& name) {
  constexpr std::array kNames = {"",
                                 "sampler",
                                 "set layout",
                                 "pipeline layout",
                                 "shader module",
                                 "render pass",
                                 "graphics pipeline",
                                 "compute pipeline",
                                 "",
                                 "ray-tracing pipeline"};
  return concat(kNames.at(static_cast<size_t>(name.tag)), " ", hash_text(name.hash));
}

ArchiveIndex::ArchiveIndex(std::vector<std::string> paths) : paths_(std::move(paths)) {
  for (uint32_t file = 0; file < paths_.size(); ++file) scan(file);
  std::ranges::sort(entries_, {},
                    [](const Entry& entry) { return std::tuple(entry.name(), entry.file, entry.offset); });
}

void ArchiveIndex::report(uint32_t file, const std::string& problem) {
  constexpr size_t kMaxMessages = 100;
  if (++damaged_places_ <= kMaxMessages) log_error(paths_[file], problem);
}

void ArchiveIndex::scan(uint32_t file) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(paths_[file], error);
  std::ifstream stream;
  if (!error) stream.open(paths_[file], std::ios::binary);
  if (!stream.is_open()) return report(file, concat("cannot read: ", (error ? error : last_error()).message()));
  if (size == 0) return;  // As Fossilize leaves it until something is recorded.

  const std::string start = read_at(stream, 0, kArchiveMagic.size() + 1);
  if (start.size() <= kArchiveMagic.size() || !start.starts_with(kArchiveMagic)) {
    return report(file, "it is not a Fossilize archive");
  }
  if (const uint32_t version = static_cast<uint8_t>(start.back());
      version < kOldestArchiveVersion || version > kNewestArchiveVersion) {
    return report(file, concat("it has version ", version, " of Fossilize's format, and only 5 and 6 are known"));
  }

  HeaderScanner scanner(stream, size);
  uint64_t last_header = 0;
  for (uint64_t offset = start.size(); offset < size;) {
    if (const std::optional<EntryHeader> header = scanner.header_at(offset)) {
      if (is_known(header->tag)) entries_.push_back({header->hash, offset, file, static_cast<Tag>(header->tag)});
      last_header = offset;
      offset += kEntryHeaderBytes + header->stored_bytes;
      continue;
    }
    // The size in the last header may be what is wrong, so the search starts inside its payload.
    const uint64_t next = scanner.next_header(last_header != 0 ? last_header + kEntryHeaderBytes : offset);
    const bool overran = next < offset;
    if (overran && !entries_.empty() && entries_.back().file == file && entries_.back().offset == last_header) {
      entries_.pop_back();
    }
    if (next >= size && scanner.is_cut_at(offset)) {
      // The format allows that: the game may have been killed as it wrote.
      return log_warning(paths_[file], concat("its last entry, at byte ", offset, ", is cut short"));
    }
    const uint64_t from = overran ? last_header : offset;
    report(file, concat("it is damaged from byte ", from, " to ", next));
    offset = next;
  }
}

std::span<const Entry> ArchiveIndex::find(const EntryName& name) const {
  return {std::ranges::lower_bound(entries_, name, {}, &Entry::name),
          std::ranges::upper_bound(entries_, name, {}, &Entry::name)};
}

std::vector<const Entry*> ArchiveIndex::pipelines() const {
  std::vector<const Entry*> found;
  for (const Entry& entry : entries_) {
    if (is_pipeline(entry.tag) && (found.empty() || found.back()->name() != entry.name())) found.push_back(&entry);
  }
  std::ranges::sort(found, {}, [](const Entry* entry) { return std::pair(entry->file, entry->offset); });
  return found;
}

// Returns what is wrong, or null.
const char* PayloadReader::try_read(const Entry& entry, std::string& payload) {
  if (std::exchange(open_file_, entry.file) != entry.file) {
    stream_.close();
    stream_.open(index_.path_of(entry), std::ios::binary);
  }
  const std::optional<EntryHeader> header = parse_header(read_at(stream_, entry.offset, kEntryHeaderBytes));
  if (!header) return "can no longer be read";
  if (std::max(header->stored_bytes, header->bytes) >
      (entry.tag == Tag::ShaderModule ? kMaxInputBytes : kMaxRecordBytes)) {
    return "is over the limit of 8 MB, or 64 MB for a module";
  }
  std::string stored(header->stored_bytes, '\0');
  if (!stream_.read(stored.data(), header->stored_bytes)) return "can no longer be read";
  if (header->checksum != 0 && header->checksum != crc32(0, bytes_for_zlib(stored), header->stored_bytes)) {
    return "is damaged: its checksum is wrong";
  }
  if (header->format == kStored) {
    payload = std::move(stored);
    return nullptr;
  }
  constexpr uint64_t kBestDeflation = 1032;
  payload.resize(std::min<uint64_t>(header->bytes, kBestDeflation * stored.size()));
  auto bytes = static_cast<uLongf>(payload.size());
  const int result =
      uncompress(reinterpret_cast<Bytef*>(payload.data()), &bytes, bytes_for_zlib(stored), header->stored_bytes);
  return result == Z_OK && bytes == header->bytes ? nullptr : "is damaged: it does not inflate";
}

std::string PayloadReader::read(const EntryName& name) {
  constexpr size_t kMaxTries = 16;
  const std::span<const Entry> copies = index_.find(name);
  const char* problem = "is in none of the archives";
  std::string payload;
  for (const Entry& entry : copies.first(std::min(copies.size(), kMaxTries))) {
    problem = try_read(entry, payload);
    if (problem == nullptr) return payload;
  }
  fail_input(text_of(name), " ", problem);
}

}  // namespace dovetail::cli
