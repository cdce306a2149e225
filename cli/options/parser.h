// Arguments to an Invocation.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/options/invocation.h"

namespace dovetail::cli {

// Making one costs more than translating a small pipeline, so a batch keeps one for each thread.
class Parser {
 public:
  Parser();
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser();

  // The arguments add to `defaults`. Throws a Failure.
  Invocation parse(std::vector<std::string> arguments, const Invocation& defaults = {});

 private:
  struct Grammar;
  std::unique_ptr<Grammar> grammar_;
};

}  // namespace dovetail::cli
