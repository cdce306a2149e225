#include "workload.h"

#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>

namespace dovetail::bench {
namespace {

constexpr size_t kMaxStages = 8;

Stage read_stage(const std::filesystem::path& path) {
  static const std::map<std::string, dovetail_stage> kStages{
      {".vert", DOVETAIL_STAGE_VERTEX},       {".tesc", DOVETAIL_STAGE_TESS_CONTROL},
      {".tese", DOVETAIL_STAGE_TESS_EVAL},    {".geom", DOVETAIL_STAGE_GEOMETRY},
      {".frag", DOVETAIL_STAGE_FRAGMENT},     {".comp", DOVETAIL_STAGE_COMPUTE},
      {".task", DOVETAIL_STAGE_TASK},         {".mesh", DOVETAIL_STAGE_MESH},
      {".rgen", DOVETAIL_STAGE_RAYGEN},       {".rmiss", DOVETAIL_STAGE_MISS},
      {".rchit", DOVETAIL_STAGE_CLOSEST_HIT}, {".rahit", DOVETAIL_STAGE_ANY_HIT},
      {".rint", DOVETAIL_STAGE_INTERSECTION}, {".rcall", DOVETAIL_STAGE_CALLABLE}};
  const auto stage = kStages.find(path.stem().extension().string());
  if (stage == kStages.end()) throw std::runtime_error(path.string() + " is not named NAME.STAGE.spv");
  std::string spirv(std::filesystem::file_size(path), '\0');
  if (!std::ifstream(path, std::ios::binary).read(spirv.data(), std::ssize(spirv))) {
    throw std::runtime_error("cannot read " + path.string());
  }
  return {stage->second, std::move(spirv)};
}

template <class Desc>
auto create_or_throw(const Desc& desc) {
  dovetail_error error;
  auto object = create(desc, &error);
  if (!object) throw std::runtime_error(error.message);
  return object;
}

}  // namespace

std::vector<Workload> read_workloads(std::istream& list, const std::string& root) {
  std::vector<Workload> workloads;
  std::string row;
  std::getline(list, row);
  while (std::getline(list, row)) {
    std::istringstream fields(row);
    Workload workload;
    std::string tier;
    if (!(fields >> workload.name >> tier)) continue;
    for (std::string file; fields >> file;) workload.stages.push_back(read_stage(std::filesystem::path(root) / file));
    workloads.push_back(std::move(workload));
  }
  return workloads;
}

std::vector<Module> create_modules(const Workload& workload, const Settings& settings) {
  std::vector<Module> modules;
  modules.reserve(workload.stages.size());
  for (const Stage& stage : workload.stages) {
    modules.push_back(create_or_throw(dovetail_module_desc{
        .spirv = stage.spirv.data(), .spirv_size = stage.spirv.size(), .allocator = settings.allocator}));
  }
  return modules;
}

Pipeline create_pipeline(const Workload& workload, const std::vector<Module>& modules, const Settings& settings) {
  std::array<dovetail_stage_desc, kMaxStages> stages{};
  dovetail_pipeline_desc desc{.stages = stages.data(), .cache = settings.cache, .allocator = settings.allocator};
  desc.state.patch_size = DOVETAIL_PATCH_SIZE_FROM_SHADER;
  for (const Stage& given : workload.stages) {
    dovetail_stage_desc& stage = stages.at(desc.stage_count);
    stage.stage = given.stage;
    stage.specialization = settings.specialization;
    if (modules.empty()) {
      stage.spirv = given.spirv.data();
      stage.spirv_size = given.spirv.size();
    } else {
      stage.module = modules[desc.stage_count].get();
    }
    ++desc.stage_count;
  }
  return create_or_throw(desc);
}

}  // namespace dovetail::bench
