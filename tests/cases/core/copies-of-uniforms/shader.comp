// Guards: copies of uniform data are read from their source only where and while they equal it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Scene { vec4 first; mat4 views[2]; float weights[6]; vec3 grid[2][3]; };
layout(set = 0, binding = 6) uniform Scenes { Scene at[4]; } scenes;

vec4 look(Scene scene, uint i) { return scene.views[i & 1][i >> 2 & 3] * scene.weights[i % 6] + scene.first; }
vec4 pass_on(Scene scene, uint i) { return look(scene, i + 1) + scene.grid[i & 1][i % 3].xyzx; }

void test() {
    put(look(scenes.at[1], id));
    put(pass_on(scenes.at[lane & 3], number(0)));

    float changed[6] = scenes.at[0].weights;
    changed[4] = 2.0;
    put(changed[id % 6]);

    float changed_anywhere[6] = scenes.at[0].weights;
    changed_anywhere[lane % 6] = 3.0;
    put(vec2(changed_anywhere[id % 6], changed_anywhere[2]));

    vec4 uneven[4] = vec4[](u.v[0], u.v[2], u.v[4], u.v[7]);
    float mixed[3] = float[](u.v[0].x, u.v[1].x, u.v[2].y);
    vec4 backward[3] = vec4[](u.v[9], u.v[6], u.v[3]);
    put(uneven[id & 3] + mixed[id % 3] + backward[id % 3]);

    float late[6];
    for (uint round = 0; round <= (number(1) & 3); ++round) {
        if (round > 0) put(late[id % 6]);
        late = scenes.at[round].weights;
    }
    put(late[lane % 6]);
}
