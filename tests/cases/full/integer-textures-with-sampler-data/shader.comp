// Guards: integer textures below shader model 6.7, with every address mode, bias and clamp read from the sampler's data.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 1, binding = 10) uniform usampler2D flat_image;
layout(set = 1, binding = 11) uniform isampler3D volume;
layout(set = 1, binding = 12) uniform usampler1DArray lines;
layout(set = 1, binding = 13) uniform usampler2DArray layers[2];

void test() {
    for (uint n = 0; n < 4; ++n) {
        vec3 at = pick(n).xyz * 3.0 - 1.0;
        float level = float(number(n) & 7) * 0.8 - 1.13;
        put(textureLod(flat_image, at.xy, level));
        put(textureLodOffset(flat_image, at.yz, 0.0, ivec2(-3, 7)));
        put(textureGrad(flat_image, at.xy, vec2(exp2(-float(n)), 0.0), vec2(0.0, 0.01)));
        put(textureLod(volume, at, level));
        put(textureLod(lines, vec2(at.x, at.y * 2.0), level));
        put(textureLod(layers[gl_WorkGroupID.x & 1], vec3(at.xy, at.z * 2.0), level));
    }
}
