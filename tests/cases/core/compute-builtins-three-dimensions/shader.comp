// Guards: every id in a group that is not a row.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "results.glsl"

layout(local_size_x = 2, local_size_y = 3, local_size_z = 5) in;

void main() {
    slot = 30 * gl_WorkGroupID.x + gl_LocalInvocationIndex;
    put(gl_LocalInvocationID);
    put(gl_GlobalInvocationID);
    put(gl_WorkGroupID);
    put(gl_NumWorkGroups * gl_WorkGroupSize);
}
