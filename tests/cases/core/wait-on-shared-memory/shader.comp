// Guards: each lane waits for its turn in workgroup memory, and passes the turn on as it leaves the loop.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#include "compute.glsl"
shared uint turn;

void test() {
    if (lane == 0) turn = 0;
    barrier();
    // Only the first four lanes take part, since the smallest wave has no more.
    while (lane < 4) {
        uint seen = atomicLoad(turn, gl_ScopeWorkgroup, 0, 0);
        if ((seen & 255) == lane) {
            atomicStore(turn, seen * 0x301 + 1 & ~255u | lane + 1, gl_ScopeWorkgroup, 0, 0);
            break;
        }
    }
    barrier();
    put(turn);
}
