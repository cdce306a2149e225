// --reflect: a dovetail_pipeline as JSON, with names for its enumerations.
#include <array>
#include <nlohmann/json.hpp>

#include "cli/files/text.h"
#include "cli/reports/reports.h"

namespace dovetail::cli {
namespace {

using Json = nlohmann::ordered_json;

// Each is indexed by its enumeration in dovetail.h, or by bit or word.
constexpr std::array kOrigins = {"descriptor", "push-constants", "runtime-data", "heap-table"};
constexpr std::array kClasses = {"srv", "uav", "cbv", "sampler"};
constexpr std::array kPlacements = {"table", "root", "static-sampler", "heap"};
constexpr std::array kParameterTypes = {"view-table", "sampler-table", "dynamic-table", "constants", "cbv", "srv",
                                        "uav"};
constexpr std::array kKinds = {"",
                               "texture-1d",
                               "texture-2d",
                               "texture-2d-ms",
                               "texture-3d",
                               "texture-cube",
                               "texture-1d-array",
                               "texture-2d-array",
                               "texture-2d-ms-array",
                               "texture-cube-array",
                               "typed-buffer",
                               "raw-buffer",
                               "",
                               "constant-buffer",
                               "sampler",
                               "",
                               "acceleration-structure"};
constexpr std::array kResourceFlags = {"storage", "comparison", "input-attachment", "rasterizer-ordered", "in-heap"};
constexpr std::array kGraphicsWords = {"first_vertex",   "first_instance",  "",           "flip_mask", "draw_index",
                                       "viewport_width", "viewport_height", "view_index", "",          "group_count.x",
                                       "group_count.y",  "group_count.z",   "viewport_x", "viewport_y"};
constexpr std::array kComputeWords = {"group_count.x", "group_count.y", "group_count.z", "",
                                      "base_group.x",  "base_group.y",  "base_group.z"};

template <class Item, class Describe>
Json list_of(const Item* items, uint32_t count, Describe describe) {
  Json list = Json::array();
  for (const Item& item : std::span(items, count)) list.push_back(describe(item));
  return list;
}

Json names_of(uint32_t mask, std::span<const char* const> names) {
  Json list = Json::array();
  for (size_t bit = 0; bit < names.size(); ++bit) {
    if ((mask >> bit & 1) != 0) list.push_back(names[bit]);
  }
  return list;
}

Json count_of(uint32_t count) { return count == DOVETAIL_UNBOUNDED ? Json("unbounded") : Json(count); }

Json describe_shader(const dovetail_shader& shader) {
  Json described;
  described["stage"] = dovetail_stage_name(shader.stage);
  described["bytes"] = shader.size;
  described["shader_model"] = version_text(shader.shader_model);
  described["features"] = names_of_bits(shader.features, dovetail_feature_name);
  if (shader.workgroup_size[0] != 0) described["workgroup_size"] = shader.workgroup_size;
  return described;
}

Json describe_input(const dovetail_input_element& element) {
  Json described;
  described["semantic_name"] = element.semantic_name;
  described["semantic_index"] = element.semantic_index;
  described["location"] = element.semantic_index % 32;
  described["dxgi_format"] = element.format;
  described["offset"] = element.byte_offset;
  return described;
}

Json describe_stream_output(const dovetail_stream_output& entry) {
  Json described;
  described["stream"] = entry.stream;
  described["semantic_name"] = entry.semantic_name != nullptr ? Json(entry.semantic_name) : Json();
  described["semantic_index"] = entry.semantic_index;
  described["first_component"] = entry.first_component;
  described["component_count"] = entry.component_count;
  described["buffer"] = entry.buffer;
  return described;
}

// What a resource and a root binding have in common.
template <class Binding>
Json describe_binding(const Binding& binding) {
  Json described;
  described["origin"] = kOrigins.at(binding.origin);
  described["set"] = binding.set;
  described["binding"] = binding.binding;
  described["class"] = kClasses.at(binding.resource_class);
  described["count"] = count_of(binding.count);
  described["space"] = binding.space;
  described["register"] = binding.base_register;
  described["stages"] = names_of_bits(binding.stages, dovetail_stage_name);
  return described;
}

Json describe_resource(const dovetail_resource& resource) {
  Json described = describe_binding(resource);
  described["name"] = resource.name;
  described["kind"] = kKinds.at(resource.kind);
  described["flags"] = names_of(resource.flags, kResourceFlags);
  if (resource.resource_class == DOVETAIL_CLASS_CBV) described["bytes"] = resource.bytes;
  described["root_binding"] = resource.root_binding;
  return described;
}

Json describe_root_binding(const dovetail_root_binding& binding) {
  Json described = describe_binding(binding);
  described["placement"] = kPlacements.at(binding.placement);
  if (binding.placement == DOVETAIL_PLACED_AS_STATIC_SAMPLER) return described;
  described["parameter"] = binding.parameter;
  described["offset"] = binding.offset;
  return described;
}

Json describe_parameter(const dovetail_root_parameter& parameter) {
  Json described;
  described["type"] = kParameterTypes.at(parameter.type);
  described["origin"] = kOrigins.at(parameter.origin);
  described["set"] = parameter.set;
  described["size"] = count_of(parameter.size);
  described["stages"] = names_of_bits(parameter.stages, dovetail_stage_name);
  return described;
}

Json describe_root_signature(const dovetail_root_signature& signature) {
  Json described;
  described["flags"] = signature.flags;
  described["words"] = signature.words;
  described["parameters"] = list_of(signature.parameters, signature.parameter_count, describe_parameter);
  described["bindings"] = list_of(signature.bindings, signature.binding_count, describe_root_binding);
  return described;
}

Json describe_pipeline(const dovetail_pipeline& pipeline) {
  const bool compute = pipeline.shaders[0].stage == DOVETAIL_STAGE_COMPUTE;
  Json described;
  described["shader_model"] = version_text(pipeline.shader_model);
  described["features"] = names_of_bits(pipeline.features, dovetail_feature_name);
  described["shaders"] = list_of(pipeline.shaders, pipeline.shader_count, describe_shader);
  described["input_layout"] = list_of(pipeline.input_elements, pipeline.input_element_count, describe_input);
  described["stream_outputs"] = list_of(pipeline.stream_outputs, pipeline.stream_output_count, describe_stream_output);
  described["stream_strides"] = pipeline.stream_strides;
  described["resources"] = list_of(pipeline.resources, pipeline.resource_count, describe_resource);
  described["runtime_data"] = compute ? names_of(pipeline.runtime_data_words, kComputeWords)
                                      : names_of(pipeline.runtime_data_words, kGraphicsWords);
  described["root_signature"] = describe_root_signature(*pipeline.root_signature);
  described["uses_layout_root_signature"] = pipeline.uses_layout_root_signature != 0;
  described["rasterization_off"] = pipeline.rasterization_off != 0;
  described["points_expanded"] = pipeline.points_expanded != 0;
  described["uses_buffer_addresses"] = pipeline.uses_buffer_addresses != 0;
  described["notices"] = list_of(pipeline.notices, pipeline.notice_count, [](const char* notice) { return notice; });
  return described;
}

}  // namespace

std::string reflect_pipelines(std::span<const Pipeline> pipelines) {
  Json document;
  for (const Pipeline& pipeline : pipelines) document["pipelines"].push_back(describe_pipeline(*pipeline));
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace dovetail::cli
