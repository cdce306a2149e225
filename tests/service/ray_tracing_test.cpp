// Ray-tracing pipelines: groups, exports, shader records, pipeline libraries, the cache and what is refused.
#include <gmock/gmock.h>

#include "tests/support/rays.h"
#include "tests/support/saved_cache.h"

namespace dovetail::test {
namespace {

using enum ir::Stage;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;

const Spirv& ray_generation() {
  static const Spirv kModule = compile_ray_stage(RayGeneration, R"(
    layout(location = 0) rayPayloadEXT vec2 found;
    void main() { found.y = out_at[1]; TRACE(0, 0); out_at[0] = found.x; })");
  return kModule;
}

const Spirv& miss() {
  static const Spirv kModule = compile_ray_stage(Miss, R"(
    layout(location = 0) rayPayloadInEXT vec2 found;
    layout(constant_id = 0) const float sky = 0.5;
    void main() { found.x = found.y * sky; })");
  return kModule;
}

const Spirv& closest_hit() {
  static const Spirv kModule = compile_ray_stage(ClosestHit, R"(
    layout(location = 0) rayPayloadInEXT vec2 found;
    layout(shaderRecordEXT) buffer Record { vec4 first; vec4 second; };
    hitAttributeEXT vec2 place;
    void main() { found.x = place.y + second.y; })");
  return kModule;
}

const Spirv& any_hit() {
  static const Spirv kModule =
      compile_ray_stage(AnyHit, "void main() { if (gl_HitTEXT > 2.0) ignoreIntersectionEXT; }");
  return kModule;
}

const Spirv& intersection() {
  static const Spirv kModule = compile_ray_stage(Intersection, R"(
    hitAttributeEXT vec3 place;
    void main() { place = gl_ObjectRayOriginEXT; reportIntersectionEXT(1.0, 0); })");
  return kModule;
}

RayRequest& add_usual(RayRequest& request) {
  return request.add(ray_generation()).add(miss()).add(closest_hit()).add(any_hit()).add(intersection());
}

// Such as "group2 triangles closesthit2+anyhit3 24".
Lines groups_of(const Pipeline& pipeline) {
  Lines lines;
  for (const auto& group : std::span(pipeline->ray_tracing->groups, pipeline->ray_tracing->group_count)) {
    std::string& line = lines.emplace_back(group.name);
    line += std::array{" general", " triangles", " procedural"}.at(group.type);
    const char* separator = " ";
    for (const char* member : {group.closest_hit, group.any_hit, group.intersection}) {
      if (member != nullptr) line.append(std::exchange(separator, "+")).append(member);
    }
    line += " " + std::to_string(group.record_size);
  }
  return lines;
}

Layout ray_layout(dovetail_layout_desc desc = {}) {
  return make_layout({{0, 0, DOVETAIL_DESCRIPTOR_ACCELERATION_STRUCTURE}, {0, 1, DOVETAIL_DESCRIPTOR_STORAGE_BUFFER}},
                     desc);
}

TEST(RayTracing, MakesGroupsFromTheOrderOfTheStages) {
  RayRequest request;
  request.desc.ray_tracing = nullptr;
  const Pipeline pipeline = add_usual(request).add(miss()).checked();
  EXPECT_THAT(groups_of(pipeline),
              ElementsAre("raygen0 general 0", "miss1 general 0",
                          "group2 procedural closesthit2+anyhit3+intersection4 24", "miss5 general 0"));
  EXPECT_EQ(pipeline->shader_count, 6U);
  EXPECT_EQ(pipeline->shaders[5].stage, DOVETAIL_STAGE_MISS);
  EXPECT_EQ(pipeline->ray_tracing->max_payload_size, 8U);
  EXPECT_EQ(pipeline->ray_tracing->max_attribute_size, 8U);
  EXPECT_THAT(placements(*pipeline->root_signature), ElementsAre("t0,0 table 0+0", "u1,0 table 0+1"));
  EXPECT_EQ(pipeline->runtime_data_words, 0U);
}

TEST(RayTracing, ExportsAStageOnceForEachKindOfAttributesAndSizeOfRecord) {
  RayRequest request;
  add_usual(request)
      .group(general(0))
      .group(hit_group(2, 3))
      .group(hit_group(2, 3, 4))
      .group(hit_group(DOVETAIL_UNUSED, 3));
  const Pipeline pipeline = request.group(hit_group(2, 3)).group(hit_group(DOVETAIL_UNUSED)).checked();
  EXPECT_THAT(groups_of(pipeline),
              ElementsAre("raygen0 general 0", "group1 triangles closesthit2+anyhit3_1 24",
                          "group2 procedural closesthit2_1+anyhit3_2+intersection4 24", "group3 triangles anyhit3 0",
                          "group4 triangles closesthit2+anyhit3_1 24", "group5 triangles 0"));
  EXPECT_EQ(pipeline->ray_tracing->export_count, 8U);
  EXPECT_THAT(disassembly(pipeline, 2),
              AllOf(HasSubstr("?closesthit2@@YAXURayPayload"), HasSubstr("?closesthit2_1@@YAX")));
}

TEST(RayTracing, MakesALocalRootSignatureOfConstants) {
  const Layout layout = ray_layout({.shader_record_register = {1, 7, 3}});
  RayRequest request;
  request.desc.layout = layout.get();
  const Pipeline pipeline = add_usual(request).checked();
  const dovetail_ray_tracing& rays = *pipeline->ray_tracing;
  ASSERT_EQ(rays.local_root_signature_count, 1U);
  EXPECT_THAT(placements(rays.local_root_signatures[0]), ElementsAre("b3,7 root 0+0"));
  EXPECT_THAT(words_of(text_of(root_part(rays.local_root_signatures[0]).data(), 48)),
              ElementsAre(2, 1, 24, 0, 48, 0x80, 1, 0, 36, 3, 7, 6));
  EXPECT_EQ(rays.exports[1].local_root_signature, DOVETAIL_UNUSED);
  EXPECT_EQ(rays.exports[4].local_root_signature, 0U);
  EXPECT_NE(pipeline->uses_layout_root_signature, 0U);

  const Layout crowded = ray_layout({.shader_record_register = {1, 31, 0}});
  request.desc.layout = crowded.get();
  EXPECT_THAT(request.refusal(), HasSubstr("the runtime data and the shader record overlap at register b0, space 31"));
}

TEST(RayTracing, TakesNoTwoShadersOfOneStageForAliases) {
  const Layout layout = ray_layout();
  RayRequest request;
  request.desc.layout = layout.get();
  const Pipeline pipeline = request.add(ray_generation()).add(ray_generation()).add(miss()).checked();
  EXPECT_NE(pipeline->uses_layout_root_signature, 0U);
  for (const dovetail_resource& resource : std::span(pipeline->resources, pipeline->resource_count)) {
    EXPECT_EQ(resource.space, 0U);
  }
}

TEST(RayTracing, BoundsWhatARecordHolds) {
  const auto reading = [](const char* index) {
    return compile_ray_stage(RayGeneration,
                             std::string("layout(shaderRecordEXT) buffer Record { float first; float rest[]; };\n"
                                         "void main() { out_at[0] = rest[") +
                                 index + "]; }");
  };
  RayRequest dynamic;
  EXPECT_THAT(dynamic.add(reading("gl_LaunchIDEXT.x")).refusal(), HasSubstr("only if the record's size is given"));
  dynamic.stages[0].shader_record_size = 4064;
  EXPECT_THAT(groups_of(dynamic.checked()), ElementsAre("raygen0 general 4064"));
  EXPECT_THAT(RayRequest().add(reading("1015")).refusal(), HasSubstr("reads 4068 bytes of its record"));
}

TEST(RayTracing, OneModuleSpecializedTwiceGivesTwoFunctions) {
  RayRequest request;
  request.add(miss()).add(miss()).add(ray_generation()).specialize(0, 3);
  const Pipeline pipeline = request.checked();
  EXPECT_THAT(disassembly(pipeline, 0), AllOf(HasSubstr("?miss0@@"), HasSubstr("3.000000e+00")));
  EXPECT_THAT(disassembly(pipeline, 1), AllOf(HasSubstr("?miss1@@"), HasSubstr("5.000000e-01")));
}

TEST(RayTracing, CapsTheDepthUnlessAHitOrMissTraces) {
  RayRequest request;
  request.rays.max_recursion_depth = 5;
  EXPECT_EQ(add_usual(request).create()->ray_tracing->max_recursion_depth, 1U);
  request.add(Miss, "layout(location = 0) rayPayloadInEXT vec2 found; void main() { if (found.y > 0.0) TRACE(0, 0); }");
  EXPECT_EQ(request.create()->ray_tracing->max_recursion_depth, 5U);
  request.rays.max_recursion_depth = 0;
  EXPECT_EQ(request.create()->ray_tracing->max_recursion_depth, 31U);
  request.rays.max_recursion_depth = 32;
  EXPECT_THAT(request.refusal(), HasSubstr("allows at most 31"));
}

TEST(RayTracing, IsValidForEveryShaderModelAndValidator) {
  RayRequest request;
  add_usual(request).add(Callable, R"(
    layout(binding = 2) uniform sampler2D textures[4];
    layout(binding = 7, r32ui) coherent uniform uimage2D counts;
    layout(location = 0) callableDataInEXT vec4 data;
    void main() {
      out_at[2] = textureLod(textures[gl_LaunchIDEXT.x], data.xy, 0.0).x;
      imageAtomicAdd(counts, ivec2(gl_LaunchIDEXT), 1);
    })");
  for (uint32_t validator = 3; validator <= 9; ++validator) {
    for (const uint32_t model : {3U, validator}) {
      request.desc.device.max_shader_model = DOVETAIL_VERSION_OF(6, model);
      request.desc.device.validator_version = DOVETAIL_VERSION_OF(1, validator);
      const Pipeline pipeline = request.create();
      EXPECT_EQ(pipeline->shader_model, DOVETAIL_VERSION_OF(6, model < 6 ? 3 : 6));
      for (const dovetail_shader& shader : std::span(pipeline->shaders, pipeline->shader_count)) {
        EXPECT_EQ(validator_problems({static_cast<const uint8_t*>(shader.code), shader.size}), "") << validator;
      }
    }
  }
  EXPECT_THAT(disassembly(request.create(), 5), HasSubstr("!dx.nonuniform"));
  request.desc.device.max_shader_model = DOVETAIL_VERSION_OF(6, 2);
  EXPECT_THAT(request.refusal(), HasSubstr("a ray-tracing shader needs shader model 6.3"));
}

TEST(RayTracing, ReportsWhatNeedsTierOnePointOne) {
  constexpr uint64_t kTier = uint64_t{1} << 20;
  RayRequest request;
  EXPECT_EQ(request.add(ray_generation()).create()->features & kTier, 0U);
  request.rays.flags = DOVETAIL_RAYS_SKIP_BOXES;
  EXPECT_EQ(request.create()->features & kTier, kTier);
  EXPECT_EQ(request.create()->ray_tracing->pipeline_flags, 0x200U);
  request.desc.device.missing_features = kTier;
  EXPECT_THAT(request.refusal(), HasSubstr("raytracing-tier-1.1"));
  EXPECT_EQ(RayRequest().add(AnyHit, "void main() { out_at[0] = gl_GeometryIndexEXT; }").checked()->features & kTier,
            kTier);
  EXPECT_EQ(RayRequest()
                    .add(RayGeneration, "layout(location = 0) rayPayloadEXT float p; void main() { TRACE(256, 0); }")
                    .checked()
                    ->features &
                kTier,
            kTier);
}

TEST(RayTracing, ChecksTheGroups) {
  const auto refusal = [](dovetail_group_desc group) {
    RayRequest request;
    return add_usual(request).group(group).refusal();
  };
  EXPECT_EQ(refusal(general(5)), "group 0 names stage 5, but there are only 5");
  EXPECT_EQ(refusal(general(2)), "group 0 has stage 2 (closest-hit) as its raygen, miss or callable shader");
  EXPECT_EQ(refusal(general(DOVETAIL_UNUSED)), "group 0 lacks its raygen, miss or callable shader");
  EXPECT_THAT(refusal({DOVETAIL_GROUP_TRIANGLES, DOVETAIL_UNUSED, 2, 3, 4}), HasSubstr("cannot have an intersection"));
  EXPECT_THAT(refusal({DOVETAIL_GROUP_PROCEDURAL, DOVETAIL_UNUSED, 2, 3, DOVETAIL_UNUSED}),
              HasSubstr("lacks its intersection"));
  EXPECT_THAT(refusal({3}), HasSubstr("type"));
}

TEST(RayTracing, RefusesByNameAndSaysWhichStage) {
  RayRequest request;
  request.add(miss()).add(compile_ray_stage(Miss, "void main() { out_at[0] = gl_CullMaskEXT; }",
                                            "#extension GL_EXT_ray_cull_mask : require\n"));
  EXPECT_THAT(request.refusal(), HasSubstr("D3D12 has no CullMask"));
  EXPECT_EQ(request.error.stage_index, 2U);
  EXPECT_EQ(request.error.stage, DOVETAIL_STAGE_MISS);
  EXPECT_THAT(RayRequest().add(assemble("OpCapability !5336")).refusal(), HasSubstr("RayTracingPositionFetchKHR"));
  EXPECT_THAT(RayRequest().add(ray_generation()).add(fragment()).refusal(),
              HasSubstr("a fragment shader cannot be part of a ray-tracing pipeline"));
  EXPECT_THAT(RayRequest().refusal(), HasSubstr("cannot have 0 stages"));
}

TEST(RayTracing, ComesBackFromASavedCache) {
  const Cache cache = create(dovetail_cache_desc{});
  RayRequest request;
  request.desc.cache = cache.get();
  add_usual(request);
  for (uint32_t more = 0; more < ir::kStageCount; ++more) request.add(miss());
  const Pipeline first = request.create();
  const Cache loaded = load(save(cache));
  request.desc.cache = loaded.get();
  request.desc.cache_only = 1;
  const Pipeline second = request.create();
  EXPECT_EQ(contents(second), contents(first));
  EXPECT_EQ(groups_of(second), groups_of(first));
  EXPECT_THAT(placements(second->ray_tracing->local_root_signatures[0]), ElementsAre("b1,31 root 0+0"));
  EXPECT_STREQ(second->report->ray_data[0].kind, "payload");

  // Other groups miss, but find their stages.
  request.group(general(0));
  EXPECT_FALSE(request.try_create());
  request.desc.cache_only = 0;
  const Pipeline regrouped = request.create();
  EXPECT_EQ(statistics_of(loaded).stage_misses, 0U);
  request.desc.cache = nullptr;
  EXPECT_EQ(contents(regrouped), contents(request.create()));
}

class RayLibraries : public testing::Test {
 protected:
  void open(RayRequest& request, uint32_t flags, std::vector<const dovetail_pipeline*> libraries = {}) {
    const auto& kept = lists_.emplace_back(std::move(libraries));
    request.desc.layout = layout_.get();
    request.rays = {sizeof request.rays, nullptr, kept.data(), 0, static_cast<uint32_t>(kept.size()), 2, flags, 20, 16};
  }

