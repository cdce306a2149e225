// Guards: a lock is released inside the loop that takes it, though that path leaves the loop. Otherwise the lanes that
// wait for the lock keep its holder from ever releasing it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"
shared uint lock, total;
void test() {
    if (lane == 0) { lock = 0; total = 0; }
    barrier();
    // The test never fails. With only one way out, spirv-opt would move the release after the loop, and hang Vulkan.
    while (u.v[0].x >= 0.0) {
        if (atomicCompSwap(lock, 0u, 1u) == 0u) { atomicAdd(total, lane + 1); atomicExchange(lock, 0u); break; }
    }
    barrier();
    put(total);
}
