// Guards: addition and loads on an R32_FLOAT view.
#version 460
#extension GL_EXT_shader_atomic_float : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, r32f) uniform image2D image;

void test() {
    imageAtomicAdd(image, ivec2(lane & 3, 0), pick(2).x);
    put(imageAtomicLoad(image, ivec2(lane, 1 + gl_WorkGroupID.x), gl_ScopeDevice, 0, gl_SemanticsRelaxed));
}
