#include "cli/run.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <list>
#include <span>
#include <vector>

#include "cli/dxil_validator.h"
#include "cli/failure.h"
#include "cli/files/layout_file.h"
#include "cli/files/output.h"
#include "cli/files/source.h"
#include "cli/files/text.h"
#include "cli/log.h"
#include "cli/options/specialization.h"
#include "cli/patching.h"
#include "cli/reports/reports.h"

namespace dovetail::cli {
namespace {

struct LoadedStage {
  const StageFile& file;
  Source source;
  dovetail_entry_point entry{};
  std::vector<dovetail_specialization_entry> constants;
  std::vector<uint64_t> constant_data;
  dovetail_specialization specialization{};
};
using Stages = std::vector<const LoadedStage*>;

bool traces_rays(const LoadedStage& stage) { return (stage.entry.stage & DOVETAIL_STAGES_RAY_TRACING) != 0; }

class Run {
 public:
  Run(const Invocation& run, std::string_view place) : run_(run), place_(place) {}

  void execute(CacheFiles& caches) {
    for (const std::string& path : run_.libraries) {
      library_modules_.push_back(libraries_.emplace_back(path, run_).module.get());
      if (library_modules_.back() == nullptr) fail_input(path, ": this is a DXIL or DXBC container, not SPIR-V");
    }
    stages_.reserve(run_.files.size());
    for (const StageFile& file : run_.files) read_stage(file);
    if (std::ranges::any_of(stages_, [](const LoadedStage& stage) { return !stage.source.module; })) return patch();
    check_trailing_options();
    for (const auto& [id, value] : run_.specializations) specialize(id, value);
    const Layout layout = make_layout(run_);
    dovetail_cache* cache = run_.cache.empty() ? nullptr : caches.open(run_.cache);
    const std::vector<Stages> groups = group_stages();
    for (const Stages& stages : groups) add_pipeline(stages, layout.get(), cache);
    if (run_.explain) add_explanation(groups);
    add_reports();
    write_outputs(outputs_);
  }

 private:
  void read_stage(const StageFile& file) {
    LoadedStage& stage = stages_.emplace_back(LoadedStage{file, Source(file.path, run_)});
    if (!stage.source.module) return;
    const char* name = file.entry_point ? file.entry_point->c_str() : nullptr;
    dovetail_error error;
    if (dovetail_module_find_entry_point(stage.source.module.get(), file.stage, name, &stage.entry, &error) !=
        DOVETAIL_OK) {
      stage.source.fail(error);
    }
  }

  void patch() const {
    std::vector<std::string_view> contents;
    contents.reserve(stages_.size());
    for (const LoadedStage& stage : stages_) contents.emplace_back(stage.source.spirv);
    patch_files(run_, contents, place_);
  }

  // Mesa ignores a -s or -e after the last file. So do we, unless that would be to ignore what the user meant.
  void check_trailing_options() const {
    const StageFile& trailing = run_.after_last_file;
    const LoadedStage& last = stages_.back();
    const bool stage_agrees = trailing.stage == 0 || trailing.stage == last.entry.stage;
    const bool entry_agrees = !trailing.entry_point || *trailing.entry_point == last.entry.name;
    if (!stage_agrees || !entry_agrees)
      fail_usage("-s and -e apply to the next file: put them before ", last.file.path);
  }

  // Stages may give one id different types.
  void specialize(uint32_t id, const std::string& value) {
    bool used = false;
    for (LoadedStage& stage : stages_) {
      uint32_t bits = 0;
      dovetail_constant_type type = dovetail_module_find_constant(stage.source.module.get(), id, &bits);
      for (const dovetail_module* library : library_modules_) {
        if (type == DOVETAIL_CONSTANT_ABSENT) type = dovetail_module_find_constant(library, id, &bits);
      }
      if (type == DOVETAIL_CONSTANT_ABSENT) continue;
      used = true;
      const auto index = static_cast<uint32_t>(stage.constants.size());
      stage.constants.push_back({id, index * uint32_t{sizeof(uint64_t)}, sizeof(uint64_t)});
      stage.constant_data.push_back(encode_constant(id, value, type, bits));
      stage.specialization = {index + 1, stage.constants.data(), (index + 1) * sizeof(uint64_t),
                              stage.constant_data.data()};
    }
    if (!used) log_warning(place_, concat("--spec ", id, ": no module has a specialization constant with this id"));
  }

