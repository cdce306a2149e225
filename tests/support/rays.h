// Ray-tracing pipelines through the public API.
#pragma once

#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/api.h"

namespace dovetail::test {

// The source gets the extension, a structure `scene`, a buffer of floats `out_at` and the macro TRACE(flags, location).
inline Spirv compile_ray_stage(ir::Stage stage, const std::string& source, const std::string& extensions = "") {
  return compile_glsl(stage, "#extension GL_EXT_ray_tracing : require\n" + extensions + R"(
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(binding = 1) buffer Out { float out_at[]; };
    #define TRACE(flags, location) traceRayEXT(scene, flags, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, location)
    )" + source);
}

struct RayRequest : Request {
  RayRequest() : Request(std::vector<std::reference_wrapper<const Spirv>>()) {
    desc.ray_tracing = &rays;
    desc.options.report = desc.options.verify_ir = 1;
  }
  RayRequest(const RayRequest&) = delete;
  RayRequest& operator=(const RayRequest&) = delete;

  RayRequest& add(Spirv module) {
    const Spirv& kept = modules.emplace_back(std::move(module));
    stages.push_back({.spirv = kept.data(), .spirv_size = kept.size() * 4});
    return *this;
  }
  RayRequest& add(ir::Stage stage, const std::string& source) { return add(compile_ray_stage(stage, source)); }

  RayRequest& group(dovetail_group_desc added) {
    groups.push_back(added);
    rays.groups = groups.data();
    rays.group_count = static_cast<uint32_t>(groups.size());
    return *this;
  }

  // Every container must be valid.
  Pipeline checked() {
    Pipeline pipeline = create();
    for (const dovetail_shader& shader : std::span(pipeline->shaders, pipeline->shader_count)) {
      EXPECT_EQ(container_problems({static_cast<const uint8_t*>(shader.code), shader.size}), "");
    }
    return pipeline;
  }

  std::string refusal() { return try_create() ? "accepted" : error.message; }

  std::deque<Spirv> modules;
  std::vector<dovetail_group_desc> groups;
  dovetail_ray_tracing_desc rays{sizeof rays};
};

constexpr dovetail_group_desc general(uint32_t stage) {
  return {DOVETAIL_GROUP_GENERAL, stage, DOVETAIL_UNUSED, DOVETAIL_UNUSED, DOVETAIL_UNUSED};
}

constexpr dovetail_group_desc hit_group(uint32_t closest_hit, uint32_t any_hit = DOVETAIL_UNUSED,
                                        uint32_t intersection = DOVETAIL_UNUSED) {
  return {intersection == DOVETAIL_UNUSED ? DOVETAIL_GROUP_TRIANGLES : DOVETAIL_GROUP_PROCEDURAL, DOVETAIL_UNUSED,
          closest_hit, any_hit, intersection};
}

inline std::string disassembly(const Pipeline& pipeline, uint32_t index) {
  return disassemble_dxil({static_cast<const uint8_t*>(pipeline->shaders[index].code), pipeline->shaders[index].size});
}

}  // namespace dovetail::test
