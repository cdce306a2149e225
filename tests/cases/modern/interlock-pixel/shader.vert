// Guards: overlapping fragments update a buffer and an image in primitive order.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;

void main() {
    shade = vec4(gl_InstanceIndex + 2);
    gl_Position = place();
    gl_Position.x -= 0.7 * gl_InstanceIndex * gl_Position.w;
}
