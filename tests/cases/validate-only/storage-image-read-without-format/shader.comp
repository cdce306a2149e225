// Guards: a load from an image whose format the shader does not name.
#version 460
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform image2D image;

void test() {
    ivec2 at = ivec2(lane, gl_WorkGroupID.x);
    imageStore(image, at, imageLoad(image, at).wzyx);
}
