#version 450
// Follows materials/model.vert. It passes on normals that the fragment shader never reads, so both stages lose them.
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

layout(location = 2) in vec3 normal[];
layout(location = 6) in float fog[];

layout(location = 0) noperspective out vec3 weights;
layout(location = 1) out vec3 face_normal;
layout(location = 2) out float fade;

void main() {
  for (int i = 0; i < 3; ++i) {
    gl_Position = gl_in[i].gl_Position;
    weights = vec3(i == 0, i == 1, i == 2);
    face_normal = normalize(normal[0] + normal[1] + normal[2]);
    fade = fog[i];
    EmitVertex();
  }
}
