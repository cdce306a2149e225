// Two compute passes make a map of heights and one of light. Then come the sky, the land upside down, the water over
// that reflection, and the land itself.
#include "samples/layer/scene/landscape.h"

#include <array>
#include <bit>
#include <initializer_list>

#include "samples/layer/scene/objects.h"

namespace scene {
namespace {

constexpr uint32_t kMapSize = 1024, kGroupSize = 16, kNoiseSize = 128;
constexpr uint32_t kTiles = 32;  // Along each side of the map. A tile is a patch.
constexpr uint32_t kOctaves = 9, kShadowSteps = 24;
constexpr uint32_t kTrees = 16000, kFirstTree = 1000, kTreeVertices = 30;
constexpr float kDetail = 132, kHaze = 0.045F;
constexpr VkShaderStageFlags kTessControl = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;

using Vec4 = std::array<float, 4>;

Words floats(std::initializer_list<Vec4> vectors) {
  Words words;
  for (const Vec4& vector : vectors) {
    for (const float value : vector) words.push_back(std::bit_cast<uint32_t>(value));
  }
  return words;
}

// `Frame` in common.glsl.
Words frame() {
  constexpr Vec4 kRight{1, 0, 0}, kDown{0, -0.998F, 0.0628F}, kForward{0, 0.0628F, 0.998F}, kEye{0, 0.3F, -5.6F};
  constexpr Vec4 kSun{-0.76F, 0.38F, -0.527F}, kLens{1.45F, 1.45F * kWidth / kHeight};
  return floats({kRight, kDown, kForward, kEye, kSun, kLens});
}

// `Palette` in terrain.frag.
Words palette() {
  constexpr Vec4 kSand{0.36F, 0.31F, 0.22F}, kGrass{0.13F, 0.17F, 0.035F}, kForestFloor{0.035F, 0.07F, 0.025F};
  constexpr Vec4 kRock{0.135F, 0.12F, 0.11F}, kSnow{0.62F, 0.65F, 0.72F};
  return floats({kSand, kGrass, kForestFloor, kRock, kSnow});
}

// Marsaglia's xorshift.
Words random_texels() {
  Words texels(size_t{kNoiseSize} * kNoiseSize);
  uint32_t state = 2463534242;
  for (uint32_t& texel : texels) {
    state ^= state << 13;
    state ^= state >> 17;
    texel = state ^= state << 5;
  }
  return texels;
}

// Pairs of 16-bit integers, in rows.
Words grid(uint32_t size) {
  Words points(size_t{size} * size);
  for (uint32_t i = 0; i < points.size(); ++i) points[i] = i % size | (i / size) << 16;
  return points;
}

class Landscape {
 public:
  Landscape(Driver& driver, const std::string& shader_folder) : vk_(driver), objects_(driver, shader_folder) {}

  Words draw() {
    shared_ = objects_.set(
        VK_SHADER_STAGE_ALL,
        {{.type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .buffer = vk_.buffer(BufferUse::Uniform, frame())},
         {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, vk_.texture("R8G8B8A8_UNORM", kNoiseSize, random_texels())}});
    VkImageView heights = make_map("heights.comp", "R32_SFLOAT", kOctaves, {});
    VkImageView light =
        make_map("light.comp", "R8G8B8A8_UNORM", kShadowSteps, {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, heights}});
    bind_for_drawing(heights, light);

    vk_.begin_rendering();
    draw({.shaders = {"sky.vert", "sky.frag"}, .depth_test = false}, 3);
    draw_land(true);
    draw({.shaders = {"water.vert", "water.frag"},
          .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
          .premultiplied_blend = true},
         4);
    draw_land(false);
    return vk_.finish();
  }

 private:
  void bind_sets(VkPipelineBindPoint point, VkPipelineLayout layout, const Set& second) {
    const VkDescriptorSet sets[] = {shared_.handle, second.handle};
    vk_.vkCmdBindDescriptorSets(vk_.commands, point, layout, 0, 2, sets, 0, nullptr);
  }

  // The shader writes the map at the binding after its inputs.
  VkImageView make_map(const char* shader, const char* format, uint32_t steps, std::vector<Descriptor> inputs) {
    VkImageView map = vk_.storage_image(format, kMapSize);
    inputs.push_back({VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, map});
    const Set images = objects_.set(VK_SHADER_STAGE_COMPUTE_BIT, inputs);
    VkPipelineLayout layout = objects_.layout(shared_, images, {});
    vk_.vkCmdBindPipeline(vk_.commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                          objects_.compute_pipeline(layout, shader, {kGroupSize, kGroupSize, steps}));
    bind_sets(VK_PIPELINE_BIND_POINT_COMPUTE, layout, images);
    vk_.vkCmdDispatch(vk_.commands, kMapSize / kGroupSize, kMapSize / kGroupSize, 1);
    vk_.finish_writing(map);
    return map;
  }

  void bind_for_drawing(VkImageView heights, VkImageView light) {
    const Set maps = objects_.set(
        VK_SHADER_STAGE_ALL_GRAPHICS,
        {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, heights},
         {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, light},
         {.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = vk_.buffer(BufferUse::ReadOnlyStorage, palette())}});
    layout_ = objects_.layout(shared_, maps, {{kTessControl, 0, 4}, {VK_SHADER_STAGE_FRAGMENT_BIT, 4, 4}});
    bind_sets(VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, maps);
    vk_.vkCmdPushConstants(vk_.commands, layout_, kTessControl, 0, 4, &kDetail);
    vk_.vkCmdPushConstants(vk_.commands, layout_, VK_SHADER_STAGE_FRAGMENT_BIT, 4, 4, &kHaze);

    const VkBuffer buffers[] = {vk_.buffer(BufferUse::Vertices, floats({{0, 0, 1, 0}, {0, 1, 1, 1}})),
                                vk_.buffer(BufferUse::Vertices, grid(kTiles))};
    const VkDeviceSize offsets[] = {0, 0};
    vk_.vkCmdBindVertexBuffers(vk_.commands, 0, 2, buffers, offsets);
  }

  void draw(const GraphicsPipeline& pipeline, uint32_t vertices, uint32_t instances = 1, uint32_t first_instance = 0) {
    vk_.vkCmdBindPipeline(vk_.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, objects_.graphics_pipeline(layout_, pipeline));
    vk_.vkCmdDraw(vk_.commands, vertices, instances, 0, first_instance);
  }

  void draw_land(bool mirrored) {
    const Words constants = {mirrored, kTiles};
    draw({.shaders = {"terrain.vert", "terrain.tesc", "terrain.tese", "terrain.frag"},
          .constants = constants,
          .bindings = {{0, 8, VK_VERTEX_INPUT_RATE_VERTEX}, {1, 4, VK_VERTEX_INPUT_RATE_INSTANCE}},
          // D3D12 has no scaled formats.
          .attributes = {{0, 0, VK_FORMAT_R32G32_SFLOAT, 0}, {1, 1, VK_FORMAT_R16G16_USCALED, 0}},
          .topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST,
          .cull = mirrored ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT},
         4, kTiles * kTiles);
    draw({.shaders = {"tree.vert", "tree.frag"}, .constants = constants}, kTreeVertices, kTrees, kFirstTree);
  }

  Driver& vk_;
  Objects objects_;
  Set shared_;  // Set 0 of every pipeline.
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
};

}  // namespace

Words draw_landscape(Driver& driver, const std::string& shader_folder) {
  return Landscape(driver, shader_folder).draw();
}

}  // namespace scene
