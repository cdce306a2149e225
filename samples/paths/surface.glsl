// What every material of an engine reports. This path tracer needs only some of it.
struct Surface {
  vec3 position;
  vec3 normal;
  vec3 tangent;
  vec3 colour;
  vec2 uv;
  vec2 motion;
  float roughness;  // Below 0 for the sky.
  float opacity;
  uint instance;
  uint primitive;
};

const vec3 kSun = vec3(0.48, 0.6, -0.64);
