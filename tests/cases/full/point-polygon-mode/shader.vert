// Guards: the corners of the triangles that are not culled become points.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "zigzag.vert"
