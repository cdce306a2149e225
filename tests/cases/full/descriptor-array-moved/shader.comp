// Guards: an array that would reach the next binding moves to a space of its own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform sampler2D sheets[3];
layout(set = 0, binding = 7) uniform sampler2D next;

void test() { put(textureLod(sheets[gl_WorkGroupID.x % 3], pick(0).xy, 0.0) - textureLod(next, pick(1).xy, 0.0)); }
