#version 460
#extension GL_GOOGLE_include_directive : require

layout(triangles) in;
#include "evaluation.glsl"

struct Extra { ivec2 ids; float weight; };
layout(location = 0) patch in vec2 list[3];
layout(location = 3) patch in vec3 parts;
layout(location = 4) patch in Extra extra;

void main() {
    gl_Position = triangle_position();
    shade = vec4(list[extra.ids.x] + list[2] * extra.weight, dot(parts, gl_TessCoord), extra.ids.y);
}
