// Guards: atomics, and available and visible accesses, at the scope of the device.
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"
#pragma use_vulkan_memory_model

layout(set = 0, binding = 6, std430) devicecoherent buffer Shared { uint w[]; } common_words;

void test() {
    common_words.w[id] = number(0);
    atomicAdd(cells.w[0], id, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    put(common_words.w[id]);
}
