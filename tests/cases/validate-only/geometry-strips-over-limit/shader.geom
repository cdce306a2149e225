// Guards: strips that are shared out among instances lose no triangle, and each keeps its facing and flat values.
#version 460
#extension GL_GOOGLE_include_directive : require
#define VERTICES 93
layout(triangle_strip, max_vertices = VERTICES) out;
#include "zigzag.geom"
