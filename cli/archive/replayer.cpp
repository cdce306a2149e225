#include "cli/archive/replayer.h"

namespace dovetail::cli {
namespace {

constexpr size_t kGenerationBytes = size_t{48} << 20;

// A scanned module takes up to this many times the bytes of its packed words, and no object takes much less than this.
constexpr size_t kBytesPerPayloadByte = 8;
constexpr size_t kBytesPerObject = size_t{16} << 10;

// Libraries of libraries, then a layout, a set layout and a sampler. It also ends a cycle.
constexpr uint32_t kMaxReferenceDepth = 12;

}  // namespace

template <class Create>
auto Replayer::replay(const EntryName& name, PayloadReader& reader, uint32_t depth, size_t& bytes, Create create) {
  if (depth > kMaxReferenceDepth) fail_input("pipeline libraries refer to each other in a cycle, or too deeply");
  std::string payload = reader.read(name);
  bytes = kBytesPerObject + kBytesPerPayloadByte * payload.size();
  try {
    Record record(name, std::move(payload), [&](const EntryName& other) {
      const Kept kept = find_or_make(other, reader, depth + 1);
      bytes = std::min(bytes + kept.bytes, kGenerationBytes / 4);
      return kept.object;
    });
    return create(device_, record);
  } catch (const Node::exception& error) {
    const std::string_view message = error.what();
    fail_input(text_of(name), " is damaged: ", message.substr(message.find("] ") + 2, 200));
  }
}

Replayer::Kept Replayer::find_or_make(const EntryName& name, PayloadReader& reader, uint32_t depth) {
  Kept kept{};
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = recent_.find(name); found != recent_.end()) return found->second;
    if (const auto found = older_.find(name); found != older_.end()) kept = found->second;
  }
  if (!kept.object) kept.object = replay(name, reader, depth, kept.bytes, create_from);
  keep(name, kept);
  return kept;
}

void Replayer::keep(const EntryName& name, const Kept& kept) {
  std::map<EntryName, Kept> dropped;  // Destroyed after the lock is released.
  const std::lock_guard lock(mutex_);
  if (recent_bytes_ + kept.bytes > kGenerationBytes) {
    dropped = std::exchange(older_, std::exchange(recent_, {}));
    recent_bytes_ = 0;
  }
  if (recent_.emplace(name, kept).second) recent_bytes_ += kept.bytes;
}

RecordedPipeline Replayer::make_pipeline(const EntryName& name, PayloadReader& reader) {
  size_t bytes = 0;
  return replay(name, reader, 0, bytes, create_pipeline_from);
}

}  // namespace dovetail::cli
