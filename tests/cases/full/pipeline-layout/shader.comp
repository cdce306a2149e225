// Guards: a layout puts bindings, a sampler and a bounded runtime array at registers of its own choosing.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 1, binding = 0) uniform sampler2D sheets[2];
layout(set = 1, binding = 1) uniform samplerBuffer texels[];

void test() {
    put(textureLod(sheets[gl_WorkGroupID.x & 1], pick(0).xy, 0.0) + texelFetch(texels[gl_WorkGroupID.x], int(lane)));
}
