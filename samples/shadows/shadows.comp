#version 460
#extension GL_EXT_ray_query : require
// Casts a ray toward the sun from each pixel's position.
layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform accelerationStructureEXT scene;
layout(set = 0, binding = 1) uniform sampler2D positions;
layout(set = 0, binding = 2, r8) writeonly uniform image2D sunlight;
layout(push_constant) uniform Light { vec3 direction; } light;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT | gl_RayFlagsTerminateOnFirstHitEXT, 0xff,
                        texelFetch(positions, pixel, 0).xyz, 0.01, light.direction, 1000.0);
  while (rayQueryProceedEXT(query)) {}
  bool lit = rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT;
  imageStore(sunlight, pixel, vec4(lit));
}
