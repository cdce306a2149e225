// Guards: extraction and insertion at every offset and width, 0 and 32 included.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void test() {
    uint a = bits(0) | 0x80000001u, b = first_integer();
    for (int step = 0; step < 5; ++step) {
        int n = int(id) + 256 * step, offset = n % 33, count = min(n / 33, 32 - offset);
        put(uvec3(bitfieldExtract(a, offset, count), bitfieldExtract(int(a), offset, count),
                bitfieldInsert(a, b, offset, count)));
    }
    put(uvec4(bitfieldExtract(a, 0, 32), bitfieldExtract(int(a), 31, 1), bitfieldExtract(int(a), 7, 0),
            bitfieldInsert(a, b, 0, 32)));
}
