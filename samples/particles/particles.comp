#version 460
#extension GL_EXT_buffer_reference : require
// Moves particles through a linked list of attractors. It has no descriptors, only buffer device addresses.
layout(local_size_x = 64) in;

struct Particle {
  vec3 position;
  vec3 velocity;
};
layout(buffer_reference, std430) buffer Particles { Particle at[]; };
layout(buffer_reference) buffer Attractor;
layout(buffer_reference, std430) buffer Attractor {
  vec3 position;
  float mass;
  Attractor next;
};

layout(push_constant) uniform Step {
  Particles particles;
  Attractor first;
  uint attractors;
  float seconds;
};

void main() {
  Particle particle = particles.at[gl_GlobalInvocationID.x];
  Attractor attractor = first;
  for (uint i = 0; i < attractors; ++i) {
    vec3 toward = attractor.position - particle.position;
    particle.velocity += seconds * attractor.mass * toward * pow(dot(toward, toward) + 0.01, -1.5);
    attractor = attractor.next;
  }
  particle.position += seconds * particle.velocity;
  particles.at[gl_GlobalInvocationID.x] = particle;
}