  // The graphics stages, the ray-tracing stages, then each compute shader.
  std::vector<Stages> group_stages() const {
    std::vector<Stages> groups(2);
    for (const LoadedStage& stage : stages_) {
      if (traces_rays(stage)) {
        groups[1].push_back(&stage);
        continue;
      }
      Stages& group = stage.entry.stage == DOVETAIL_STAGE_COMPUTE ? groups.emplace_back() : groups.front();
      for (const LoadedStage* other : group) {
        if (other->entry.stage != stage.entry.stage) continue;
        fail_input(other->file.path, " and ", stage.file.path, " are both ", dovetail_stage_name(stage.entry.stage),
                   " shaders, and a pipeline has one module for each stage");
      }
      group.push_back(&stage);
    }
    if (groups[1].empty() && !run_.rays.groups.empty()) fail_usage("--group needs ray-tracing files");
    std::erase_if(groups, [](const Stages& stages) { return stages.empty(); });
    if (groups.size() > 1 && !run_.root_signature.empty()) {
      fail_usage("--root-signature takes one pipeline, and these files make ", groups.size());
    }
    return groups;
  }

  [[noreturn]] void fail(const Stages& stages, const dovetail_error& error) const {
    if (error.library != 0) libraries_.at(error.library - 1).fail(error);
    if (error.stage_index != 0) stages.at(error.stage_index - 1)->source.fail(error);
    for (const LoadedStage* stage : stages) {
      if (stage->entry.stage == error.stage || stages.size() == 1) stage->source.fail(error);
    }
    fail_input(paths_of(stages), ": ", error.message);
  }

  static std::string paths_of(const Stages& stages) {
    std::string paths;
    for (const LoadedStage* stage : stages) paths += concat(paths.empty() ? "" : ", ", stage->file.path);
    return paths;
  }

  Pipeline make_pipeline(const Stages& stages, const dovetail_layout* layout, dovetail_cache* cache) const {
    const auto is_compute = [](const LoadedStage& stage) { return stage.entry.stage == DOVETAIL_STAGE_COMPUTE; };
    std::vector<dovetail_stage_desc> descs;
    descs.reserve(stages.size());
    for (const LoadedStage* stage : stages) {
      // With no compute shader to take the size, the library says why the others cannot.
      const bool sized = is_compute(*stage) || std::ranges::none_of(stages_, is_compute);
      descs.push_back({.module = stage->source.module.get(),
                       .entry_point = stage->entry.name,
                       .specialization = &stage->specialization,
                       .stage = stage->entry.stage,
                       .subgroup_size = sized ? run_.subgroup_size : 0});
    }
    dovetail_pipeline_desc desc{.stages = descs.data(),
                                .libraries = library_modules_.data(),
                                .vertex_attributes = run_.vertex_attributes.data(),
                                .stage_count = static_cast<uint32_t>(descs.size()),
                                .library_count = static_cast<uint32_t>(library_modules_.size()),
                                .vertex_attribute_count = static_cast<uint32_t>(run_.vertex_attributes.size()),
                                .layout = layout,
                                .cache = cache,
                                .device = run_.device,
                                .state = run_.state,
                                .options = run_.options};
    desc.viewports = run_.viewports.data();
    desc.state.viewport_count = static_cast<uint32_t>(run_.viewports.size());
    desc.depth_bias_factors = run_.depth_bias ? &*run_.depth_bias : nullptr;
    std::vector<dovetail_group_desc> groups;
    dovetail_ray_tracing_desc rays = run_.rays.desc;
    if (traces_rays(*stages.front())) {
      for (dovetail_stage_desc& stage : descs) stage.shader_record_size = run_.rays.record_size;
      groups = make_groups(run_.rays, descs);
      rays.groups = groups.data();
      rays.group_count = static_cast<uint32_t>(groups.size());
      if (run_.options.opacity_micromaps != 0) rays.flags |= DOVETAIL_RAYS_OPACITY_MICROMAPS;
      desc.ray_tracing = &rays;
    }
    desc.options.report = run_.explain || !run_.graph.empty() ? 1 : 0;
    desc.logger.write = log_ir;
    dovetail_error error;
    Pipeline pipeline = create(desc, &error);
    if (!pipeline) fail(stages, error);
    return pipeline;
  }

