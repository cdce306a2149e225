// Guards: each invocation writes its own element, component and member.
#version 460

layout(vertices = 3) out;
struct Extra { ivec2 ids; float weight; };
layout(location = 1) in vec4 tint[];
layout(location = 0) patch out vec2 list[3];
layout(location = 3) patch out vec3 parts;
layout(location = 4) patch out Extra extra;

void main() {
    int me = gl_InvocationID;
    gl_out[gl_InvocationID].gl_Position = gl_in[me].gl_Position;
    list[2 - me] = tint[me].xy;
    gl_TessLevelOuter[me] = 2.0;
    // A return inside the switch would keep it in both functions at -O0, which vkd3d refuses.
    if (me == 1) { extra.weight = tint[me].w; parts.y = tint[me].z; return; }
    switch (me) {
        case 0: extra.ids = ivec2(gl_PrimitiveID, -3); parts.x = tint[me].z; break;
        default: gl_TessLevelInner[0] = 3.0; parts.z = tint[me].z;
    }
}
