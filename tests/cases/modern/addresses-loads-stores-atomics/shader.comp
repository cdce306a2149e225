// Guards: aggregates and atomics through an address in push constants.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Record { vec3 v; mat2 m; uint n; };
layout(buffer_reference, scalar) buffer Data { uint total; uint counts[64]; Record records[]; };
layout(push_constant) uniform Push { Data data; } p;

void test() {
    p.data.records[id] = Record(pick(0).xyz, mat2(pick(1)), p.data.counts[id]);
    p.data.records[id].m[id & 1].y = 2.0;
    put(p.data.records[id].m * p.data.records[id].v.xz);
    put(atomicMax(p.data.counts[id], number(2)));
    atomicAdd(p.data.total, id);
}
