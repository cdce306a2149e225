// An input file, read and parsed.
#pragma once

#include <dovetail.hpp>
#include <string>

#include "cli/options/invocation.h"

namespace dovetail::cli {

struct Source {
  // Throws a Failure.
  Source(const std::string& file, const Invocation& run);

  // Throws the error as a Failure that names the file and shows the instruction.
  [[noreturn]] void fail(const dovetail_error& error) const;

  std::string path;
  std::string spirv;
  Module module;  // Null if the file is a DXIL container.
};

}  // namespace dovetail::cli
