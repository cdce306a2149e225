// Guards: a vertex stage alone still writes depth.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "quads.vert"
