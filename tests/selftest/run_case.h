// One case, which has a process to itself.
#pragma once

#include <string>

#include "tests/selftest/device.h"

namespace selftest {

// The process's exit code. The C runtime exits with 1 and 3, so no verdict does.
enum class Verdict : uint8_t { Matched = 10, NotCompared, Skipped, Failed };

// Runs the case in the current folder. The last line that it prints gives the reason for the verdict.
Verdict run_case(const Device& device, double least_tolerance);

}  // namespace selftest
