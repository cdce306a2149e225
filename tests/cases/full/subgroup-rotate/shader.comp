// Guards: rotation across the subgroup and within clusters.
#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"
#define ROTATE spirv_instruction(extensions = ["SPV_KHR_subgroup_rotate"], capabilities = [6026], id = 4431)
ROTATE uint rotate(uint scope, uint value, uint delta);
ROTATE uint rotate(uint scope, uint value, uint delta, uint cluster);

void test() { put(uvec2(rotate(3u, id, gl_WorkGroupID.x), rotate(3u, id, 3u, 4u))); }
