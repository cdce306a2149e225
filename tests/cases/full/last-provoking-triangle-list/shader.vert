// Guards: flat inputs come from the last vertex of each primitive of a triangle list.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "zigzag.vert"
