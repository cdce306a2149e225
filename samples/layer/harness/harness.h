// The two ways to draw the scene. Both stand on the devices of tests/d3dcheck, whose objects last until exit.
#pragma once

#include <memory>

#include "samples/layer/scene/driver.h"
#include "tests/d3dcheck/scene.h"

namespace harness {

// The layer, on vkd3d.
std::unique_ptr<scene::Driver> open_d3d12();
// Lavapipe.
std::unique_ptr<scene::Driver> open_vulkan();

// The scene's resources, as the checker describes them.
d3dcheck::Resource describe_buffer(scene::BufferUse use, scene::Words contents);
d3dcheck::Resource describe_image(d3dcheck::Kind kind, const char* format, uint32_t width, uint32_t height);
d3dcheck::Resource describe_target(d3dcheck::Kind kind);

}  // namespace harness
