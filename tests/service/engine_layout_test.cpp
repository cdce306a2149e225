// The choices that an engine makes for its root signature.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/api.h"

namespace dovetail::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The error's message, or the class of each resource.
std::string outcome(const Spirv& module, const Layout& layout) {
  Request request({module});
  request.desc.layout = layout.get();
  const Pipeline pipeline = request.try_create();
  if (!pipeline) return request.error.message;
  expect_valid(pipeline);
  std::string classes;
  for (const dovetail_resource& resource : std::span(pipeline->resources, pipeline->resource_count)) {
    classes += "tubs"[resource.resource_class];
  }
  return classes;
}

Layout settings(dovetail_layout_desc desc) {
  desc.bindings_from_shaders = 1;
  return create(desc);
}

const Spirv& copy_kernel() {
  static const Spirv kModule = compile_glsl(ir::Stage::Compute, R"(
    layout(binding = 0) coherent buffer In { float from; };
    layout(binding = 1) buffer Out { float to; };
    void main() { to = from; })");
  return kModule;
}

TEST(EngineLayout, StorageThatIsAlwaysReadOnlyTakesOneSrv) {
  const Layout layout = make_layout(
      {{0, 0, DOVETAIL_DESCRIPTOR_STORAGE_BUFFER, 1, 0, DOVETAIL_READ_ONLY_ALWAYS, {}, {}, /*root_descriptor=*/1},
       {0, 1, DOVETAIL_DESCRIPTOR_STORAGE_BUFFER, 1, 0, DOVETAIL_READ_ONLY_AS_UAV}},
      {.runtime_data = DOVETAIL_RUNTIME_WORDS(0)});
  EXPECT_THAT(placements(*dovetail_layout_root_signature(layout.get())),
              ElementsAre("t0,0 root 0+0", "u1,0 table 1+0"));
  EXPECT_EQ(dovetail_layout_root_signature(layout.get())->words, 3U);
  EXPECT_EQ(outcome(copy_kernel(), layout), "tu");
}

TEST(EngineLayout, RefusesTheLengthOfABufferInTheRoot) {
  const Spirv module = compile_glsl(ir::Stage::Compute, R"(
    layout(binding = 0) buffer List { int items[]; };
    void main() { items[0] = items.length(); })");
  EXPECT_EQ(outcome(module, make_layout({{.type = DOVETAIL_DESCRIPTOR_STORAGE_BUFFER}})), "u");
  EXPECT_THAT(outcome(module, make_layout({{.type = DOVETAIL_DESCRIPTOR_STORAGE_BUFFER, .root_descriptor = 1}})),
              HasSubstr("binding 0 ('List') is asked for its length"));
}

TEST(EngineLayout, RefusesAWriteToWhatIsAlwaysReadOnly) {
  EXPECT_THAT(outcome(copy_kernel(), settings({.read_only_storage = DOVETAIL_READ_ONLY_ALWAYS})),
              HasSubstr("binding 1 ('Out') is written, but the layout makes it only an SRV"));
}

TEST(EngineLayout, InfersReadOnlyStorageWhereNothingWritesIt) {
  const Spirv module = compile_glsl(ir::Stage::Compute, R"(
    layout(binding = 0) buffer In { vec4 bias; };
    layout(binding = 1, rgba32f) uniform image2D only_read;
    layout(binding = 2, rgba32f) uniform image2D written;
    layout(binding = 3, rgba32f) readonly uniform image2D declared;
    void main() { imageStore(written, ivec2(0), bias + imageLoad(only_read, ivec2(0)) + imageLoad(declared, ivec2(0))); })");
  EXPECT_EQ(outcome(module, settings({})), "uuut");
  EXPECT_EQ(outcome(module, settings({.infer_read_only = 1})), "ttut");
  EXPECT_EQ(outcome(module, settings({.read_only_storage = DOVETAIL_READ_ONLY_BUFFERS_AS_SRV, .infer_read_only = 1})),
            "tuuu");
}

