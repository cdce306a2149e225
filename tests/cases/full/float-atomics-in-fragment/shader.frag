// Guards: the loop of a float atomic where there are helpers.
#version 460
#extension GL_EXT_shader_atomic_float : require

layout(set = 0, binding = 3, std430) buffer Values { float total; } values;
layout(location = 0) out vec4 colour;

void main() {
    atomicAdd(values.total, 1.0);
    colour = vec4(dFdx(gl_FragCoord.x * gl_FragCoord.y));
}
