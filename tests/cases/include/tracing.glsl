// For ray-tracing stages. 8x8x2 rays are launched, and each has four parts of 64 results, so that its shaders can all put().
#extension GL_EXT_ray_tracing : require
#include "results.glsl"
#include "rays.glsl"

const uint kNear = 1, kFar = 2, kSheets = 3, kBoxes = 4, kEverything = 7;

void start(uint part) {
  slot = gl_LaunchIDEXT.x + 8 * gl_LaunchIDEXT.y + 64 * gl_LaunchIDEXT.z;
  integer_count = float_count = 64 * part;
}

vec3 launch_origin() { return ray_origin((vec2(gl_LaunchIDEXT.xy) + 0.37) / 8.0); }

// With a record offset of 0 or 8 and a stride of 0 or 4, each geometry meets a group of its own type.
#define TRACE(flags, mask, offset, miss, location) \
  traceRayEXT(scene, flags, mask, offset, 4, miss, launch_origin(), 0.01, kForward, 10.0, location)
