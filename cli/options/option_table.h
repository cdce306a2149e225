// Every option of spirv2dxil: its names, its help and what it does.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/options/invocation.h"

namespace dovetail::cli {

// Options apply in the order given, since some belong to the file that follows them.
struct Reading {
  Invocation run;
  StageFile next_file;
};

struct Option {
  const char* group;
  const char* names;  // As CLI11 spells them.
  const char* value;  // Null for a flag.
  const char* help;
  void (*apply)(Reading& reading,
                const std::string& value);  // A bad value throws a Failure that says what is expected.
};

std::span<const Option> all_options();

// False for what an archive says itself, and for outputs that describe one pipeline.
bool suits_archives(const Option& option, const std::string& value);

}  // namespace dovetail::cli