  Pipeline library_of(const Spirv& module, std::vector<const dovetail_pipeline*> libraries = {}) {
    RayRequest request;
    open(request, DOVETAIL_RAYS_LIBRARY, std::move(libraries));
    return request.add(module).checked();
  }

 private:
  Layout layout_ = ray_layout();
  std::deque<std::vector<const dovetail_pipeline*>> lists_;
};

TEST_F(RayLibraries, GiveEveryPayloadOneStructOfWords) {
  const Pipeline library = library_of(miss());
  EXPECT_THAT(disassembly(library, 0), AllOf(HasSubstr("%struct.RayPayload6 = type { i32, i32, i32, i32, i32 }"),
                                             Not(HasSubstr("PayloadAnnotations"))));
  EXPECT_THAT(disassembly(library_of(ray_generation()), 0), HasSubstr("traceRay.struct.RayPayload6"));
  EXPECT_EQ(library->ray_tracing->max_payload_size, 20U);
  EXPECT_EQ(library->ray_tracing->max_attribute_size, 16U);
  EXPECT_EQ(library->ray_tracing->max_recursion_depth, 2U);
}

TEST_F(RayLibraries, AreFlattenedAndNamedApart) {
  const Pipeline inner = library_of(miss());
  const Pipeline outer = library_of(closest_hit(), {inner.get()});
  EXPECT_EQ(groups_of(library_of(miss())), groups_of(inner));
  RayRequest request;
  open(request, 0, {outer.get(), inner.get()});
  const Pipeline pipeline = request.add(ray_generation()).checked();
  const dovetail_ray_tracing& rays = *pipeline->ray_tracing;
  EXPECT_THAT(
      groups_of(pipeline),
      ElementsAre("raygen0 general 0", MatchesRegex("group0_[0-9a-f]{16} triangles closesthit0_[0-9a-f]{16} 24"),
                  groups_of(inner)[0], groups_of(inner)[0]));
  EXPECT_EQ(rays.own_group_count, 1U);
  EXPECT_EQ(rays.collection, 0U);
  EXPECT_THAT(std::vector(rays.collections, rays.collections + rays.collection_count),
              testing::UnorderedElementsAre(inner->ray_tracing->collection, outer->ray_tracing->collection));
}

TEST_F(RayLibraries, CanBeAllThatAPipelineHas) {
  const Cache cache = create(dovetail_cache_desc{});
  for (const Spirv* module : {&ray_generation(), &miss()}) {
    const Pipeline library = library_of(*module);
    RayRequest request;
    open(request, 0, {library.get()});
    request.desc.cache = cache.get();
    const Pipeline pipeline = request.create();
    EXPECT_EQ(pipeline->shader_count, 0U);
    EXPECT_EQ(groups_of(pipeline), groups_of(library));
  }
}

TEST_F(RayLibraries, MustAgree) {
  const Pipeline library = library_of(miss());
  RayRequest request;
  request.add(ray_generation());
  const auto refusal = [&](auto change) {
    open(request, 0, {library.get()});
    change();
    return request.refusal();
  };
  EXPECT_THAT(refusal([&] { request.rays.max_payload_size = 24; }), HasSubstr("another `max_payload_size`"));
  EXPECT_THAT(refusal([&] { request.rays.max_payload_size = 4; }), HasSubstr("the payload takes 8 bytes"));
  EXPECT_THAT(refusal([&] { request.rays.max_recursion_depth = 3; }), HasSubstr("another `max_recursion_depth`"));
  EXPECT_THAT(refusal([&] { request.desc.layout = nullptr; }), HasSubstr("needs a layout"));
  const Layout other = ray_layout({.push_constant_size = 4});
  EXPECT_THAT(refusal([&] { request.desc.layout = other.get(); }), HasSubstr("another root signature"));
  const Pipeline closed = RayRequest().add(miss()).create();
  EXPECT_THAT(refusal([&] { open(request, 0, {closed.get()}); }), HasSubstr("not made with DOVETAIL_RAYS_LIBRARY"));
}

}  // namespace
}  // namespace dovetail::test
