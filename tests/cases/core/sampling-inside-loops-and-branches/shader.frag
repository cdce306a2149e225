// Guards: implicit levels under uniform control flow, with loop-carried coordinates.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 2) uniform sampler2D sheet;

void main() {
    vec2 at = uv;
    color = vec4(0.0);
    for (int i = 0; i < 2 + int(3.0 * u.v[0].x); ++i) {
        if (u.v[i].y > 0.3) color += texture(sheet, at) * float(i + 1);
        at = at.yx * 1.25 + u.v[i].zw;
    }
    vec4 shared_sample = texture(sheet, uv * 3.0);
    if ((int(gl_FragCoord.x) & 1) == 0) color -= shared_sample;
}
