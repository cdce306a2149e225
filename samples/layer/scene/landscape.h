// A mountain lake, as a plain Vulkan program: it knows nothing of D3D12, the layer or Dovetail.
#pragma once

#include <string>

#include "samples/layer/scene/driver.h"

namespace scene {

// Returns kWidth by kHeight pixels. `shader_folder` holds the SPIR-V of shaders/.
Words draw_landscape(Driver& driver, const std::string& shader_folder);

}  // namespace scene
