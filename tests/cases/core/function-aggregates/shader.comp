// Guards: arrays, structs and matrices as parameters and results, indexed dynamically in the callee.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Part { vec2 at; float weights[3]; };
struct Whole { Part parts[2]; mat2 turn; int tag; };
Part make(uint n) { return Part(pick(n).xy, float[3](pick(n).z, pick(n).w, float(n))); }
float[3] rotate(float list[3], uint by) { return float[3](list[by % 3], list[(by + 1) % 3], list[(by + 2) % 3]); }
void update(inout Whole whole, uint n) {
    whole.parts[n & 1].weights = rotate(whole.parts[~n & 1].weights, n);
    if (n % 3 == 0) return;
    whole.parts[n & 1].at *= whole.turn;
    whole.tag++;
}

void test() {
    Whole whole = Whole(Part[2](make(0), make(1)), mat2(pick(2)), 4), before = whole;
    for (uint i = 0; i < 3; ++i) update(whole, number(i));
    for (int i = 0; i < 2; ++i) put(vec4(whole.parts[i].at, whole.parts[i].weights[id % 3], before.parts[i].at.x));
    put(ivec2(whole.tag, rotate(make(5).weights, id)[1] > 1.0));
}
