// The cache and its saved form.
#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "service/cache/padding.h"

#include "tests/support/api.h"
#include "tests/support/saved_cache.h"

namespace dovetail::test {
namespace {

using testing::ElementsAre;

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
      {0, [](Request& r) { r.desc.options.fast_math = 1; }},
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

TEST(Cache, FindsThePaddingOfNestedStructsAndArrays) {
  struct Inner {
    uint16_t wide;
    uint8_t narrow;
  };
  struct Outer {
    uint8_t first;
    Inner inner;
    uint8_t three[3];
    float last;
  } outer;
  std::memset(&outer, 1, sizeof outer);
  std::array<uint8_t, sizeof outer> copied{};
  service::copy_without_padding(reinterpret_cast<std::byte*>(copied.data()), &outer, 1);
  EXPECT_THAT(copied, ElementsAre(1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1));
}

[[gnu::noinline]] void fill_stack(uint8_t byte) {
  std::array<volatile uint8_t, size_t{128} << 10> stack;
  for (volatile uint8_t& place : stack) place = byte;
}

TEST(Cache, SavesTheSameBytesWhateverMemoryHeld) {
  const Spirv module = compile_glsl(ir::Stage::Vertex, R"(
    layout(location = 0, xfb_buffer = 0, xfb_offset = 4) out float captured;
    layout(binding = 0) uniform Table { float values[8]; };
    void main() {
      float copy[8] = values;
      copy[gl_InstanceIndex] = 0;
      captured = copy[gl_VertexIndex];
    })");
  const auto saved_after = [&](uint8_t litter) {
    const auto allocate = [](void* user, size_t bytes) {
      return std::memset(std::malloc(bytes), *static_cast<uint8_t*>(user), bytes);
    };
    const dovetail_allocator allocator{&litter, allocate, [](void* /*user*/, void* block) { std::free(block); }};
    const Cache cache = create(dovetail_cache_desc{.allocator = allocator});
    Request request({module});
    request.desc = {.cache = cache.get(), .options = {.report = 1}, .allocator = allocator};
    fill_stack(litter);
    request.create();
    return save(cache);
  };
  EXPECT_TRUE(saved_after(0x55) == saved_after(0xaa));
}

}  // namespace
}  // namespace dovetail::test
