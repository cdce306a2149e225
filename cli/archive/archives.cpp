#include "cli/archive/archives.h"

#include <atomic>
#include <chrono>
#include <filesystem>
#include <optional>

#include "cli/archive/replayer.h"
#include "cli/archive/summary.h"
#include "cli/files/file_uses.h"
#include "cli/files/layout_file.h"
#include "cli/files/output.h"
#include "cli/jobs.h"
#include "cli/log.h"
#include "cli/reports/reports.h"
#include "cli/run.h"

namespace dovetail::cli {
namespace {

AdapterDevice make_device(const Invocation& run, CacheFiles& caches) {
  dovetail_layout_desc layouts{.struct_size = sizeof layouts};
  apply_layout_options(run, layouts);
  dovetail_vk_device_desc desc{.struct_size = sizeof desc,
                               .layouts = &layouts,
                               .logger = {.write = log_ir},
                               .device = run.device,
                               .options = run.options,
                               .draw_bases = run.state.draw_bases,
                               .one_pixel_points = run.state.large_points == DOVETAIL_LARGE_POINTS_CLAMP ? 1U : 0U,
                               .draw_each_view = run.state.view_index_from_runtime_data};
  desc.options.report = 1;
  dovetail_vk_object* device = nullptr;
  dovetail_error error;
  if (dovetail_vk_create_device(&desc, &device, &error) != DOVETAIL_OK) AdapterDevice::fail_with(error);
  return {{device, dovetail_vk_destroy}, run.cache.empty() ? nullptr : caches.open(run.cache)};
}

std::vector<std::string> paths_of(const Invocation& run) {
  std::vector<std::string> paths(run.files.size());
  std::ranges::transform(run.files, paths.begin(), &StageFile::path);
  return paths;
}

void make_folder(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) fail_input(path, ": cannot make the folder: ", error.message());
}

class ArchiveRun {
 public:
  ArchiveRun(const Invocation& run, CacheFiles& caches)
      : run_(run), named_files_(files_of(run)), index_(paths_of(run)), replayer_(make_device(run, caches)) {
    uses_.add(named_files_);
  }

  int execute() {
    std::vector<const Entry*> pipelines = index_.pipelines();
    if (run_.pipeline_hash) {
      std::erase_if(pipelines, [&](const Entry* entry) { return entry->hash != run_.pipeline_hash; });
      if (pipelines.empty()) fail_input("no pipeline of the archives has the hash ", hash_text(*run_.pipeline_hash));
    }
    if (!run_.out_dir.empty()) make_folder(run_.out_dir);
    std::atomic<size_t> done = 0;
    const size_t threads = thread_count(run_.jobs, pipelines.size());
    std::vector<std::optional<PayloadReader>> readers(threads);
    in_parallel(pipelines.size(), threads, [&](size_t i, size_t thread) {
      translate(*pipelines[i], readers[thread] ? *readers[thread] : readers[thread].emplace(index_));
      show_progress(++done, pipelines.size());
    });
    return finish();
  }

 private:
  void translate(const Entry& entry, PayloadReader& reader) {
    RecordedPipeline made;
    const dovetail_vk_variant* variant = nullptr;
    try {
      made = replayer_.make_pipeline(entry.name(), reader);
      dovetail_error error;
      if (!made.is_graphics_library &&
          dovetail_vk_get_variant(made.object.get(), nullptr, nullptr, &variant, &error) != DOVETAIL_OK) {
        AdapterDevice::fail_with(error);
      }
      if (variant != nullptr && run_.validate_dxil) validate_pipeline(*variant->pipeline, "");
    } catch (const Failure& failure) {
      const std::lock_guard lock(mutex_);
      summary_.add_refusal(entry, index_.path_of(entry), failure.what());
      return;
    }
    if (variant != nullptr && !run_.out_dir.empty()) write_files(entry, *variant->pipeline);
    const std::lock_guard lock(mutex_);
    if (variant == nullptr) return summary_.add_library();
    summary_.add_pipeline(*variant->pipeline);
    if (run_.pipeline_hash) show_one(*variant->pipeline);
  }

  void show_one(const dovetail_pipeline& pipeline) {
    for (const char* notice : std::span(pipeline.notices, run_.quiet ? 0 : pipeline.notice_count)) log_note("", notice);
    if (run_.explain) explanation_ += explain_pipeline(pipeline) + "\n";
  }

  void write_files(const Entry& entry, const dovetail_pipeline& pipeline) const {
    const std::string folder = concat(run_.out_dir, "/", hash_text(entry.hash), "/");
    const std::string reflection = reflect_pipeline(pipeline);
    std::vector<Output> outputs = {{folder + "reflection.json", reflection},
                                   {folder + "root_signature.bin", bytes_of(*pipeline.root_signature)}};
    std::map<dovetail_stage, uint32_t> seen;  // A ray-tracing pipeline may repeat a stage.
    for (const dovetail_shader& shader : std::span(pipeline.shaders, pipeline.shader_count)) {
      const uint32_t earlier = seen[shader.stage]++;
      outputs.push_back(
          {concat(folder, dovetail_stage_name(shader.stage), earlier != 0 ? concat("-", earlier) : "", ".dxil"),
           code_of(shader)});
    }
    make_folder(folder);
    std::vector<FileUse> written;
    written.reserve(outputs.size());
    for (const Output& output : outputs) written.emplace_back(FileUse::Role::Output, output.path, 0);
    uses_.check(written);
    write_outputs(outputs);
  }

  int finish() {
    summary_.archives = run_.files.size();
    summary_.damaged_places = index_.damaged_places();
    summary_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    const bool failed = summary_.refused() != 0 || summary_.damaged_places != 0;
    const std::string text = explanation_ + (run_.quiet && !failed ? "" : summary_.text());
    const std::string json = summary_.json();
    std::vector<Output> outputs;
    if (!run_.reflect.empty()) outputs.push_back({run_.reflect, json});
    if (run_.reflect != "-") outputs.push_back({"-", text});
    write_outputs(outputs);
    return failed ? kBadInput : 0;
  }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Invocation& run_;
  std::vector<FileUse> named_files_;
  FileUses uses_;
  ArchiveIndex index_;
  Replayer replayer_;
  std::mutex mutex_;
  Summary summary_;
  std::string explanation_;
};

}  // namespace

int execute_archives(const Invocation& run, CacheFiles& caches) { return ArchiveRun(run, caches).execute(); }

}  // namespace dovetail::cli
