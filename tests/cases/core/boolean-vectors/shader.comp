// Guards: booleans in vectors, arrays, structs, shared memory and selections.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Flags { bool one; bvec3 three; };
shared bool votes[16];

void test() {
    bvec4 a = lessThan(pick(0), pick(1)), b = greaterThanEqual(pick(2), vec4(0.5));
    put(uvec4(any(a), all(a.xy), a == b, a.xy != b.xy));
    put(uvec4(equal(a, not(b))));
    put(uvec4(a.x && b.x, a.x || b.x, a.x ^^ b.x, a.y ? b.y : !b.z));
    put(mix(ivec4(1, 2, 3, 4), ivec4(-5), a));
    Flags flags[2] = {Flags(a.x, b.xyz), Flags(b.w, a.yzw)};
    flags[id & 1].three[id % 3] = a.w;
    put(uvec4(flags[number(0) & 1].three, flags[0] == flags[1]));
    votes[lane] = a.z;
    barrier();
    put(votes[15 - lane]);
}
