// Guards: a struct of which only some members are indexed, through loops, branches, calls and whole copies.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Inner { uint list[3]; bool flag; };
struct State { uint total; uint indexed[4]; vec2 fixed_rows[3]; Inner inner; };
State global;

void bump(inout State state, uint i) {
    state.indexed[i & 3] += state.total;
    state.total += i;
    global.inner.list[i % 3] ^= state.total;
    ++global.total;
}

void test() {
    State state = State(id, uint[](1, 2, 3, 4), vec2[](pick(0).xy, pick(1).xy, pick(2).xy), Inner(uint[](5, 6, 7), true));
    global = state;
    for (uint i = 0; i < (number(0) & 7); ++i) {
        if ((number(i) & 1) != 0) bump(state, number(i) >> 1);
        state.fixed_rows[1] += state.fixed_rows[2];
    }
    State copy = (id & 1) != 0 ? state : global;
    put(uvec4(copy.total, copy.indexed[lane & 3], copy.inner.list[id % 3], copy.inner.flag));
    put(copy.fixed_rows[1]);
}
