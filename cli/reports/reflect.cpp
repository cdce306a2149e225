// --reflect: each dovetail_pipeline and dovetail_declarations as JSON, with names for their enumerations.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/failure.h"
#include "cli/files/descriptor_types.h"
#include "cli/files/text.h"
#include "cli/patching.h"
#include "cli/reports/reports.h"

namespace dovetail::cli {
namespace {

using Json = nlohmann::ordered_json;

// Each is indexed by its enumeration in dovetail.h, or by bit or word.
constexpr std::array kOrigins = {"descriptor", "push-constants", "runtime-data", "heap-table", "shader-record"};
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
constexpr std::array kResourceFlags = {"storage",      "comparison",    "input-attachment", "rasterizer-ordered",
                                       "in-heap",      "cube-as-array", "64-bit-texels",    "planes",
                                       "sampler-data", "float-view"};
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

std::string type_name(dovetail_constant_type type, uint32_t bits) {
  if (type == DOVETAIL_CONSTANT_BOOL) return "bool";
  return concat(type == DOVETAIL_CONSTANT_FLOAT ? "float" : type == DOVETAIL_CONSTANT_SIGNED ? "int" : "uint", bits);
}

Json describe_baked_constant(const dovetail_baked_constant& constant) {
  std::ostringstream bits;
  bits << "0x" << std::hex << constant.value;
  Json described;
  described["id"] = constant.id;
  described["type"] = type_name(constant.type, constant.bits);
  described["value"] = bits.str();
  described["fixed"] = constant.fixed != 0;
  return described;
}

Json describe_shader(const dovetail_shader& shader) {
  Json described;
  described["stage"] = dovetail_stage_name(shader.stage);
  described["bytes"] = shader.size;
  described["shader_model"] = version_text(shader.shader_model);
  described["features"] = names_of_bits(shader.features, dovetail_feature_name);
  if (shader.workgroup_size[0] != 0) described["workgroup_size"] = shader.workgroup_size;
  for (const dovetail_baked_constant& constant : baked_constants_of(code_of(shader)))
    described["baked_constants"].push_back(describe_baked_constant(constant));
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

Json describe_export(const dovetail_ray_export& one) {
  Json described;
  described["name"] = one.name;
  described["shader"] = one.shader;
  if (one.local_root_signature != DOVETAIL_UNUSED) described["local_root_signature"] = one.local_root_signature;
  return described;
}

Json describe_group(const dovetail_ray_group& group) {
  Json described;
  described["name"] = group.name;
  described["type"] = std::array{"general", "triangles", "procedural"}.at(group.type);
  if (group.closest_hit != nullptr) described["closest_hit"] = group.closest_hit;
  if (group.any_hit != nullptr) described["any_hit"] = group.any_hit;
  if (group.intersection != nullptr) described["intersection"] = group.intersection;
  described["record_size"] = group.record_size;
  return described;
}

Json describe_ray_tracing(const dovetail_ray_tracing& rays) {
  Json described;
  described["exports"] = list_of(rays.exports, rays.export_count, describe_export);
  described["groups"] = list_of(rays.groups, rays.group_count, describe_group);
  described["local_root_signatures"] =
      list_of(rays.local_root_signatures, rays.local_root_signature_count, describe_root_signature);
  described["max_payload_size"] = rays.max_payload_size;
  described["max_attribute_size"] = rays.max_attribute_size;
  described["max_recursion_depth"] = rays.max_recursion_depth;
  described["pipeline_flags"] = rays.pipeline_flags;
  described["is_library"] = rays.is_library != 0;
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
  described["captures_apart"] = pipeline.captures_apart != 0;
  described["depends_on"] = names_of_bits(pipeline.depends_on, dovetail_state_name);
  described["uses_buffer_addresses"] = pipeline.uses_buffer_addresses != 0;
  if (pipeline.ray_tracing != nullptr) described["ray_tracing"] = describe_ray_tracing(*pipeline.ray_tracing);
  described["notices"] = list_of(pipeline.notices, pipeline.notice_count, [](const char* notice) { return notice; });
  return described;
}

// A binding's first fields are those of a layout file.
Json describe_declared_resource(const dovetail_declared_resource& resource) {
  Json described;
  described["set"] = resource.set;
  described["binding"] = resource.binding;
  described["type"] = std::ranges::find(kDescriptorTypes, resource.type, &Choice::value)->name;
  described["count"] = count_of(resource.count);
  described["name"] = resource.name;
  described["kind"] = kKinds.at(resource.kind);
  described["read_only"] = resource.read_only != 0;
  described["used"] = resource.used != 0;
  if (resource.kind == DOVETAIL_KIND_CONSTANT_BUFFER || resource.kind == DOVETAIL_KIND_RAW_BUFFER) {
    described["block_name"] = resource.block_name;
    described["bytes"] = resource.bytes;
  }
  if (resource.array_stride != 0) described["array_stride"] = resource.array_stride;
  if (resource.image_format != 0) described["image_format"] = resource.image_format;
  if (resource.type == DOVETAIL_DESCRIPTOR_INPUT_ATTACHMENT) described["attachment_index"] = resource.attachment_index;
  return described;
}

Json describe_variable(const dovetail_declared_variable& variable) {
  Json described;
  described["name"] = variable.name;
  described["location"] = variable.location;
  described["first_component"] = variable.first_component;
  described["component_count"] = variable.component_count;
  described["type"] = type_name(variable.type, variable.bits);
  if (variable.per_patch != 0) described["per_patch"] = true;
  if (variable.blend_index != 0) described["blend_index"] = variable.blend_index;
  return described;
}

double half_value(uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 0x1f);
  const auto fraction = static_cast<double>(bits & 0x3ff);
  const double size = exponent == 0x1f ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                                       : std::ldexp(fraction + (exponent != 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

// JSON has no number for an infinity or a NaN, so those are the text that --spec reads.
Json default_of(const dovetail_declared_constant& constant) {
  const uint64_t bits = constant.default_bits;
  const uint32_t spare = 64 - constant.bits;
  if (constant.type == DOVETAIL_CONSTANT_BOOL) return bits != 0;
  if (constant.type == DOVETAIL_CONSTANT_UNSIGNED) return bits;
  if (constant.type == DOVETAIL_CONSTANT_SIGNED) return static_cast<int64_t>(bits << spare) >> spare;
  const double value = constant.bits == 64   ? std::bit_cast<double>(bits)
                       : constant.bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                                             : half_value(bits);
  if (std::isfinite(value)) return value;
  return std::isnan(value) ? "nan" : value < 0 ? "-inf" : "inf";
}

Json describe_constant(const dovetail_declared_constant& constant) {
  Json described;
  described["id"] = constant.id;
  described["name"] = constant.name;
  described["type"] = type_name(constant.type, constant.bits);
  described["default"] = default_of(constant);
  return described;
}

Json describe_entry_point(const dovetail_entry_point& entry) {
  Json described;
  described["name"] = entry.name;
  described["stage"] = dovetail_stage_name(entry.stage);
  return described;
}

Json describe_module(const DeclaredFile& file) {
  const dovetail_declarations& declared = *file.declarations;
  Json described;
  described["file"] = file.path;
  for (uint32_t i = 0; dovetail_module_entry_point(file.module, i).name != nullptr; ++i) {
    described["entry_points"].push_back(describe_entry_point(dovetail_module_entry_point(file.module, i)));
  }
  described["entry_point"] = describe_entry_point(declared.entry_point);
  described["resources"] = list_of(declared.resources, declared.resource_count, describe_declared_resource);
  described["push_constants"]["offset"] = declared.push_constant_offset;
  described["push_constants"]["size"] = declared.push_constant_size;
  described["inputs"] = list_of(declared.inputs, declared.input_count, describe_variable);
  described["outputs"] = list_of(declared.outputs, declared.output_count, describe_variable);
  described["built_ins"] = list_of(declared.built_ins, declared.built_in_count, [](const char* name) { return name; });
  if (declared.workgroup_size[0] != 0) described["workgroup_size"] = declared.workgroup_size;
  described["constants"] = list_of(declared.constants, declared.constant_count, describe_constant);
  return described;
}

std::string text_of_document(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string reflect_run(std::span<const Pipeline> pipelines, std::span<const DeclaredFile> files) {
  Json document;
  for (const Pipeline& pipeline : pipelines) document["pipelines"].push_back(describe_pipeline(*pipeline));
  for (const DeclaredFile& file : files) document["modules"].push_back(describe_module(file));
  return text_of_document(document);
}

std::string reflect_pipeline(const dovetail_pipeline& pipeline) {
  Json document;
  document["pipelines"].push_back(describe_pipeline(pipeline));
  return text_of_document(document);
}

std::string reflect_vulkan_support(const dovetail_device& device) {
  std::vector<dovetail_vulkan_value> values(dovetail_vulkan_support(&device, nullptr, 0));
  dovetail_vulkan_support(&device, values.data(), values.size());
  Json document;
  for (const dovetail_vulkan_value& known : values) document[known.name] = known.value;
  return document.dump(2) + "\n";
}

}  // namespace dovetail::cli
