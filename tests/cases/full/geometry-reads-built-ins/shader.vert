// Guards: clip distances and point sizes come in as arrays indexed at run time.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[3]; float gl_CullDistance[2]; };

void main() {
    gl_Position = place();
    gl_PointSize = 2.0 + pick(0).x;
    gl_ClipDistance = float[3](pick(1).x, -pick(1).y, pick(1).z);
    gl_CullDistance = float[2](-pick(2).x, pick(2).y);
}
