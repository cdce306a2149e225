// Guards: thirty vectors beside the position leave almost no row spare.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 many[28];
layout(location = 28) flat out ivec3 whole;
layout(location = 29) noperspective out vec3 screen;

void main() {
    for (int i = 0; i < 28; ++i) many[i] = pick(i);
    whole = ivec3(gl_VertexIndex, 3, gl_InstanceIndex);
    screen = pick(29).xyz;
    gl_Position = place();
}
