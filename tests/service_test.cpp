// The public API, as a layer uses it.
#include <gmock/gmock.h>
#include <pthread.h>

#include <array>
#include <atomic>
#include <cfenv>
#include <cstdlib>
#include <cstring>
#include <dovetail.hpp>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/dxil.h"
#include "tests/support/saved_cache.h"
#include "tests/support/spirv.h"

namespace dovetail::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;
using Lines = std::vector<std::string>;

const Spirv& vertex() {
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

const Spirv& fragment() {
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

std::string text_of(const void* data, size_t size) { return {static_cast<const char*>(data), size}; }

// Follows every pointer of the result.
std::string contents(const Pipeline& pipeline) {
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
Lines placements(const dovetail_root_signature& root) {
  constexpr std::array kPlacements = {" table ", " root ", " static ", " heap "};
  Lines lines;
  for (const dovetail_root_binding& b : std::span(root.bindings, root.binding_count)) {
    lines.push_back("tubs"[b.resource_class] + std::to_string(b.base_register) + "," + std::to_string(b.space) +
                    kPlacements.at(b.placement) + std::to_string(b.parameter) + "+" + std::to_string(b.offset));
  }
  return lines;
}

std::span<const uint8_t> root_part(const dovetail_root_signature& root) {
  return find_part({static_cast<const uint8_t*>(root.data), root.size}, "RTS0");
}

// Microsoft's validator checks that a root signature covers a shader when both are in one container.
std::string coverage_problems(const dovetail_shader& shader, const dovetail_root_signature& root) {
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

void expect_valid(const Pipeline& pipeline) {
  for (const dovetail_shader& shader : std::span(pipeline->shaders, pipeline->shader_count)) {
    EXPECT_EQ(container_problems({static_cast<const uint8_t*>(shader.code), shader.size}), "");
    EXPECT_EQ(coverage_problems(shader, *pipeline->root_signature), "");
  }
}

std::vector<dovetail_binding_desc> usual_bindings() {
  return {{1, 0, DOVETAIL_DESCRIPTOR_STORAGE_BUFFER_DYNAMIC},
          {0, 2, DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER},
          {0, 1, DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER, 1, DOVETAIL_STAGE_FRAGMENT},
          {0, 0, DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER}};
}

Layout make_layout(const std::vector<dovetail_binding_desc>& bindings,
                   dovetail_layout_desc desc = {.push_constant_size = 16}, dovetail_error* error = nullptr) {
  desc.bindings = bindings.data();
  desc.binding_count = static_cast<uint32_t>(bindings.size());
  return create(desc, error);
}

dovetail_cache_statistics statistics_of(const Cache& cache) {
  dovetail_cache_statistics statistics;
  dovetail_cache_get_statistics(cache.get(), &statistics);
  return statistics;
}

Cache load(const std::string& saved) {
  Cache cache = create(dovetail_cache_desc{});
  EXPECT_EQ(dovetail_cache_load(cache.get(), saved.data(), saved.size(), nullptr), DOVETAIL_OK);
  return cache;
}

TEST(Service, ReportsWhatSurvivesLinking) {
  EXPECT_NE(dovetail_version(), 0U);
  Request request;
  const Pipeline pipeline = request.create();
  expect_valid(pipeline);
  EXPECT_EQ(pipeline->shader_model, 0x60U);
  EXPECT_EQ(pipeline->input_element_count, 2U);
  EXPECT_EQ(pipeline->runtime_data_words, 1U << offsetof(dovetail_graphics_runtime_data, first_instance) / 4);
  EXPECT_THAT(placements(*pipeline->root_signature), ElementsAre("b0,0 table 2+0", "t1,0 table 2+1", "s1,0 table 3+0",
                                                                 "t0,1 table 4+0", "b0,30 root 0+0", "b0,31 root 1+0"));
  EXPECT_EQ(pipeline->root_signature->words, 4U + 2 + 3);
  ASSERT_EQ(pipeline->resource_count, 6U);
  EXPECT_STREQ(pipeline->resources[1].name, "image");
  EXPECT_EQ(pipeline->resources[1].stages, DOVETAIL_STAGE_FRAGMENT);
  EXPECT_EQ(pipeline->resources[1].kind, DOVETAIL_KIND_TEXTURE_2D);
}

TEST(Service, GivesNoBytecodeForAStageToLeaveOut) {
  Request request;
  for (const bool discard : {false, true}) {
    request.desc.state.rasterizer_discard = discard ? 1 : 0;
    const Pipeline pipeline = request.create();
    EXPECT_EQ(dovetail_pipeline_bytecode(pipeline.get(), DOVETAIL_STAGE_VERTEX).code, pipeline->shaders[0].code);
    EXPECT_EQ(dovetail_pipeline_bytecode(pipeline.get(), DOVETAIL_STAGE_GEOMETRY).size, 0U);
    EXPECT_EQ(dovetail_pipeline_bytecode(pipeline.get(), DOVETAIL_STAGE_FRAGMENT).size == 0, discard);
  }
}

TEST(Service, GivesTheSameBytesForModulesInAnyOrderAndFloatMode) {
  Request plain;
  plain.specialize(3, 1e-39F);
  const std::string expected = contents(plain.create());

  Request request;
  const Module first = create_module(vertex().data(), vertex().size() * 4);
  const Module second = create_module(fragment().data(), fragment().size() * 4);
  request.stages = {{.module = second.get()}, {.module = first.get(), .specialization = &plain.specialization}};
  for (const int mode : {FE_UPWARD, FE_DOWNWARD}) {
    std::fesetround(mode);
    std::feclearexcept(FE_ALL_EXCEPT);
    EXPECT_EQ(contents(request.create()), expected);
    EXPECT_EQ(std::fegetround(), mode);
    EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
  }
  std::fesetround(FE_TONEAREST);
}

TEST(Service, NamesTheFaultOfABadRequest) {
  static const dovetail_vertex_attribute kDepthAttribute{0, 0, 124, 0};
  static const std::array<dovetail_vertex_attribute, 2> kOverlapping = {{{0, 0, 121, 0}, {1, 0, 100, 0}}};
  const std::vector<std::tuple<dovetail_status, const char*, void (*)(Request&)>> cases = {
      {DOVETAIL_ERROR_INVALID, "cannot have 0 stages", [](Request& r) { r.stages.clear(); }},
      {DOVETAIL_ERROR_INVALID, "two vertex shaders", [](Request& r) { r.stages[1] = r.stages[0]; }},
      {DOVETAIL_ERROR_INVALID, "`spirv` is null", [](Request& r) { r.stages[0].spirv = nullptr; }},
      {DOVETAIL_ERROR_INVALID, "choose from 'main' (vertex)", [](Request& r) { r.stages[0].entry_point = "x"; }},
      {DOVETAIL_ERROR_INVALID, "not one stage", [](Request& r) { r.stages[0].stage = 3; }},
      {DOVETAIL_ERROR_INVALID, "max_shader_model", [](Request& r) { r.desc.device.max_shader_model = 7; }},
      {DOVETAIL_ERROR_INVALID, "draw_bases", [](Request& r) { r.desc.state.draw_bases = 9; }},
      {DOVETAIL_ERROR_UNSUPPORTED, "does not know", [](Request& r) { r.desc.state.reserved[0] = 1; }},
      {DOVETAIL_ERROR_INVALID, "lies outside",
       [](Request& r) {
         r.specialize(3, 0);
         r.entry.offset = 1;
       }},
      {DOVETAIL_ERROR_UNSUPPORTED, "no vertex format",
       [](Request& r) {
         r.desc.vertex_attributes = &kDepthAttribute;
         r.desc.vertex_attribute_count = 1;
       }},
      {DOVETAIL_ERROR_INVALID, "overlaps",
       [](Request& r) {
         r.desc.vertex_attributes = kOverlapping.data();
         r.desc.vertex_attribute_count = 2;
       }},
      {DOVETAIL_ERROR_UNSUPPORTED, "extended-command-info",
       [](Request& r) {
         r.desc.state.draw_bases = DOVETAIL_BASES_NATIVE;
         r.desc.device.missing_features = ~uint64_t{0};
       }},
      {DOVETAIL_NOT_CACHED, "not in the cache", [](Request& r) { r.desc.cache_only = 1; }},
  };
  for (const auto& [kind, message, spoil] : cases) {
    Request request;
    spoil(request);
    EXPECT_EQ(request.try_create(), nullptr) << message;
    EXPECT_EQ(request.error.kind, kind) << message;
    EXPECT_THAT(request.error.message, HasSubstr(message));
  }
}

TEST(Service, GivesTheStageAndWordOfBadCode) {
  Spirv damaged = fragment();
  damaged.at(damaged.size() - 2) = 0x1fff0;  // In place of OpReturn.
  Request request({vertex(), damaged});
  request.stages[1].stage = DOVETAIL_STAGE_FRAGMENT;
  EXPECT_EQ(request.try_create(), nullptr);
  EXPECT_EQ(request.error.stage, DOVETAIL_STAGE_FRAGMENT);
  EXPECT_GE(request.error.word_offset, damaged.size() - 2);
}

TEST(Service, TakesADescriptionFromANewerHeaderUnlessItUsesNewFields) {
  struct Newer {
    dovetail_cache_desc known;
    uint64_t added;
  } newer{{.struct_size = sizeof(Newer)}, 1};
  dovetail_cache* cache = nullptr;
  EXPECT_EQ(dovetail_cache_create(&newer.known, &cache, nullptr), DOVETAIL_ERROR_UNSUPPORTED);
  newer.added = 0;
  EXPECT_EQ(dovetail_cache_create(&newer.known, &cache, nullptr), DOVETAIL_OK);
  dovetail_cache_destroy(cache);
  newer.known.struct_size = 0;
  EXPECT_EQ(dovetail_cache_create(&newer.known, &cache, nullptr), DOVETAIL_ERROR_INVALID);
  EXPECT_EQ(cache, nullptr);
}

TEST(Service, TakesWhatAShorterDescriptionLacksAsZero) {
  // Half an allocator would be refused, if it were read.
  dovetail_cache_desc desc{.struct_size = offsetof(dovetail_cache_desc, allocator)};
  desc.allocator.release = [](void* /*user*/, void* /*block*/) {};
  dovetail_cache* cache = nullptr;
  EXPECT_EQ(dovetail_cache_create(&desc, &cache, nullptr), DOVETAIL_OK);
  dovetail_cache_destroy(cache);
  desc.struct_size -= 1;
  EXPECT_EQ(dovetail_cache_create(&desc, &cache, nullptr), DOVETAIL_ERROR_INVALID);
}

TEST(Service, KnowsHowEachVertexFormatIsFetched) {
  const std::vector<std::tuple<const char*, uint32_t, uint32_t>> names_to_vulkan_to_dxgi = {
      {"R8_UNORM", 9, 61},
      {"R8G8_SSCALED", 19, 52},
      {"B8G8R8_SNORM", 31, 31},
      {"A8B8G8R8_USCALED_PACK32", 53, 30},
      {"A2R10G10B10_UNORM_PACK32", 58, 24},
      {"A2B10G10R10_SNORM_PACK32", 65, 42},
      {"R16_UNORM", 70, 56},
      {"R16_SFLOAT", 76, 54},
      {"R16G16_SFLOAT", 83, 34},
      {"R16G16B16_SINT", 89, 14},
      {"R16G16B16A16_SFLOAT", 97, 10},
      {"R32_SFLOAT", 100, 41},
      {"R32G32_SINT", 102, 18},
      {"R32G32B32_SFLOAT", 106, 6},
      {"R64_SFLOAT", 112, 17},
      {"B10G11R11_UFLOAT_PACK32", 122, 26},
      {"R8_SRGB", 0, 0},
      {"R32_UNORM", 0, 0},
      {"A8B8G8R8_PACK32", 0, 0}};
  for (const auto& [name, vulkan, dxgi] : names_to_vulkan_to_dxgi) {
    EXPECT_EQ(dovetail_find_vertex_format(name), vulkan) << name;
    EXPECT_EQ(dovetail_vertex_fetch_format(vulkan), dxgi) << name;
  }
}

TEST(Service, SplitsAWideAttributeIntoTwoElements) {
  const Spirv wide =
      compile_glsl(ir::Stage::Vertex, "layout(location = 4) in dvec3 p; void main() { gl_Position = vec4(p, 1); }");
  Request request({wide});
  const dovetail_vertex_attribute attribute{4, 2, dovetail_find_vertex_format("R64G64B64_SFLOAT"), 8};
  request.desc.vertex_attributes = &attribute;
  request.desc.vertex_attribute_count = 1;
  request.desc.state.instance_rate_bindings = 1U << 2;
  const Pipeline pipeline = request.create();
  ASSERT_EQ(pipeline->input_element_count, 2U);
  const auto fields = [](const dovetail_input_element& e) {
    return std::array{e.semantic_index, e.format, e.input_slot, e.byte_offset, e.per_instance};
  };
  EXPECT_THAT(fields(pipeline->input_elements[0]), ElementsAre(4, 3, 2, 8, 1));
  EXPECT_THAT(fields(pipeline->input_elements[1]), ElementsAre(5, 17, 2, 24, 1));
}

TEST(Layout, PlacesEveryBindingAndCoversTheShaders) {
  using Bindings = std::vector<dovetail_binding_desc>;
  static const dovetail_static_sampler kSampler{0x15, 1, 1, 1, 0, 1, 1, 0, 0, 1000};
  const std::vector<std::pair<void (*)(Bindings&, dovetail_layout_desc&), Lines>> cases = {
      {[](Bindings&, dovetail_layout_desc&) {},
       {"b0,0 table 2+0", "t1,0 table 2+1", "s1,0 table 3+0", "b2,0 table 2+2", "t0,1 table 4+0", "u0,1 table 4+1",
        "b0,30 root 0+0", "b0,31 root 1+0"}},
      {[](Bindings& bindings, dovetail_layout_desc& desc) {
         bindings[3].count = 3;
         bindings[0].count = DOVETAIL_UNBOUNDED;
         desc.push_constant_register = {1, 9, 2};
       },
       {"b0,0 table 2+0", "t3,0 table 2+3", "s3,0 table 3+0", "b4,0 table 2+4", "t0,1 table 4+0", "u0,1 table 5+0",
        "b2,9 root 0+0", "b0,31 root 1+0"}},
      {[](Bindings& bindings, dovetail_layout_desc& desc) {
         bindings[3].root_descriptor = 1;
         bindings[2].static_sampler = &kSampler;
         bindings[0].first_register = {1, 7, 8};
         desc.read_only_storage = DOVETAIL_READ_ONLY_AS_UAV;
       },
       {"b0,0 root 2+0", "t1,0 table 3+0", "s1,0 static 0+0", "b2,0 table 3+1", "u8,7 table 4+0", "b0,30 root 0+0",
        "b0,31 root 1+0"}},
      {[](Bindings& bindings, dovetail_layout_desc& desc) {
         bindings[2].static_sampler = &kSampler;
         desc.bindless = 1;
       },
       {"b0,0 heap 2+0", "t1,0 heap 2+1", "s1,0 static 0+0", "b2,0 heap 2+2", "u0,1 heap 3+0", "b0,30 root 0+0",
        "b0,31 root 1+0", "t0,0 root 2+0", "t0,1 root 3+0"}},
  };
  for (const auto& [change, expected] : cases) {
    Bindings bindings = usual_bindings();
    dovetail_layout_desc desc{.push_constant_size = 16};
    change(bindings, desc);
    const Layout layout = make_layout(bindings, desc);
    ASSERT_NE(layout, nullptr);
    const dovetail_root_signature& root = *dovetail_layout_root_signature(layout.get());
    EXPECT_THAT(placements(root), ElementsAreArray(expected));
    Request request;
    request.desc.layout = layout.get();
    const Pipeline pipeline = request.create();
    expect_valid(pipeline);
    EXPECT_TRUE(pipeline->uses_layout_root_signature);
    EXPECT_EQ(text_of(pipeline->root_signature->data, pipeline->root_signature->size), text_of(root.data, root.size));
    if (has_validator()) {
      EXPECT_NE(coverage_problems(pipeline->shaders[1], *dovetail_layout_root_signature(make_layout({}).get())), "");
    }
  }
}

TEST(Layout, SerialisesAsD3D12Does) {
  const Layout layout = make_layout({{2, 5, DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE, 3, DOVETAIL_STAGE_FRAGMENT}}, {});
  const std::span part = root_part(*dovetail_layout_root_signature(layout.get()));
  const std::vector<uint32_t> expected = {2, 2,  24, 0, 92, 1,          // Version 1.1, two parameters, an input layout.
                                          1, 0,  48, 0, 5,  60,         // Constants for all, and a table for pixels.
                                          0, 31, 14,                    // The runtime data.
                                          1, 68, 0,  3, 5,  2,  3, 0};  // Three volatile SRVs at t5, space 2.
  EXPECT_EQ(words_of(text_of(part.data(), part.size())), expected);
}

TEST(Layout, StaysWithinSixtyFourWords) {
  const Layout large = make_layout(usual_bindings(), {.push_constant_size = 256});
  const dovetail_root_signature& root = *dovetail_layout_root_signature(large.get());
  EXPECT_EQ(root.parameters[0].type, DOVETAIL_PARAMETER_CBV);
  EXPECT_EQ(root.words, 2U + 14 + 3);

  std::vector<dovetail_binding_desc> sets;
  for (uint32_t set = 0; set < 50; ++set) sets.push_back({set, 1, DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE});
  EXPECT_EQ(dovetail_layout_root_signature(make_layout(sets, {}).get())->words, 64U);
  dovetail_error error;
  EXPECT_EQ(make_layout(sets, {.push_constant_size = 4}, &error), nullptr);
  EXPECT_EQ(error.kind, DOVETAIL_ERROR_OVER_LIMIT);
}

TEST(Layout, RefusesWhatCannotBeBound) {
  using Bindings = std::vector<dovetail_binding_desc>;
  const std::vector<std::pair<const char*, void (*)(Bindings&)>> cases = {
      {"binding 2 of the layout is given twice", [](Bindings& b) { b[3].binding = 2; }},
      {"overlap at register b2, space 0",
       [](Bindings& b) {
         b[3].first_register = {1, 0, 2};
       }},
      {"follows an unbounded array", [](Bindings& b) { b[3].count = DOVETAIL_UNBOUNDED; }},
      {"cannot be a root descriptor", [](Bindings& b) { b[2].root_descriptor = 1; }},
      {"unknown descriptor type", [](Bindings& b) { b[0].type = 77; }},
      {"is not in the layout", [](Bindings& b) { b.pop_back(); }},
      {"not visible to this stage", [](Bindings& b) { b[2].stages = DOVETAIL_STAGE_VERTEX; }},
      {"binding 1 as a sampler, but the layout has none",
       [](Bindings& b) { b[2].type = DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE; }},
  };
  for (const auto& [message, spoil] : cases) {
    Bindings bindings = usual_bindings();
    spoil(bindings);
    Request request;
    const Layout layout = make_layout(bindings, {.push_constant_size = 16}, &request.error);
    request.desc.layout = layout.get();
    EXPECT_TRUE(!layout || !request.try_create());
    EXPECT_THAT(request.error.message, HasSubstr(message));
  }
}

TEST(Layout, GivesAnAliasASecondRangeOverTheSameDescriptor) {
  const Spirv aliased = compile_glsl(ir::Stage::Compute, R"(
    layout(binding = 0) uniform sampler2D flat_view;
    layout(binding = 0) uniform sampler3D solid_view;
    layout(binding = 1) buffer Out { vec4 sum; };
    void main() { sum = texelFetch(flat_view, ivec2(0), 0) + texelFetch(solid_view, ivec3(0), 0); })");
  const Layout layout =
      make_layout({{0, 0, DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER}, {0, 1, DOVETAIL_DESCRIPTOR_STORAGE_BUFFER}});
  for (const dovetail_layout* given : std::array<const dovetail_layout*, 2>{layout.get(), nullptr}) {
    Request request({aliased});
    request.desc.layout = given;
    const Pipeline pipeline = request.create();
    expect_valid(pipeline);
    EXPECT_FALSE(pipeline->uses_layout_root_signature);
    EXPECT_EQ(pipeline->notice_count, 1U);
    EXPECT_NE(pipeline->resources[0].space, pipeline->resources[1].space);
    EXPECT_EQ(pipeline->resources[0].root_binding, pipeline->resources[1].root_binding);
  }
}

TEST(Cache, SharesAResultThatOutlivesIt) {
  Cache cache = create(dovetail_cache_desc{});
  Request request;
  const std::string expected = contents(request.create());
  request.desc.cache = cache.get();
  const Pipeline first = request.create();
  request.desc.cache_only = 1;
  EXPECT_EQ(request.create().get(), first.get());
  cache.reset();
  EXPECT_EQ(contents(first), expected);
}

TEST(Cache, MissesWhenAnythingChangesAndReusesTheStagesThatDidNot) {
  static const Layout kLayout = make_layout(usual_bindings());
  static const Layout kOtherLayout = make_layout(usual_bindings(), {.push_constant_size = 32});
  static const dovetail_vertex_attribute kScaled{1, 0, 79, 0};
  const std::vector<std::pair<uint64_t, void (*)(Request&)>> stage_hits_and_changes = {
      {0, [](Request&) {}},
      {1, [](Request& r) { r.specialize(3, 2); }},
      {1, [](Request& r) { r.specialize(3, 4); }},
      {1, [](Request& r) { r.stages.pop_back(); }},
      {2, [](Request& r) { r.desc.state.flip_y = 1; }},
      {2, [](Request& r) { r.desc.state.masked_components[0] = 8; }},
      {2, [](Request& r) { r.desc.layout = kLayout.get(); }},
      {2, [](Request& r) { r.desc.layout = kOtherLayout.get(); }},
      {2, [](Request& r) { r.desc.options.report = 1; }},
      {2,
       [](Request& r) {
         r.desc.vertex_attributes = &kScaled;
         r.desc.vertex_attribute_count = 1;
       }},
      {0, [](Request& r) { r.desc.options.prune_only = 1; }},
      {0, [](Request& r) { r.desc.options.strict_float = 1; }},
      {0, [](Request& r) { r.desc.device.validator_version = DOVETAIL_VERSION_OF(1, 7); }},
  };
  Cache cache = create(dovetail_cache_desc{});
  for (const auto& [stage_hits, change] : stage_hits_and_changes) {
    Request request;
    change(request);
    const std::string expected = contents(request.create());
    for (const uint64_t pipeline_hits : {0U, 1U}) {
      cache = load(save(cache));
      request.desc.cache = cache.get();
      EXPECT_EQ(contents(request.create()), expected);
      EXPECT_EQ(statistics_of(cache).pipeline_hits, pipeline_hits);
      EXPECT_EQ(statistics_of(cache).stage_hits, pipeline_hits == 0 ? stage_hits : 0);
    }
  }
}

TEST(Cache, DropsWhatWasUsedLongestAgo) {
  constexpr size_t kLimit = 50'000;
  const Cache cache = create(dovetail_cache_desc{.max_bytes = kLimit});
  Request request;
  request.desc.cache = cache.get();
  for (int i = 0; i < 30; ++i) {
    for (const int value : {0, i + 1}) {
      request.specialize(3, static_cast<float>(value));
      request.create();
    }
    EXPECT_LE(statistics_of(cache).bytes, kLimit);
  }
  EXPECT_EQ(statistics_of(cache).pipeline_hits, 29U);
  request.specialize(3, 1);
  request.desc.cache_only = 1;
  EXPECT_EQ(request.try_create(), nullptr);
}

TEST(Cache, OpensDamagedCutAndForeignDataAsEmpty) {
  const Cache cache = create(dovetail_cache_desc{});
  Request request;
  request.desc.cache = cache.get();
  request.desc.options.report = 1;
  request.create();
  const std::string saved = save(cache);
  EXPECT_EQ(statistics_of(load(saved)).entries, 3U);
  EXPECT_EQ(statistics_of(load(saved + '\0')).entries, 0U);
  // The header, with the id of the build, comes first.
  for (size_t at = 0; at < saved.size(); at += at < 100 ? 1 : 37) {
    std::string damaged = saved;
    damaged[at] ^= 0x10;
    EXPECT_EQ(statistics_of(load(damaged)).entries, 0U) << at;
    EXPECT_EQ(statistics_of(load(saved.substr(0, at))).entries, 0U) << at;
  }

  std::string partial(saved.size() - 1, '\0');
  partial.resize(dovetail_cache_save(cache.get(), partial.data(), partial.size()));
  EXPECT_EQ(statistics_of(load(partial)).entries, 2U);
}

TEST(Cache, KeepsAPipelineInBoundsEvenWhenTheChecksumIsRight) {
  const Cache cache = create(dovetail_cache_desc{});
  Request request;
  request.desc.cache = cache.get();
  request.desc.options.report = 1;
  request.create();
  const std::string saved = save(cache);
  request.desc.cache_only = 1;
  size_t refused = 0;
  for (size_t at = kCacheHeaderBytes; at < saved.size(); at += 4) {
    std::string forged = saved;
    forged[at + 1] ^= 0x7f;
    const Cache loaded = load(with_right_checksum(forged));
    request.desc.cache = loaded.get();
    const Pipeline pipeline = request.try_create();
    refused += pipeline ? 0 : 1;
    EXPECT_LT(pipeline ? contents(pipeline).size() : 0, saved.size());
  }
  EXPECT_GT(refused, 10U);
}

TEST(Service, ServesEightThreadsOnSmallStacksFromSharedModulesAndOneCache) {
  constexpr int kVariants = 12;
  std::vector<std::string> expected;
  for (int i = 0; i < kVariants; ++i) {
    Request request;
    request.specialize(3, static_cast<float>(i));
    expected.push_back(contents(request.create()));
  }
  const Module first = create_module(vertex().data(), vertex().size() * 4);
  const Module second = create_module(fragment().data(), fragment().size() * 4);
  const Cache cache = create(dovetail_cache_desc{.max_bytes = 100'000});
  std::atomic<int> turn = 0;
  std::function<void()> work = [&] {
    for (int i = 0; i < 50; ++i) {
      const int variant = turn++ / 2 % kVariants;
      Request request;
      request.stages = {{.module = first.get()}, {.module = second.get()}};
      request.specialize(3, static_cast<float>(variant));
      request.desc.cache = i % 5 == 4 ? nullptr : cache.get();
      EXPECT_EQ(contents(request.create()), expected[variant]);
      const std::string saved = i % 10 == 0 ? save(cache) : "";
      EXPECT_EQ(dovetail_cache_load(cache.get(), saved.data(), saved.size(), nullptr), DOVETAIL_OK);
    }
  };

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{256} << 10);
  std::array<pthread_t, 8> threads{};
  const auto start = [](void* job) -> void* {
    (*static_cast<std::function<void()>*>(job))();
    return nullptr;
  };
  for (pthread_t& thread : threads) ASSERT_EQ(pthread_create(&thread, &attributes, start, &work), 0);
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_GT(statistics_of(cache).pipeline_hits, 0U);
}

struct FailingMemory {
  int until_failure;
  int live = 0;

  dovetail_allocator allocator() {
    return {this,
            [](void* user, size_t bytes) -> void* {
              auto& memory = *static_cast<FailingMemory*>(user);
              if (memory.until_failure-- == 0) return nullptr;
              ++memory.live;
              return std::malloc(bytes);
            },
            [](void* user, void* block) {
              --static_cast<FailingMemory*>(user)->live;
              std::free(block);
            }};
  }
};

// Makes every kind of object, and returns the first error.
dovetail_status use_everything(const dovetail_allocator& allocator, const Spirv& long_vertex) {
  Request request({long_vertex, fragment()});
  dovetail_error& error = request.error;
  const Module module = create(dovetail_module_desc{0, long_vertex.data(), long_vertex.size() * 4, allocator}, &error);
  if (!module) return error.kind;
  const Layout layout = make_layout(usual_bindings(), {.push_constant_size = 16, .allocator = allocator}, &error);
  if (!layout) return error.kind;
  const Cache cache = create(dovetail_cache_desc{.allocator = allocator}, &error);
  if (!cache) return error.kind;
  request.stages[0] = {.module = module.get()};
  request.desc = {.layout = layout.get(), .cache = cache.get(), .options = {.report = 1}, .allocator = allocator};
  for (const uint32_t flip : {0U, 1U}) {
    request.desc.state.flip_y = flip;
    if (!request.try_create()) return error.kind;
  }
  const std::string saved = save(cache);
  const Cache second = create(dovetail_cache_desc{.allocator = allocator}, &error);
  return second ? dovetail_cache_load(second.get(), saved.data(), saved.size(), nullptr) : error.kind;
}

TEST(Service, FailsCleanlyAtEachAllocation) {
  // Long enough to need blocks beyond the first. Where each request is a block of its own, that would take hours.
#ifdef DOVETAIL_UNPOOLED_MEMORY
  constexpr int kStatements = 1;
#else
  constexpr int kStatements = 1500;
#endif
  std::string source = "layout(location = 0) in vec4 p; layout(location = 0) out vec2 uv; void main() { vec4 v = p;";
  for (int i = 0; i < kStatements; ++i) source += "v = sin(v) * v.yzwx;";
  const Spirv long_vertex = compile_glsl(ir::Stage::Vertex, source + "gl_Position = v; uv = p.xy; }");
  for (int failing = 0;; ++failing) {
    FailingMemory memory{failing};
    const dovetail_status status = use_everything(memory.allocator(), long_vertex);
    ASSERT_EQ(memory.live, 0) << failing;
    const bool failed = memory.until_failure < 0;
    ASSERT_EQ(status, failed ? DOVETAIL_ERROR_OUT_OF_MEMORY : DOVETAIL_OK) << failing;
    if (failed) continue;
    EXPECT_GT(failing, 20);
    break;
  }
}

}  // namespace
}  // namespace dovetail::test
