// Guards: arrays that are filled and copied by loops: from zero, a constant, a uniform buffer and each other, and a
// copy that keeps its old value when its source changes.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_null_initializer : require
#include "compute.glsl"

#define FOUR(x) x, x + 1, x + 2, x + 3
#define SIXTEEN(x) FOUR(x), FOUR(x + 4), FOUR(x + 8), FOUR(x + 12)
#define EIGHTY(x) SIXTEEN(x), SIXTEEN(x + 16), SIXTEEN(x + 32), SIXTEEN(x + 48), SIXTEEN(x + 64)

struct Mixed {
    uint count;
    vec2 rows[3][180];
    bool flag;
};

float sum_and_change(inout Mixed target, Mixed before) {
    target.rows[1][lane].y = 7.0;
    return before.rows[1][lane].y + target.rows[1][lane].y;
}

void test() {
    uint table[320] = uint[](EIGHTY(0u), EIGHTY(100u), EIGHTY(200u), EIGHTY(300u));
    table[id] += 1000;
    put(uvec3(table[id], table[319 - id], table[number(1) % 320]));

    vec4 uniforms[256] = u.v;
    uniforms[id].x = 2.0;
    put(uniforms[id] + uniforms[255 - id]);

    Mixed first = {};
    first.rows[1][lane] = pick(0).xy;
    first.count = id;
    Mixed second = first;
    first.rows[2][179 - lane] = pick(1).xy;
    put(sum_and_change(first, first));
    put(vec4(second.rows[1][lane], second.rows[2][179 - lane]));
    put(vec4(first.rows[1][lane], first.rows[2][179 - lane]));
    put(uvec2(second.count, second.flag));
}
