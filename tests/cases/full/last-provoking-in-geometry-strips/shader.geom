// Guards: flat inputs come from the last vertex of each triangle that a geometry shader makes.
#version 460
#extension GL_GOOGLE_include_directive : require
#define VERTICES 12
layout(triangle_strip, max_vertices = VERTICES) out;
#include "zigzag.geom"
