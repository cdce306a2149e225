// Guards: normalised, half and narrow integer formats convert, and an image may have no format.
#version 460
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, rgba8) uniform image2D unorm;
layout(set = 0, binding = 7, rgba8_snorm) uniform image2D snorm;
layout(set = 0, binding = 8, rgba16f) uniform image2D halves;
layout(set = 0, binding = 9, rgba8ui) uniform uimage2D bytes;
layout(set = 0, binding = 10) writeonly uniform image2D unformatted;

void test() {
    ivec2 at = ivec2(lane, gl_WorkGroupID.x);
    put(imageLoad(unorm, at) + imageLoad(snorm, at) + imageLoad(halves, at));
    imageStore(unorm, at, pick(0) * 1.5 - 0.25);
    imageStore(snorm, at, pick(1) * 2.5 - 1.25);
    imageStore(halves, at, -imageLoad(halves, at).wzyx);
    imageStore(bytes, at, imageLoad(bytes, at).yzwx / 2);
    imageStore(unformatted, at, pick(2));
}
