// The options for a ray-tracing pipeline, and the description that they make.
#pragma once

#include <dovetail.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace dovetail::cli {

struct RayChoices {
  std::vector<std::vector<uint32_t>> groups;    // Each lists positions among the ray-tracing files.
  dovetail_ray_tracing_desc desc{sizeof desc};  // Without the groups.
  uint32_t record_size = 0;
};

// Each takes the value of its option, and throws a Failure that says what is expected.
void add_ray_group(RayChoices& choices, const std::string& text);
void set_ray_flags(RayChoices& choices, const std::string& text);
void set_library_interface(RayChoices& choices, const std::string& text);

// A group's type follows from the stages in it.
std::vector<dovetail_group_desc> make_groups(const RayChoices& choices, std::span<const dovetail_stage_desc> stages);

}  // namespace dovetail::cli
