// Guards: implicit levels with bias, offsets and projection, and the level query.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 2) uniform sampler2D sheet;
layout(set = 0, binding = 6) uniform samplerCube cube;
layout(set = 0, binding = 7) uniform sampler2DArray sheets;

void main() {
    color = texture(sheet, uv * 2.0, tint.x) + 2.0 * textureOffset(sheet, uv, ivec2(3, -2), 1.5);
    color += textureProj(sheet, vec3(uv, 1.0 + uv.x)) - texture(cube, vec3(uv - 0.4, 0.3));
    color += texture(sheets, vec3(uv, tint.y * 3.0), -1.0);
    color.xy += textureQueryLod(sheet, uv * 3.0) + textureQueryLod(sheets, uv * 200.0);
}
