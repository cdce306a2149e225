#version 450
#extension GL_GOOGLE_include_directive : require
#include "geometry.glsl"

layout(constant_id = 1) const int kTiles = 1;

layout(location = 0) in vec2 corner;
layout(location = 1) in vec2 tile;
layout(location = 0) out vec3 position;

void main() { position = ground_at(map_to_world((tile + corner) / kTiles) * 0.998); }
