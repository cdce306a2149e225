// Guards: cooperative matrices are refused by name.
#version 460
#extension GL_NV_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(local_size_x = 32) in;
layout(set = 0, binding = 1, std430) buffer Data { float f[]; } data;

void main() { coopMatStoreNV(fcoopmatNV<32, gl_ScopeSubgroup, 8, 8>(1.0), data.f, 0, 8, false); }
