// Where locations decide the layout, each is four floats, whatever the shader declares there. So the two sides agree
// on a location that mixes floats and integers, though one of them may see only a part of it.
//
//   store_output @n, %integer    ->    store_output @n, (bitcast.f32 %integer)
//
// What is not interpolated arrives with its bits untouched (D3D11.3 functional specification, 16.4).
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Requires the unit's forward copy.
void pass_integers_as_floats(const Options& options, Unit& unit);

}  // namespace dovetail::linker
