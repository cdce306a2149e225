// Guards: atomic loads and stores, scopes and availability under the Vulkan memory model.
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_GOOGLE_include_directive : require
#pragma use_vulkan_memory_model
#include "compute.glsl"

layout(set = 0, binding = 6, std430) workgroupcoherent buffer Board { uint w[]; } board;
shared uint flags[16];

void test() {
    board.w[id] = number(0);
    atomicStore(flags[lane], id, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared,
            gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible);
    put(atomicLoad(flags[lane ^ 9], gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquire));
    put(board.w[id ^ 9]);
    atomicStore(cells.w[id], atomicLoad(cells.w[id + 64], gl_ScopeQueueFamily, 0, 0), gl_ScopeQueueFamily, 0, 0);
}
