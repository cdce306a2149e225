// Guards: a breaking path with code brings a value from before another exit. dxil-spirv must not take that exit's.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

uint search(uint state) {
    for (uint tries = 0;; ++tries) {
        if ((id + tries) % 3 != 0) {
            uint candidate = state + 1;
            while (candidate % 4 != 0) candidate = candidate * 5 + 1;
            if (candidate >> 30 == 0) return 1;
            state = candidate ^ tries;
            if (state >> 31 == 1 && tries < 6) continue;
            put(state);
            return candidate;
        }
        if (tries >= 6) return 3;
    }
}

void test() {
    put(search(bits(0)));
}