  void add_pipeline(const Stages& stages, const dovetail_layout* layout, dovetail_cache* cache) {
    const Pipeline& pipeline = pipelines_.emplace_back(make_pipeline(stages, layout, cache));
    for (const char* notice : std::span(pipeline->notices, run_.quiet ? 0 : pipeline->notice_count))
      log_note(place_, notice);
    if (run_.validate_dxil) validate_pipeline(*pipeline, paths_of(stages) + ": ");
    const auto is_written = [](const LoadedStage* stage) { return !stage->file.output.empty(); };
    for (const dovetail_shader& shader : std::span(pipeline->shaders, pipeline->shader_count)) {
      const auto given =
          pipeline->ray_tracing != nullptr
              ? stages.begin() + (&shader - pipeline->shaders)
              : std::ranges::find(stages, shader.stage, [](const LoadedStage* stage) { return stage->entry.stage; });
      const std::string& path = given != stages.end() ? (*given)->file.output : run_.added_stage_output;
      if (!path.empty()) {
        outputs_.push_back({path, code_of(shader)});
      } else if (given == stages.end() && run_.header.empty() && std::ranges::any_of(stages, is_written)) {
        fail_usage("this pipeline needs a ", dovetail_stage_name(shader.stage),
                   " shader added: say where with --added-stage");
      }
    }
  }

  void add(const std::string& path, std::string text) {
    outputs_.push_back({path, texts_.emplace_back(std::move(text))});
  }

  void add_explanation(const std::vector<Stages>& groups) {
    const bool one_of_many = groups.size() > 1 || !place_.empty();
    std::string text;
    for (size_t i = 0; i < groups.size(); ++i) {
      const std::string tables = explain_pipeline(*pipelines_[i]);
      text += one_of_many ? concat("== ", printable(paths_of(groups[i])), "\n", tables, "\n") : tables;
    }
    add("-", std::move(text));
  }

  std::vector<DeclaredFile> declare_files() const {
    std::vector<DeclaredFile> files;
    for (const LoadedStage& stage : stages_) {
      const dovetail_stage_desc code{.module = stage.source.module.get(),
                                     .entry_point = stage.entry.name,
                                     .specialization = &stage.specialization,
                                     .stage = stage.entry.stage};
      const dovetail_declarations_desc desc{.stage = &code,
                                            .libraries = library_modules_.data(),
                                            .library_count = static_cast<uint32_t>(library_modules_.size())};
      dovetail_error error;
      files.push_back({stage.file.path, code.module, create(desc, &error)});
      if (!files.back().declarations) fail({&stage}, error);
    }
    return files;
  }

  void add_reports() {
    if (!run_.root_signature.empty()) outputs_.push_back({run_.root_signature, root_signature_of(pipelines_.front())});
    if (!run_.graph.empty()) add(run_.graph, graph_pipelines(pipelines_));
    if (!run_.reflect.empty()) add(run_.reflect, reflect_run(pipelines_, declare_files()));
    if (run_.header.empty()) return;
    const std::string stem = std::filesystem::path(run_.header).stem().string();
    add(run_.header, c_header_of(pipelines_, run_.header_prefix.empty() ? stem : run_.header_prefix));
  }

  const Invocation& run_;
  std::string_view place_;
  std::vector<Source> libraries_;
  std::vector<const dovetail_module*> library_modules_;
  std::vector<LoadedStage> stages_;
  std::vector<Pipeline> pipelines_;
  std::list<std::string> texts_;
  std::vector<Output> outputs_;
};

}  // namespace

void execute(const Invocation& run, std::string_view place, CacheFiles& caches) {
  if (run.answer.empty()) {
    Run(run, place).execute(caches);
  } else {
    write_outputs(std::array{Output{"-", run.answer}});
  }
}

void validate_pipeline(const dovetail_pipeline& pipeline, const std::string& place) {
  const auto check = [&](const std::string& what, const std::string& problems) {
    if (!problems.empty()) fail_input(place, "Microsoft's validator refuses the ", what, ":\n", problems);
  };
  for (const dovetail_shader& shader : std::span(pipeline.shaders, pipeline.shader_count)) {
    check(concat(dovetail_stage_name(shader.stage), " shader"), dxil_problems(code_of(shader)));
  }
  check("root signature", dxil_problems(bytes_of(*pipeline.root_signature), true));
  for (const dovetail_root_signature& local : local_root_signatures_of(pipeline))
    check("local root signature", dxil_problems(bytes_of(local), true));
}

int report_failure(std::string_view place) {
  try {
    throw;
  } catch (const Failure& failure) {
    log_error(place, failure.what());
    return failure.exit_code;
  } catch (const std::bad_alloc&) {
    log_error(place, "out of memory");
  } catch (const std::exception& error) {
    log_error(place, error.what());
  }
  return kBadInput;
}

}  // namespace dovetail::cli
