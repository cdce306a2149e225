// Usage: landscape SHADERS OUTPUT
// Draws the scene through the layer and on Vulkan, writes d3d12.png and vulkan.png into OUTPUT, and compares them.
// Then it puts small faults into the layer, each of which the comparison must notice.
#include <png.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "samples/layer/harness/harness.h"
#include "samples/layer/layer.h"
#include "samples/layer/scene/landscape.h"

namespace harness {
namespace {

// README.md gives the reasons for these two.
constexpr int kRoundingSteps = 2;
constexpr size_t kMaxOutliers = scene::kWidth * scene::kHeight / 1000;

void write_png(const std::string& path, const scene::Words& pixels) {
  png_image image{
      .version = PNG_IMAGE_VERSION, .width = scene::kWidth, .height = scene::kHeight, .format = PNG_FORMAT_RGBA};
  if (png_image_write_to_file(&image, path.c_str(), 0, pixels.data(), 0, nullptr) == 0)
    throw std::runtime_error("cannot write " + path + ": " + image.message);
}

// In the channel that differs most.
int steps_between(uint32_t a, uint32_t b) {
  int steps = 0;
  for (int shift = 0; shift < 32; shift += 8)
    steps = std::max(steps, std::abs(static_cast<int>(a >> shift & 0xff) - static_cast<int>(b >> shift & 0xff)));
  return steps;
}

bool matches(const char* name, const scene::Words& picture, const scene::Words& reference) {
  size_t unequal = 0, outliers = 0;
  int worst = 0;
  for (size_t i = 0; i < reference.size(); ++i) {
    const int steps = steps_between(picture[i], reference[i]);
    unequal += steps > 0 ? 1 : 0;
    outliers += steps > kRoundingSteps ? 1 : 0;
    worst = std::max(worst, steps);
  }
  const bool match = outliers <= kMaxOutliers;
  std::printf("%s: %s: %zu of %zu pixels differ, %zu by more than %d/255 (%zu may), the worst by %d\n", name,
              match ? "match" : "mismatch", unequal, reference.size(), outliers, kRoundingSteps, kMaxOutliers, worst);
  return match;
}

void draw_from_instance_zero(VkCommandBuffer commands, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
                             uint32_t /*first_instance*/) {
  layer::cmd_draw(commands, vertices, instances, first_vertex, 0);
}

void push_less_detail(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages, uint32_t offset,
                      uint32_t size, const void* values) {
  const float value = *static_cast<const float*>(values) * (offset == 0 ? 0.99F : 1.0F);
  layer::cmd_push_constants(commands, layout, stages, offset, size, &value);
}

struct Fault {
  const char* name;
  void (*inject)(scene::Driver&);
};

constexpr Fault kFaults[] = {
    {"with firstInstance lost", [](scene::Driver& driver) { driver.vkCmdDraw = draw_from_instance_zero; }},
    {"with tessellation levels 1% low", [](scene::Driver& driver) { driver.vkCmdPushConstants = push_less_detail; }},
};

bool run(const std::string& shaders, const std::string& output) {
  const scene::Words reference = scene::draw_landscape(*open_vulkan(), shaders);
  write_png(output + "/vulkan.png", reference);
  const scene::Words picture = scene::draw_landscape(*open_d3d12(), shaders);
  write_png(output + "/d3d12.png", picture);
  if (!matches("the layer", picture, reference)) return false;

  return std::ranges::none_of(kFaults, [&](const Fault& fault) {
    const auto driver = open_d3d12();
    fault.inject(*driver);
    return matches(fault.name, scene::draw_landscape(*driver, shaders), reference);
  });
}

}  // namespace
}  // namespace harness

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: landscape SHADERS OUTPUT");
  return harness::run(argv[1], argv[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return EXIT_FAILURE;
}
