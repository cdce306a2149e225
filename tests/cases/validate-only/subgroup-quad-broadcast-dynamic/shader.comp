// Guards: a quad broadcast from a lane known only at run time, which vkd3d refuses.
#version 460
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() { put(uvec2(subgroupQuadBroadcast(bits(0), gl_WorkGroupID.x), subgroupQuadBroadcast(id, id / 4 % 4))); }
