// The public API, as a layer uses it.
#include <gmock/gmock.h>
#include <pthread.h>

#include <array>
#include <atomic>
#include <cfenv>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/api.h"
#include "tests/support/saved_cache.h"

namespace dovetail::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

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
