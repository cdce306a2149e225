// For ray queries. Instances 0 and 1 (masks 1 and 2) each have an opaque sheet of triangles behind one that is not
// opaque; instance 2 (mask 4) has two boxes. All lie in front of the square from -1 to 1, along +Z.
layout(set = 0, binding = 6) uniform accelerationStructureEXT scene;

vec3 ray_origin(vec2 place) { return vec3(place * 1.9 - 0.95, 0.0); }
const vec3 kForward = vec3(0.03, -0.02, 1.0);
