#version 460
#extension GL_GOOGLE_include_directive : require

layout(triangles) in;
#include "evaluation.glsl"

layout(location = 1) in vec4 dead_point[];
layout(location = 2) in vec4 live_point[];
layout(location = 0) patch in vec2 whole;
layout(location = 3) out vec4 dead;

void main() {
    gl_Position = triangle_position();
    dead = dead_point[1] + whole.x;
    shade = vec4(blend(live_point[0], live_point[1], live_point[2]).xyz, whole.y);
}
