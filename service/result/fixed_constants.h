// Tells the user which specialization constants a patchable pipeline has had to fix.
#pragma once

#include <span>

#include "ir/shader.h"

namespace dovetail::service {

// One line for each shader that has any.
void note_fixed_constants(std::span<ir::Shader* const> shaders, ir::Vec<ir::String>& notices);

}  // namespace dovetail::service
