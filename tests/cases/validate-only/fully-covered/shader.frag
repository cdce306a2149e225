// Guards: FullyCovered is the inner coverage.
#version 460
#extension GL_NV_conservative_raster_underestimation : require
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() { color = gl_FragFullyCoveredNV ? tint : vec4(uv, 0.0, 1.0); }
