// What one command line asks for.
#pragma once

#include <dovetail.h>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/options/rays.h"

namespace dovetail::cli {

struct StageFile {
  std::string path;
  dovetail_stage stage = 0;
  std::optional<std::string> entry_point;
  std::string output;
};

// An empty path stands for an option that was not given.
struct Invocation {
  std::vector<StageFile> files;
  StageFile after_last_file;  // Only its stage and entry point.
  std::vector<std::string> libraries;
  std::map<uint32_t, std::string> specializations;
  std::vector<dovetail_vertex_attribute> vertex_attributes;
  uint32_t subgroup_size = 0;
  dovetail_device device{};
  dovetail_pipeline_state state{
      .patch_size = DOVETAIL_PATCH_SIZE_FROM_SHADER, .can_capture_apart = 1, .tessellation = DOVETAIL_TESS_GUESS};
  std::vector<dovetail_viewport> viewports;
  std::optional<dovetail_depth_bias> depth_bias;
  dovetail_options options{};
  RayChoices rays;

  std::string layout;
  bool bindless = false;
  // Those that are not zero override the layout file's.
  dovetail_read_only_storage read_only_storage = 0;
  uint32_t runtime_data = 0;
  uint32_t descriptor_flags = 0;
  bool fixed_root_signature = false;

  bool validate_spirv = false;
  bool validate_dxil = false;
  bool quiet = false;
  bool explain = false;
  bool vulkan_support = false;
  std::string graph;
  std::string reflect;
  std::string root_signature;
  std::string added_stage_output;
  std::string header;
  std::string header_prefix;

  std::string cache;
  std::string batch;
  std::string out_dir;
  std::optional<uint64_t> pipeline_hash;
  uint32_t jobs = 0;  // 0 for one on each core.

  std::string translation_option;  // The name of one that was given, and that makes no sense for patching.

  std::string answer;  // To --help or --version: print it, and do nothing else.
};

// The fields that name one file each. No output may replace a file that is listed here.
inline constexpr std::array kInputFields = {&Invocation::layout, &Invocation::batch};
inline constexpr std::array kOutputFields = {&Invocation::graph, &Invocation::reflect, &Invocation::root_signature,
                                             &Invocation::added_stage_output, &Invocation::header};

}  // namespace dovetail::cli