TEST(EngineLayout, InfersNothingOfStorageThatMayBeWrittenUnderAnotherName) {
  std::string text = disassemble(compile_glsl(ir::Stage::Compute, R"(
    layout(binding = 0) buffer In { float from; }; layout(binding = 1) buffer Out { float to; };
    void main() { to = 1; to += from; })"));
  const Layout layout = settings({.infer_read_only = 1});
  EXPECT_EQ(outcome(assemble(text), layout), "tu");
  text.replace(text.find("DescriptorSet 0"), 15, "Aliased");
  text.replace(text.find("DescriptorSet 0"), 15, "Aliased");
  EXPECT_EQ(outcome(assemble(text), layout), "uu");
}

TEST(EngineLayout, CutsTheRuntimeDataAndRefusesAPipelineThatNeedsMore) {
  for (const uint32_t words : {0U, 1U, 2U}) {
    const Layout layout =
        make_layout(usual_bindings(), {.push_constant_size = 16, .runtime_data = DOVETAIL_RUNTIME_WORDS(words)});
    EXPECT_EQ(dovetail_layout_root_signature(layout.get())->words, 4 + words + 3);
    Request request;
    request.desc.layout = layout.get();
    if (words == 2) {
      expect_valid(request.create());
      continue;
    }
    EXPECT_EQ(request.try_create(), nullptr);
    EXPECT_THAT(request.error.message, HasSubstr("the layout must keep 2"));
    request.desc.state.draw_bases = DOVETAIL_BASES_ZERO;
    expect_valid(request.create());
  }
}

// Of a root signature whose parameters are tables of one range, or root descriptors.
std::vector<uint32_t> flags_of(const dovetail_root_signature& root) {
  const std::span part = root_part(root);
  const Spirv words = words_of(text_of(part.data(), part.size()));
  std::vector<uint32_t> flags;
  for (uint32_t i = 0; i < root.parameter_count; ++i) {
    const uint32_t payload = words[6 + 3 * i + 2] / 4;
    flags.push_back(words[6 + 3 * i] == 0 ? words[words[payload + 1] / 4 + 4] : words[payload + 2]);
  }
  return flags;
}

TEST(EngineLayout, GivesEachDescriptorTheFlagsThatApplyToIt) {
  constexpr uint32_t kStatic = DOVETAIL_DESCRIPTOR_FLAGS(0x10008);
  const Layout layout = make_layout(
      {{.set = 0, .type = DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER},
       {.set = 1, .type = DOVETAIL_DESCRIPTOR_STORAGE_IMAGE, .read_only_storage = DOVETAIL_READ_ONLY_AS_UAV},
       {.set = 2, .type = DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER, .root_descriptor = 1},
       {.set = 3, .type = DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE, .descriptor_flags = DOVETAIL_DESCRIPTOR_FLAGS(0)}},
      {.runtime_data = DOVETAIL_RUNTIME_WORDS(0), .descriptor_flags = kStatic});
  EXPECT_THAT(flags_of(*dovetail_layout_root_signature(layout.get())), ElementsAre(0x10008, 0, 0x10002, 8, 0));

  const Spirv sampled = compile_glsl(ir::Stage::Fragment, R"(
    layout(binding = 0) uniform sampler2D image; layout(location = 0) out vec4 c; void main() { c = texture(image, vec2(0)); })");
  const Layout untyped = settings({.descriptor_flags = DOVETAIL_DESCRIPTOR_FLAGS(0x5)});
  Request request({sampled});
  request.desc.layout = untyped.get();
  EXPECT_THAT(flags_of(*request.create()->root_signature), ElementsAre(5, 1));
  EXPECT_EQ(outcome(sampled, layout), "ts");
}

TEST(EngineLayout, RefusesFlagsThatContradictEachOther) {
  for (const uint32_t flags : {DOVETAIL_DESCRIPTOR_FLAGS(0x9), DOVETAIL_DESCRIPTOR_FLAGS(0x6),
                               DOVETAIL_DESCRIPTOR_FLAGS(0x10001), DOVETAIL_DESCRIPTOR_FLAGS(0x20), 0x2U}) {
    EXPECT_EQ(settings({.descriptor_flags = flags}), nullptr) << flags;
  }
}

TEST(EngineLayout, LetsNothingLeaveAFixedRootSignature) {
  const Spirv both_ways = compile_glsl(ir::Stage::Fragment, R"(
    layout(set = 2, binding = 0) uniform texture2D t; layout(set = 2, binding = 1) uniform sampler s;
    layout(location = 0) in vec3 uv; layout(location = 0) out vec4 c;
    void main() { c = texture(sampler2D(t, s), uv.xy) * texture(sampler2DShadow(t, s), uv); })");
  const Layout typed = make_layout({{2, 0, DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE}, {2, 1, DOVETAIL_DESCRIPTOR_SAMPLER}},
                                   {.fixed_root_signature = 1});
  EXPECT_THAT(outcome(both_ways, typed), HasSubstr("set 2, binding 1 ('s') would move to s"));
  EXPECT_THAT(outcome(both_ways, settings({.fixed_root_signature = 1})), HasSubstr("outside the fixed root signature"));
  EXPECT_EQ(outcome(both_ways, settings({})), "tss");
  EXPECT_EQ(outcome(copy_kernel(), settings({.fixed_root_signature = 1})), "uu");
}

TEST(EngineLayout, NamesTheFlagsThatAFixedRootSignatureLacks) {
  const Spirv captures =
      compile_glsl(ir::Stage::Vertex,
                   "layout(location = 0, xfb_offset = 0) out float f; void main() { f = 1; gl_Position = vec4(1); }");
  EXPECT_THAT(outcome(captures, make_layout({}, {.fixed_root_signature = 1})), HasSubstr("`root_flags` 0x40"));
  EXPECT_EQ(outcome(captures, make_layout({}, {.root_flags = 0x40, .fixed_root_signature = 1})), "");
  const Spirv mesh = compile_glsl(ir::Stage::Mesh, R"(#version 460
    #extension GL_EXT_mesh_shader : require
    layout(triangles, max_vertices = 3, max_primitives = 1) out; void main() { SetMeshOutputsEXT(0, 0); })");
  EXPECT_THAT(outcome(mesh, make_layout({}, {.fixed_root_signature = 1})), HasSubstr("no_input_layout"));
  EXPECT_EQ(outcome(mesh, make_layout({}, {.fixed_root_signature = 1, .no_input_layout = 1})), "");
}

}  // namespace
}  // namespace dovetail::test
