#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(set = 0, binding = 1) buffer Counts { uint at[]; } counts;
layout(set = 0, binding = 3) readonly buffer Sky { vec4 at[]; } sky;
layout(location = 0) rayPayloadInEXT vec4 colour;

void main() {
  atomicAdd(counts.at[gl_LaunchIDEXT.x], 1);
  colour = sky.at[gl_LaunchIDEXT.y];
}
