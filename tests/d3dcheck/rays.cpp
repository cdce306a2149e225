#include "tests/d3dcheck/rays.h"

#include <algorithm>
#include <bit>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "tests/d3dcheck/options.h"

namespace d3dcheck {
namespace {

// The scene's boxes have the record offset 7, and its triangles 5 and 6.
constexpr uint32_t kHitRecords = 24, kRecordPeriod = 8, kBoxRecord = 7;

bool is_in_hit_group(RayStage stage) {
  return stage == RayStage::AnyHit || stage == RayStage::ClosestHit || stage == RayStage::Intersection;
}

std::vector<uint32_t> numbers_from(const std::vector<std::string>& fields, size_t first) {
  std::vector<uint32_t> numbers;
  for (size_t at = first; at < fields.size() && fields[at] != "none"; ++at)
    numbers.push_back(static_cast<uint32_t>(std::stoul(fields[at])));
  return numbers;
}

// Floats in (0, 1), which differ from record to record.
RayRecord make_record(std::optional<uint32_t> group, size_t table, size_t index) {
  RayRecord record{group, {}};
  auto state = static_cast<uint32_t>(1 + 7919 * (64 * table + index));
  for (uint32_t& word : record.words) {
    state = state * 1664525U + 1013904223U;
    word = std::bit_cast<uint32_t>((static_cast<float>(state >> 20) + 0.5F) / 4096);
  }
  return record;
}

}  // namespace

bool RayPipeline::add_shader(const std::string& name, const std::string& spirv_path, const std::string& dxil_path) {
  const std::vector<std::string> names = {"raygen", "any-hit", "closest-hit", "miss", "intersection", "callable"};
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return false;
  shaders.push_back({static_cast<RayStage>(found - names.begin()), read_file(spirv_path), dxil_path, {}});
  return true;
}

bool RayPipeline::set_option(const std::string& name, const std::vector<std::string>& fields) {
  const auto field = [&](size_t at) { return numbers_from(fields, at).at(0); };
  if (name == "--group") {
    groups.push_back(numbers_from(fields, 0));
  } else if (name == "--recursion-depth") {
    recursion_depth = field(0);
  } else if (name == "--launch") {
    launch = {field(0), field(1), field(2)};
  } else if (name == "--export") {
    exports.push_back({fields[0], field(1), field(2)});
  } else if (name == "--dxil-group") {
    dxil_groups.push_back({fields[0], numbers_from(fields, 1)});
  } else if (name == "--ray-config") {
    payload_bytes = field(0);
    attribute_bytes = field(1);
    dxil_depth = field(2);
  } else {
    return false;
  }
  return true;
}

// Without --group, an any-hit or intersection shader joins the last hit group if that has room.
void RayPipeline::complete(bool reads_dxil) {
  const bool infers = groups.empty();
  std::optional<size_t> last;
  for (uint32_t index = 0; index < shaders.size(); ++index) {
    const RayStage stage = shaders[index].stage;
    if (reads_dxil) shaders[index].dxil = read_file(shaders[index].dxil_path);
    if (!infers) continue;
    const auto is_same = [&](uint32_t other) { return shaders[other].stage == stage; };
    const bool joins =
        is_in_hit_group(stage) && stage != RayStage::ClosestHit && last && std::ranges::none_of(groups[*last], is_same);
    if (!joins && is_in_hit_group(stage)) last = groups.size();
    (joins ? groups[*last] : groups.emplace_back()).push_back(index);
  }
}

std::optional<RayStage> RayPipeline::general_stage(uint32_t group) const {
  if (groups[group].empty() || is_in_hit_group(shaders.at(groups[group][0]).stage)) return std::nullopt;
  return shaders[groups[group][0]].stage;
}

bool RayPipeline::is_procedural(uint32_t group) const {
  return std::ranges::any_of(groups[group],
                             [&](uint32_t one) { return shaders.at(one).stage == RayStage::Intersection; });
}

std::array<std::vector<RayRecord>, TableCount> RayPipeline::tables() const {
  std::array<std::vector<RayRecord>, TableCount> all;
  std::array<std::vector<uint32_t>, 2> hit_groups;
  for (uint32_t group = 0; group < groups.size(); ++group) {
    if (const std::optional<RayStage> stage = general_stage(group)) {
      const Table table = stage == RayStage::Generation ? GenerationTable
                          : stage == RayStage::Miss     ? MissTable
                                                        : CallableTable;
      all[table].push_back(make_record(group, table, all[table].size()));
    } else {
      hit_groups[is_procedural(group) ? 1 : 0].push_back(group);
    }
  }
  if (all[GenerationTable].size() != 1) throw std::runtime_error("a ray-tracing case needs one raygen group");
  for (uint32_t index = 0; index < kHitRecords; ++index) {
    const bool is_for_boxes = index % kRecordPeriod == kBoxRecord;
    const std::vector<uint32_t>& choices = hit_groups[is_for_boxes ? 1 : 0];
    const uint32_t turn = is_for_boxes ? index / kRecordPeriod : index;
    all[HitTable].push_back(
        make_record(choices.empty() ? std::nullopt : std::optional(choices[turn % choices.size()]), HitTable, index));
  }
  return all;
}

std::vector<uint32_t> RayPipeline::read_geometry() const {
  if (geometry_path.empty()) return {};
  std::array<std::vector<uint32_t>, 2> corners;
  std::istringstream lines(read_file(geometry_path));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string shape;
    if (!(words >> shape) || (shape != "triangle" && shape != "box")) continue;
    for (float number = 0; words >> number;) corners[shape == "box" ? 1 : 0].push_back(std::bit_cast<uint32_t>(number));
  }
  std::vector<uint32_t> all = {static_cast<uint32_t>(corners[0].size() / 9),
                               static_cast<uint32_t>(corners[1].size() / 6)};
  for (const std::vector<uint32_t>& part : corners) all.insert(all.end(), part.begin(), part.end());
  return all;
}

void RayPipeline::write_picture(const std::vector<uint32_t>& pixels) const {
  std::ofstream file(picture_path, std::ios::binary);
  file << "P6\n" << launch[0] << ' ' << launch[1] << "\n255\n";
  for (size_t at = 0; at < size_t{launch[0]} * launch[1]; ++at) {
    for (const uint32_t shift : {0U, 8U, 16U}) file.put(static_cast<char>(pixels.at(at) >> shift));
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + picture_path);
}

}  // namespace d3dcheck
