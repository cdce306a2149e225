// What a layout says of samplers and mutable descriptors, and the views that the result then asks for.
#include <gmock/gmock.h>

#include <span>
#include <string>
#include <vector>

#include "tests/support/api.h"

namespace dovetail::test {
namespace {

constexpr uint32_t kThreePlanes420 = 1000156002;

Spirv sampling_shader(const std::string& declaration, const std::string& expression) {
  return compile_glsl(ir::Stage::Fragment,
                      "layout(binding = 0) uniform " + declaration +
                          "; layout(location = 0) in vec4 at; layout(location = 0) out vec4 colour;"
                          "void main() { colour = vec4(" +
                          expression + "); }");
}

Layout sampling_layout(std::span<const dovetail_binding_desc> bindings, dovetail_error* error = nullptr) {
  return create(
      dovetail_layout_desc{.bindings = bindings.data(), .binding_count = static_cast<uint32_t>(bindings.size())},
      error);
}

Layout combined_layout(dovetail_sampling_desc sampling, dovetail_error* error = nullptr) {
  sampling.struct_size = sizeof sampling;
  return sampling_layout(
      std::array{dovetail_binding_desc{.type = DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER, .sampling = &sampling},
                 dovetail_binding_desc{.binding = 1, .type = DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE}},
      error);
}

// The flags of each resource, in order of class.
std::vector<uint32_t> view_flags(const Spirv& module, uint32_t minor, const Layout& layout = nullptr,
                                 uint64_t missing = 0) {
  Request request({module});
  request.desc.device = {.missing_features = missing, .max_shader_model = DOVETAIL_VERSION_OF(6, minor)};
  request.desc.layout = layout.get();
  const Pipeline pipeline = request.create();
  std::vector<uint32_t> flags;
  for (const dovetail_resource& resource : std::span(pipeline->resources, pipeline->resource_count)) {
    flags.push_back(resource.flags);
  }
  return flags;
}

using testing::ElementsAre;

TEST(Sampling, AsksForSamplerDataOnlyWhereTheDeviceCannotSampleIntegers) {
  constexpr uint64_t kAdvancedTextureOps = uint64_t{1} << 29;
  const Spirv module = sampling_shader("usampler2D image", "texture(image, at.xy)");
  EXPECT_THAT(view_flags(module, 0), ElementsAre(0, DOVETAIL_RESOURCE_SAMPLER_DATA));
  EXPECT_THAT(view_flags(module, 8, nullptr, kAdvancedTextureOps), ElementsAre(0, DOVETAIL_RESOURCE_SAMPLER_DATA));
  EXPECT_THAT(view_flags(module, 7), ElementsAre(0, 0));
}

TEST(Sampling, NeedsNoDataForAnImmutableSampler) {
  const dovetail_sampler_data sampler{};
  const Layout layout = combined_layout({.immutable_samplers = &sampler});
  EXPECT_THAT(view_flags(sampling_shader("usampler2D image", "texture(image, at.xy)"), 0, layout), ElementsAre(0));
}

TEST(Sampling, NeedsNothingForAComparisonWithABiasOfZero) {
  EXPECT_THAT(view_flags(sampling_shader("sampler2DShadow image", "texture(image, at.xyz, 0.0)"), 0),
              ElementsAre(0, DOVETAIL_RESOURCE_COMPARISON));
}

TEST(Sampling, RefusesABindingThatGivesNoState) {
  const Layout layout = combined_layout({});
  const Spirv module = sampling_shader("usampler2D image", "texture(image, at.xy)");
  EXPECT_THAT([&] { view_flags(module, 0, layout); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("or supply its data")));
}

TEST(Sampling, AddsNothingToAFixedRootSignature) {
  const Layout layout = create(dovetail_layout_desc{.bindings_from_shaders = 1, .fixed_root_signature = 1});
  const Spirv module = sampling_shader("usampler2D image", "texture(image, at.xy)");
  EXPECT_THAT([&] { view_flags(module, 0, layout); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("has no place")));
}

TEST(Sampling, SaysWhereTheDataGoesIfNoLayoutAskedForIt) {
  const Spirv module = sampling_shader("usampler2D image", "texture(image, at.xy)");
  Request request({module});
  request.desc.device.max_shader_model = DOVETAIL_VERSION_OF(6, 2);
  const Pipeline pipeline = request.create();
  ASSERT_EQ(pipeline->notice_count, 1);
  EXPECT_THAT(pipeline->notices[0], testing::HasSubstr("dovetail_sampler_data at b0, space0"));
}

TEST(Sampling, ViewsEveryIntegerCubeAsAnArrayOnSuchADevice) {
  const Spirv module = sampling_shader("usamplerCube image", "textureSize(image, 0).xyxy");
  EXPECT_THAT(view_flags(module, 6), ElementsAre(DOVETAIL_RESOURCE_CUBE_AS_ARRAY));
  EXPECT_THAT(view_flags(module, 7), ElementsAre(0));
}

TEST(Sampling, FlagsStorageCubes) {
  const Spirv module = sampling_shader("writeonly imageCube image", "imageSize(image).xyxy");
  EXPECT_THAT(view_flags(module, 0), ElementsAre(DOVETAIL_RESOURCE_STORAGE | DOVETAIL_RESOURCE_CUBE_AS_ARRAY));
}

TEST(Sampling, GivesEachPlaneADescriptorAndARegister) {
  const dovetail_ycbcr_conversion conversion{.format = kThreePlanes420};
  const Layout layout = combined_layout({.conversions = &conversion});
  const dovetail_root_signature* signature = dovetail_layout_root_signature(layout.get());
  const auto find = [&](uint32_t binding, dovetail_resource_class resource_class) {
    return *dovetail_find_root_binding(signature, DOVETAIL_ORIGIN_DESCRIPTOR, 0, binding, resource_class);
  };
  EXPECT_EQ(find(0, DOVETAIL_CLASS_SRV).count, 3);
  EXPECT_EQ(find(0, DOVETAIL_CLASS_SAMPLER).count, 1);
  EXPECT_EQ(find(1, DOVETAIL_CLASS_SRV).base_register, 3);
  EXPECT_THAT(view_flags(sampling_shader("sampler2D image", "texture(image, at.xy)"), 0, layout),
              ElementsAre(DOVETAIL_RESOURCE_PLANES, 0));
}

TEST(Sampling, FindsThePlanesOfAnImageThatIsOnlyMeasured) {
  const dovetail_ycbcr_conversion conversion{.format = kThreePlanes420};
  const Spirv module = sampling_shader("sampler2D image", "textureSize(image, 0).xyxy");
  EXPECT_THAT(view_flags(module, 0, combined_layout({.conversions = &conversion})),
              ElementsAre(DOVETAIL_RESOURCE_PLANES));
}

TEST(Sampling, BoundsRuntimeArraysOfSamplersByElementsAndOfImagesByViews) {
  const dovetail_sampling_desc sampling{.struct_size = sizeof sampling, .cube_faces = 1};
  const Spirv module =
      compile_glsl(ir::Stage::Fragment,
                   "#extension GL_EXT_nonuniform_qualifier : require\n"
                   "layout(binding = 0) uniform sampler2D images[]; layout(location = 0) out vec4 colour;"
                   "void main() { colour = texture(images[gl_PrimitiveID], vec2(0)); }");
  for (const uint32_t count : {3U, uint32_t{DOVETAIL_UNBOUNDED}}) {
    const Layout layout = sampling_layout(std::array{dovetail_binding_desc{
        .type = DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER, .count = count, .sampling = &sampling}});
    Request request({module});
    request.desc.layout = layout.get();
    const Pipeline pipeline = request.create();
    ASSERT_EQ(pipeline->resource_count, 2);
    EXPECT_EQ(pipeline->resources[0].count, count == 3 ? 6 : count);
    EXPECT_EQ(pipeline->resources[1].count, count);
  }
}

TEST(Sampling, ComparesWithACubeAtALevelOnlyIfTheLayoutHasItsFaces) {
  const Spirv module = sampling_shader("samplerCubeShadow image", "texture(image, at, at.w)");
  EXPECT_THAT(view_flags(module, 0, combined_layout({.supplies_data = 1, .cube_faces = 1})),
              ElementsAre(DOVETAIL_RESOURCE_PLANES, DOVETAIL_RESOURCE_SAMPLER_DATA));
  EXPECT_THAT([&] { view_flags(module, 0, combined_layout({.supplies_data = 1})); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("shader model 6.")));
}

TEST(Sampling, KnowsThePlanesOfEachDepthOfFormat) {
  // G8B8G8R8_422, R10X6, then 2PLANE_420 and 3PLANE_444 of 10, 12 and 16 bits, and an 8-bit 2PLANE_444.
  const std::vector<std::pair<uint32_t, uint32_t>> formats = {{1000156000, 2}, {1000156007, 1}, {1000156013, 2},
                                                              {1000156016, 3}, {1000156023, 2}, {1000156026, 3},
                                                              {1000156030, 2}, {1000156033, 3}, {1000330000, 2}};
  for (const auto& [format, planes] : formats) {
    const dovetail_ycbcr_conversion conversion{.format = format};
    const Layout layout = combined_layout({.conversions = &conversion});
    EXPECT_EQ(dovetail_layout_root_signature(layout.get())->bindings[0].count, planes) << format;
  }
}

TEST(Sampling, RejectsUnknownValues) {
  const dovetail_ycbcr_conversion conversion{.format = kThreePlanes420, .model = 5};
  const dovetail_sampler_data sampler{.address_modes = {0, 5, 0}};
  for (const dovetail_sampling_desc& sampling :
       {dovetail_sampling_desc{.conversions = &conversion}, dovetail_sampling_desc{.immutable_samplers = &sampler},
        dovetail_sampling_desc{.may_be_unnormalized = 1}}) {
    dovetail_error error{};
    EXPECT_FALSE(combined_layout(sampling, &error));
    EXPECT_THAT(error.message, testing::HasSubstr("set 0, binding 0"));
  }
}

TEST(Sampling, KeepsLayoutsWithOtherSamplersApartInACache) {
  const Cache cache = create(dovetail_cache_desc{});
  const Spirv module = sampling_shader("usampler2D image", "texture(image, at.xy)");
  const auto size_with = [&](uint32_t mode) {
    const dovetail_sampler_data sampler{.address_modes = {mode, mode, mode}};
    const Layout layout = combined_layout({.immutable_samplers = &sampler});
    Request request({module});
    request.desc.device.max_shader_model = DOVETAIL_VERSION_OF(6, 0);
    request.desc.layout = layout.get();
    request.desc.cache = cache.get();
    return request.create()->shaders[0].size;
  };
  EXPECT_NE(size_with(1), size_with(2));
}

TEST(MutableDescriptors, HaveOnePlaceForAllThreeClasses) {
  const Layout layout =
      sampling_layout(std::array{dovetail_binding_desc{.type = DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER},
                                 dovetail_binding_desc{.binding = 1, .type = DOVETAIL_DESCRIPTOR_MUTABLE, .count = 5}});
  const dovetail_root_signature* signature = dovetail_layout_root_signature(layout.get());
  for (const dovetail_resource_class view : {DOVETAIL_CLASS_SRV, DOVETAIL_CLASS_UAV, DOVETAIL_CLASS_CBV}) {
    const dovetail_root_binding* binding =
        dovetail_find_root_binding(signature, DOVETAIL_ORIGIN_DESCRIPTOR, 0, 1, view);
    ASSERT_NE(binding, nullptr);
    EXPECT_EQ(binding->offset, 1);
    EXPECT_EQ(signature->parameters[binding->parameter].size, 6);
  }
}

}  // namespace
}  // namespace dovetail::test
