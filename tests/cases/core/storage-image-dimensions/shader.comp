// Guards: loads, stores and sizes of storage images of every dimension.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, rgba32f) uniform image1D line;
layout(set = 0, binding = 7, r32f) uniform image1DArray lines;
layout(set = 0, binding = 8, rgba32i) uniform iimage2D sheet;
layout(set = 0, binding = 9, r32ui) uniform uimage2DArray sheets;
layout(set = 0, binding = 10, rgba32f) uniform image3D volume;
layout(set = 0, binding = 11, rgba32f) readonly uniform image2D source;

void test() {
    ivec3 at = ivec3(lane, gl_WorkGroupID.x, id % 3);
    vec4 read = imageLoad(source, at.xy);
    if (at.y == 0) imageStore(line, at.x, imageLoad(line, at.x).wzyx + read);
    if (at.y < 3) imageStore(lines, at.xy, imageLoad(lines, at.xy).wxyz + read);
    imageStore(sheet, at.xy, imageLoad(sheet, at.xy + ivec2(0, 4)) - 5);
    imageStore(sheets, at, imageLoad(sheets, at) + id);
    imageStore(volume, at, imageLoad(volume, at) * read);
    put(ivec3(imageSize(line), imageSize(lines)));
    put(ivec4(imageSize(sheet), imageSize(source)));
    put(imageSize(sheets));
    put(imageSize(volume));
}
