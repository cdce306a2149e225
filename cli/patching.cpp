#include "cli/patching.h"

#include <algorithm>
#include <set>
#include <string>

#include "cli/dxil_validator.h"
#include "cli/failure.h"
#include "cli/files/output.h"
#include "cli/log.h"
#include "cli/options/specialization.h"

namespace dovetail::cli {
namespace {

std::string patched(const Invocation& run, const std::string& path, std::string_view baked, std::set<uint32_t>& used) {
  std::vector<dovetail_specialization_entry> entries;
  std::vector<uint64_t> values;
  for (const dovetail_baked_constant& constant : baked_constants_of(baked)) {
    const auto given = run.specializations.find(constant.id);
    if (given == run.specializations.end()) continue;
    used.insert(constant.id);
    entries.push_back({constant.id, static_cast<uint32_t>(values.size() * sizeof(uint64_t)), sizeof(uint64_t)});
    values.push_back(encode_constant(constant.id, given->second, constant.type, constant.bits));
  }
  const dovetail_specialization specialization{static_cast<uint32_t>(entries.size()), entries.data(),
                                               values.size() * sizeof(uint64_t), values.data()};
  std::string variant(baked.size(), '\0');
  const dovetail_patch_stage stage{baked.data(), baked.size(), &specialization, variant.data()};
  dovetail_error error;
  if (dovetail_patch(&stage, 1, &error) != DOVETAIL_OK) fail_input(path, ": ", error.message);
  const std::string problems = run.validate_dxil ? dxil_problems(variant) : "";
  if (!problems.empty()) fail_input(path, ": Microsoft's validator refuses the patched shader:\n", problems);
  return variant;
}

}  // namespace

std::vector<dovetail_baked_constant> baked_constants_of(std::string_view container) {
  uint32_t count = 0;
  dovetail_list_baked_constants(container.data(), container.size(), nullptr, &count, nullptr);
  std::vector<dovetail_baked_constant> constants(count);
  dovetail_list_baked_constants(container.data(), container.size(), constants.data(), &count, nullptr);
  return constants;
}

void patch_files(const Invocation& run, std::span<const std::string_view> contents, std::string_view place) {
  std::set<uint32_t> used;
  std::vector<std::string> variants;
  std::vector<Output> outputs;
  variants.reserve(contents.size());
  for (size_t i = 0; i < contents.size(); ++i) {
    const StageFile& file = run.files[i];
    if (!is_container(contents[i])) {
      const StageFile& baked =
          run.files[static_cast<size_t>(std::ranges::find_if(contents, is_container) - contents.begin())];
      fail_input(baked.path, " is DXIL and ", file.path, " is not, but a run cannot both translate and patch");
    }
    variants.push_back(patched(run, file.path, contents[i], used));
    if (!file.output.empty()) outputs.push_back({file.output, variants.back()});
  }
  // To ignore it would give the user other code than they asked for.
  if (!run.translation_option.empty())
    fail_usage(run.files.front().path, " is DXIL already, so ", run.translation_option, " cannot apply to it");
  for (const auto& [id, value] : run.specializations) {
    if (!used.contains(id))
      log_warning(place, concat("--spec ", id, ": no container has a specialization constant with this id"));
  }
  write_outputs(outputs);
}

}  // namespace dovetail::cli
