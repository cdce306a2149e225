#version 460
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT uint lanes;

void main() { lanes = subgroupAll(gl_RayTmaxEXT > 1.0) ? 1 : 2; }
