#include "cli/options/rays.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "cli/failure.h"
#include "cli/files/text.h"

namespace dovetail::cli {
namespace {

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
    parts.push_back(text.substr(start, text.find(',', start) - start));
  }
  return parts;
}

std::vector<uint32_t> list_of_numbers(std::string_view text, const char* expected) {
  std::vector<uint32_t> numbers;
  for (const std::string_view part : split_at_commas(text)) {
    const std::optional<uint64_t> number = parse_unsigned(part);
    if (!number || *number >= UINT32_MAX) fail_usage("expected ", expected);
    numbers.push_back(static_cast<uint32_t>(*number));
  }
  return numbers;
}

uint32_t& place_in(dovetail_group_desc& group, dovetail_stage stage) {
  switch (stage) {
    case DOVETAIL_STAGE_CLOSEST_HIT: return group.closest_hit;
    case DOVETAIL_STAGE_ANY_HIT: return group.any_hit;
    case DOVETAIL_STAGE_INTERSECTION: return group.intersection;
    default: return group.general;
  }
}

}  // namespace

void add_ray_group(RayChoices& choices, const std::string& text) {
  choices.groups.emplace_back();
  if (text != "none")
    choices.groups.back() = list_of_numbers(text, "positions among the ray-tracing files, such as 2,3, or none");
}

void set_ray_flags(RayChoices& choices, const std::string& text) {
  using Flag = std::pair<std::string_view, uint32_t>;
  constexpr auto kFlags = std::to_array<Flag>({
      {"skip-triangles", DOVETAIL_RAYS_SKIP_TRIANGLES},
      {"skip-boxes", DOVETAIL_RAYS_SKIP_BOXES},
      {"no-null-closest-hit", DOVETAIL_RAYS_NO_NULL_CLOSEST_HIT},
      {"no-null-miss", DOVETAIL_RAYS_NO_NULL_MISS},
  });
  for (const std::string_view name : split_at_commas(text)) {
    const auto* flag =
        std::find_if(kFlags.data(), kFlags.data() + kFlags.size(), [&](const Flag& one) { return one.first == name; });
    if (flag == kFlags.data() + kFlags.size())
      fail_usage("expected a list of skip-triangles, skip-boxes, no-null-closest-hit and no-null-miss");
    choices.desc.flags |= flag->second;
  }
}

void set_library_interface(RayChoices& choices, const std::string& text) {
  constexpr const char* kExpected = "the most bytes of a payload and of hit attributes, such as 32,8";
  const std::vector<uint32_t> sizes = list_of_numbers(text, kExpected);
  if (sizes.size() != 2) fail_usage("expected ", kExpected);
  choices.desc.flags |= DOVETAIL_RAYS_LIBRARY;
  choices.desc.max_payload_size = sizes[0];
  choices.desc.max_attribute_size = sizes[1];
}

std::vector<dovetail_group_desc> make_groups(const RayChoices& choices, std::span<const dovetail_stage_desc> stages) {
  std::vector<dovetail_group_desc> groups;
  for (const std::vector<uint32_t>& members : choices.groups) {
    dovetail_group_desc group{DOVETAIL_GROUP_TRIANGLES, DOVETAIL_UNUSED, DOVETAIL_UNUSED, DOVETAIL_UNUSED,
                              DOVETAIL_UNUSED};
    for (const uint32_t member : members) {
      if (member >= stages.size())
        fail_usage("--group names file ", member, ", but the ray-tracing files are 0 to ", stages.size() - 1);
      const bool is_taken = std::exchange(place_in(group, stages[member].stage), member) != DOVETAIL_UNUSED;
      if (is_taken || (group.general != DOVETAIL_UNUSED && members.size() > 1)) {
        fail_usage("--group: the ", dovetail_stage_name(stages[member].stage), " shader ", member,
                   " cannot share a group with the others");
      }
    }
    if (group.general != DOVETAIL_UNUSED) group.type = DOVETAIL_GROUP_GENERAL;
    if (group.intersection != DOVETAIL_UNUSED) group.type = DOVETAIL_GROUP_PROCEDURAL;
    groups.push_back(group);
  }
  return groups;
}

}  // namespace dovetail::cli
