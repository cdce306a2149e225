// Guards: the corners of a geometry shader's strips become points, and each triangle keeps its facing.
#version 460
#extension GL_GOOGLE_include_directive : require
#define VERTICES 12
layout(triangle_strip, max_vertices = VERTICES) out;
#include "zigzag.geom"
