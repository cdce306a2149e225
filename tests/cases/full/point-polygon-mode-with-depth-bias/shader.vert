// Guards: the corners get their triangle's depth bias, from its slope and its greatest depth.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "zigzag.vert"
