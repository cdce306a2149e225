// Guards: a lock is released inside the loop that takes it, though that path leaves the loop. Otherwise the lanes that
// wait for the lock keep its holder from ever releasing it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"
shared uint lock, total;
void test() {
    if (lane == 0) { lock = 0; total = 0; }
    barrier();
    for (;;) if (atomicCompSwap(lock, 0u, 1u) == 0u) { atomicAdd(total, lane + 1); atomicExchange(lock, 0u); break; }
    barrier();
    put(total);
}
