// Sampling made of texel loads, by the formulas of Vulkan's chapter on image operations. A cube is read as an array of
// its faces, since D3D12 cannot load from one.
#pragma once

#include "linker/sampling/sample.h"

namespace dovetail::linker {

// Integer formats have only the nearest filter.
Texel sample_integers(Builder& b, const Sample& sample, const SamplerState& state);
Texel gather_from_integer_cube(Builder& b, const Sample& sample);
Value query_integer_level(Builder& b, const Sample& sample, const SamplerState& state, bool is_clamped);

// Every filter but the anisotropic.
Texel compare_depths(Builder& b, const Sample& given, const SamplerState& state);

}  // namespace dovetail::linker
