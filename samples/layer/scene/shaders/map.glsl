// What the compute passes share: one invocation for each texel of a map.
#include "common.glsl"

layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const int kSteps = 1;

vec2 texel_size() { return 1.0 / vec2(gl_NumWorkGroups.xy * gl_WorkGroupSize.xy); }
vec2 texel_centre() { return (vec2(gl_GlobalInvocationID.xy) + 0.5) * texel_size(); }
