// What a run over archives ends with.
#pragma once

#include <dovetail.h>

#include <cstdint>
#include <map>
#include <string>

#include "cli/archive/index.h"

namespace dovetail::cli {

class Summary {
 public:
  // It needs the pipeline's `report`.
  void add_pipeline(const dovetail_pipeline& pipeline);
  void add_library() { ++libraries_; }
  void add_refusal(const Entry& entry, const std::string& archive, const std::string& message);

  uint64_t refused() const { return refused_; }

  std::string text() const;
  std::string json() const;

  uint64_t archives = 0;
  uint64_t damaged_places = 0;
  double seconds = 0;

 private:
  struct Cause {
    uint64_t pipelines = 0;
    Entry example{};  // The first in the files, whichever thread met it.
    std::string archive;
    std::string message;
  };
  struct Change {
    uint64_t before = 0;
    uint64_t after = 0;
  };
  using Counts = std::map<std::string, uint64_t, std::less<>>;

  // The commonest first.
  std::vector<const Cause*> sorted_causes() const;

  uint64_t translated_ = 0;
  uint64_t libraries_ = 0;
  uint64_t refused_ = 0;
  Counts shader_models_;
  Counts features_;
  Counts fates_;
  Change operations_;
  Change rows_;
  std::map<std::string, Cause> causes_;
};

}  // namespace dovetail::cli
