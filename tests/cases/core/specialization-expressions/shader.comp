// Guards: specialization constants in expressions, array sizes and the workgroup size.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "results.glsl"

layout(local_size_x = 2, local_size_x_id = 0) in;
layout(constant_id = 1) const int kShift = 3;
layout(constant_id = 2) const float kScale = 1.0;
layout(constant_id = 3) const bool kWanted = false;
layout(constant_id = 4) const uint kLength = 2;
layout(constant_id = 5) const uint kUntouched = 41;
const int kMixed = (kShift * 7 / 2 - (kShift >> 1)) ^ int(kLength % 4u);
const ivec3 kVector = ivec3(kShift, kMixed, 2).zxy + 1;
const uint kChosen = kWanted && kShift < 0 ? kLength : ~kUntouched;
shared uint neighbours[gl_WorkGroupSize.x];

void main() {
    slot = gl_GlobalInvocationID.x;
    uint list[kLength + 1];
    for (uint i = 0; i < list.length(); ++i) list[i] = i * i;
    neighbours[gl_LocalInvocationIndex] = list[slot % (kLength + 1)];
    barrier();
    put(ivec4(kVector, kMixed));
    put(uvec4(kChosen, kUntouched, gl_WorkGroupSize.x, neighbours[gl_WorkGroupSize.x - 1]));
    put(kScale);
}
