// What the tests of the public API share: a small pipeline, its layout, and ways to look at a result.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <dovetail.hpp>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/support/dxil.h"
#include "tests/support/spirv.h"

namespace dovetail::test {

using Lines = std::vector<std::string>;

inline const Spirv& vertex() {
  static const Spirv kModule = compile_glsl(ir::Stage::Vertex, R"(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec2 uv_in;
    layout(location = 2) in vec3 normal_in;
    layout(location = 0) out vec2 uv;
    layout(location = 1) out vec3 normal;
    layout(set = 0, binding = 0) uniform Camera { mat4 matrix; } camera;
    layout(set = 0, binding = 2) uniform Unused { vec3 scale; } unused;
    layout(constant_id = 3) const float scale = 1.0;
    void main() {
      gl_Position = camera.matrix * vec4(position * (scale / 3.0), gl_InstanceIndex);
      uv = uv_in;
      normal = normal_in * unused.scale;
    })");
  return kModule;
}

inline const Spirv& fragment() {
  static const Spirv kModule = compile_glsl(ir::Stage::Fragment, R"(
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    layout(set = 0, binding = 1) uniform sampler2D image;
    layout(set = 1, binding = 0) readonly buffer Tints { vec4 tints[]; } tints;
    layout(push_constant) uniform Push { vec4 bias; } push;
    void main() { colour = texture(image, uv) * tints.tints[1] + push.bias; })");
  return kModule;
}

// A description that owns its stages.
struct Request {
  explicit Request(const std::vector<std::reference_wrapper<const Spirv>>& modules = {vertex(), fragment()}) {
    for (const Spirv& module : modules) stages.push_back({.spirv = module.data(), .spirv_size = module.size() * 4});
  }

  Pipeline try_create() {
    desc.stages = stages.data();
    desc.stage_count = static_cast<uint32_t>(stages.size());
    error = {};
    return dovetail::create(desc, &error);
  }

  Pipeline create() {
    Pipeline pipeline = try_create();
    if (!pipeline) throw std::runtime_error(error.message);
    return pipeline;
  }

  void specialize(uint32_t id, float value) {
    constant = value;
    entry = {id, 0, sizeof constant};
    specialization = {1, &entry, sizeof constant, &constant};
    stages[0].specialization = &specialization;
  }

  std::vector<dovetail_stage_desc> stages;
  dovetail_pipeline_desc desc{};
  dovetail_error error{};
  float constant = 0;
  dovetail_specialization_entry entry{};
  dovetail_specialization specialization{};
};

inline std::string text_of(const void* data, size_t size) { return {static_cast<const char*>(data), size}; }

// Follows every pointer of the result.
inline std::string contents(const Pipeline& pipeline) {
  const dovetail_root_signature& root = *pipeline->root_signature;
  std::string text = text_of(root.data, root.size) +
                     text_of(root.bindings, root.binding_count * sizeof *root.bindings) +
                     text_of(root.parameters, root.parameter_count * sizeof *root.parameters);
  for (const auto& shader : std::span(pipeline->shaders, pipeline->shader_count))
    text += text_of(shader.code, shader.size);
  for (const auto& resource : std::span(pipeline->resources, pipeline->resource_count)) text += resource.name;
  for (const auto& element : std::span(pipeline->input_elements, pipeline->input_element_count)) {
    text += element.semantic_name + std::to_string(element.format);
  }
  if (pipeline->report == nullptr) return text;
  for (const auto& edge : std::span(pipeline->report->edges, pipeline->report->edge_count)) {
    for (const auto& varying : std::span(edge.varyings, edge.varying_count))
      text.append(varying.name).append(varying.reason);
  }
  return text;
}

// Such as "t1,0 table 2+1": register, space, placement, parameter and offset.
inline Lines placements(const dovetail_root_signature& root) {
  constexpr std::array kPlacements = {" table ", " root ", " static ", " heap "};
  Lines lines;
  for (const dovetail_root_binding& b : std::span(root.bindings, root.binding_count)) {
    lines.push_back("tubs"[b.resource_class] + std::to_string(b.base_register) + "," + std::to_string(b.space) +
                    kPlacements.at(b.placement) + std::to_string(b.parameter) + "+" + std::to_string(b.offset));
  }
  return lines;
}

inline std::span<const uint8_t> root_part(const dovetail_root_signature& root) {
  return find_part({static_cast<const uint8_t*>(root.data), root.size}, "RTS0");
}

// Microsoft's validator checks that a root signature covers a shader when both are in one container.
inline std::string coverage_problems(const dovetail_shader& shader, const dovetail_root_signature& root) {
  constexpr size_t kSize = 6;
  constexpr size_t kPartCount = 7;
  const std::string code = text_of(shader.code, shader.size);
  const size_t header_bytes = (kPartCount + 1 + words_of(code.substr(0, 32))[kPartCount]) * 4;
  const std::span part = root_part(root);
  const std::string parts = code.substr(header_bytes) + text_of(part.data() - 8, part.size() + 8);

  Spirv header = words_of(code.substr(0, header_bytes));
  header.push_back(static_cast<uint32_t>(code.size()));
  for (uint32_t& offset : std::span(header).subspan(kPartCount + 1)) offset += 4;
  ++header[kPartCount];
  header[kSize] = static_cast<uint32_t>(header.size() * 4 + parts.size());
  std::fill_n(header.begin() + 1, 4, 0);
  const std::string both = text_of(header.data(), header.size() * 4) + parts;
  return validator_problems({reinterpret_cast<const uint8_t*>(both.data()), both.size()});
}

inline void expect_valid(const Pipeline& pipeline) {
  for (const dovetail_shader& shader : std::span(pipeline->shaders, pipeline->shader_count)) {
    EXPECT_EQ(container_problems({static_cast<const uint8_t*>(shader.code), shader.size}), "");
    EXPECT_EQ(coverage_problems(shader, *pipeline->root_signature), "");
  }
}

inline std::vector<dovetail_binding_desc> usual_bindings() {
  return {{1, 0, DOVETAIL_DESCRIPTOR_STORAGE_BUFFER_DYNAMIC},
          {0, 2, DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER},
          {0, 1, DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER, 1, DOVETAIL_STAGE_FRAGMENT},
          {0, 0, DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER}};
}

inline Layout make_layout(const std::vector<dovetail_binding_desc>& bindings,
                          dovetail_layout_desc desc = {.push_constant_size = 16}, dovetail_error* error = nullptr) {
  desc.bindings = bindings.data();
  desc.binding_count = static_cast<uint32_t>(bindings.size());
  return create(desc, error);
}

inline dovetail_cache_statistics statistics_of(const Cache& cache) {
  dovetail_cache_statistics statistics;
  dovetail_cache_get_statistics(cache.get(), &statistics);
  return statistics;
}

inline Cache load(const std::string& saved) {
  Cache cache = create(dovetail_cache_desc{});
  EXPECT_EQ(dovetail_cache_load(cache.get(), saved.data(), saved.size(), nullptr), DOVETAIL_OK);
  return cache;
}

}  // namespace dovetail::test
