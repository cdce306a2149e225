// Compares the results of two runs of a scene, and keeps results for later.
#pragma once

#include "tests/d3dcheck/scene.h"

namespace d3dcheck {

// Prints the first few differences and counts them all.
size_t count_differences(const Scene& scene, const Outputs& want, const Outputs& got);

// The words that a run changed. Throws if a match with `want` would prove nothing.
size_t count_changes(const Scene& scene, const Outputs& want);

// A line for each word that changed: its resource, its place and its value, in hexadecimal.
std::string write_results(const Scene& scene, const Outputs& outputs);
Outputs read_results(const Scene& scene, const std::string& results);

}  // namespace d3dcheck
