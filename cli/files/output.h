// Writes several files, all or none.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace dovetail::cli {

struct Output {
  std::string path;  // "-" is standard output.
  std::string_view bytes;
};

// Throws a Failure that names the file, and then no regular file is new or changed. Even a kill leaves each file
// whole, either old or new. It refuses to replace SPIR-V; FileUses has checked the rest before the run.
void write_outputs(std::span<const Output> outputs);

}  // namespace dovetail::cli
