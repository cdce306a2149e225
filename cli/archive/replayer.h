// Makes the pipelines of archives, and whatever they refer to on the way.
#pragma once

#include <map>
#include <mutex>

#include "cli/archive/create_infos.h"

namespace dovetail::cli {

// Any thread may call it, with a reader of its own.
class Replayer {
 public:
  explicit Replayer(AdapterDevice device) : device_(std::move(device)) {}

  // Throws a Failure that says why it cannot be made.
  RecordedPipeline make_pipeline(const EntryName& name, PayloadReader& reader);

 private:
  struct Kept {
    VulkanObject object;
    size_t bytes;  // An estimate, with the objects that it holds on to.
  };

  template <class Create>
  auto replay(const EntryName& name, PayloadReader& reader, uint32_t depth, size_t& bytes, Create create);
  Kept find_or_make(const EntryName& name, PayloadReader& reader, uint32_t depth);
  void keep(const EntryName& name, const Kept& kept);

  AdapterDevice device_;

  // Objects that were used lately. When `recent_` is full it becomes `older_`, and what that still held goes.
  std::mutex mutex_;
  std::map<EntryName, Kept> recent_;
  std::map<EntryName, Kept> older_;
  size_t recent_bytes_ = 0;
};

}  // namespace dovetail::cli
