// Guards: group and global ids start at the dispatch's base; the group count does not change.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "results.glsl"

layout(local_size_x = 4, local_size_y = 2, local_size_z = 2) in;

void main() {
    slot = 16 * gl_WorkGroupID.x + gl_LocalInvocationIndex;
    put(gl_WorkGroupID);
    put(gl_GlobalInvocationID);
    put(gl_NumWorkGroups);
}
