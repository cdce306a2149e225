#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(set = 2, binding = 0) uniform sampler2D textures[];
layout(set = 3, binding = 0) uniform samplerBuffer texels[2];
layout(location = 0) rayPayloadInEXT vec4 colour;
hitAttributeEXT vec2 weights;

void main() {
  colour = textureLod(textures[nonuniformEXT(gl_LaunchIDEXT.x % 4)], weights, 0.0);
  colour += texelFetch(texels[1], gl_PrimitiveID);
}
