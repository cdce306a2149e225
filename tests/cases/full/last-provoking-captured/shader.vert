// Guards: transform feedback gets the own value of each vertex, though the rasteriser gets the last.
#version 460
#extension GL_GOOGLE_include_directive : require
#define CAPTURE , xfb_buffer = 0, xfb_offset = 0
#include "zigzag.vert"
