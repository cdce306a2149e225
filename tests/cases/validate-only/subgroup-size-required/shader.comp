// Guards: a required subgroup size becomes the shader's wave size.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() { put(uvec3(gl_SubgroupID, gl_NumSubgroups, subgroupAdd(id))); }
