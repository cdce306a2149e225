// Guards: flat inputs come from the last vertex of each primitive of a line strip.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "zigzag.vert"
