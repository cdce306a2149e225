// Guards: workgroup variables that fit only when packed keep their values, with neighbours that share a word.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_null_initializer : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Mixed { uint8_t small; bool flag; int16_t half_word; vec2 pair; u8vec3 three; };
shared uint8_t odd[5];
shared Mixed mixed[1000];
shared u8vec4 words[2000] = {};
shared uint counter;

void test() {
    if (lane < 5) odd[lane] = uint8_t(200 + lane);
    if (lane == 0) counter = 0;
    mixed[984 + lane] = Mixed(uint8_t(id * 17), (id & 1) != 0, int16_t(-300 * int(id)), pick(0).xy, u8vec3(id, 1, 255));
    words[lane] = u8vec4(id, id + 1, id + 2, 254);
    words[1999 - lane / 4][lane & 3] = uint8_t(lane + 1);
    barrier();
    atomicAdd(counter, id);
    mixed[999 - lane].three.y = uint8_t(lane);
    barrier();
    Mixed other = mixed[984 + (lane ^ 3)];
    put(ivec4(other.small, other.flag, other.half_word, odd[lane % 5]));
    put(uvec4(other.three, counter));
    put(other.pair);
    put(uvec4(words[15 - lane]));
    put(uvec4(words[1999 - lane]));
}
