// Guards: comparison with a bias or gradients, and its level query.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 6) uniform sampler2DShadow sheet;

void main() {
    vec3 at = vec3(uv, u.v[int(gl_FragCoord.x)].x);
    color = vec4(texture(sheet, at, 1.5), textureGrad(sheet, at, vec2(0.25, 0.0), vec2(0.0, 0.1)),
            textureQueryLod(sheet, uv * 4.0));
}
