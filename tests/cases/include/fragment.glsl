// The interface of a fragment stage that follows quads.vert.
#include "inputs.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;
