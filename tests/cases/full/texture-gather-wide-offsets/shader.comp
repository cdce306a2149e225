// Guards: constant gather offsets beyond -8..7.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform sampler2D sheet;

void test() {
    put(textureGatherOffset(sheet, pick(0).xy, ivec2(-30, 21), 1));
    put(textureGatherOffsets(sheet, pick(1).xy, ivec2[4](ivec2(9, 2), ivec2(-32, 0), ivec2(5, 31), ivec2(0, 7))));
}
