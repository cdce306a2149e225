// The text outputs. Those that make a file describe all the pipelines of one run.
#pragma once

#include <dovetail.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dovetail::cli {

// These two need each pipeline's `report`.
std::string explain_pipeline(const dovetail_pipeline& pipeline);
std::string graph_pipelines(std::span<const Pipeline> pipelines);

struct DeclaredFile {
  std::string path;
  const dovetail_module* module;
  Declarations declarations;
};
std::string reflect_run(std::span<const Pipeline> pipelines, std::span<const DeclaredFile> files);
std::string reflect_pipeline(const dovetail_pipeline& pipeline);

// Whatever in `prefix` cannot be part of a C identifier becomes an underscore.
std::string c_header_of(std::span<const Pipeline> pipelines, std::string_view prefix);

template <class Mask>
std::vector<const char*> names_of_bits(Mask mask, const char* (*name_of)(Mask)) {
  std::vector<const char*> names;
  for (Mask bit = 1; bit != 0; bit <<= 1) {
    if ((mask & bit) != 0 && name_of(bit) != nullptr) names.push_back(name_of(bit));
  }
  return names;
}

inline std::string_view code_of(const dovetail_shader& shader) {
  return {static_cast<const char*>(shader.code), shader.size};
}

inline std::string_view bytes_of(const dovetail_root_signature& signature) {
  return {static_cast<const char*>(signature.data), signature.size};
}

inline std::string_view root_signature_of(const Pipeline& pipeline) { return bytes_of(*pipeline->root_signature); }

inline std::span<const dovetail_root_signature> local_root_signatures_of(const dovetail_pipeline& pipeline) {
  if (pipeline.ray_tracing == nullptr) return {};
  return {pipeline.ray_tracing->local_root_signatures, pipeline.ray_tracing->local_root_signature_count};
}

// What dovetail_vulkan_support lists, as one JSON object.
std::string reflect_vulkan_support(const dovetail_device& device);

}  // namespace dovetail::cli
