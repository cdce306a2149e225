// Guards: locals and a private array live across two barriers while outputs are rewritten.
#version 460

layout(vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 point[];
layout(location = 1) out float scratch[];

void main() {
    int me = gl_InvocationID, next = (me + 1) % 3;
    vec4 kept = tint[me] * float(me + 1);
    float own[3] = {kept.x, kept.y, kept.z};
    own[next] += 1.0;
    scratch[gl_InvocationID] = kept.w;
    barrier();
    float seen = scratch[next];
    barrier();
    scratch[gl_InvocationID] = seen + own[me];
    barrier();
    point[gl_InvocationID] = kept + vec4(seen, scratch[next], scratch[me], own[(me + 2) % 3]);
    gl_out[gl_InvocationID].gl_Position = gl_in[me].gl_Position;
    gl_TessLevelOuter[me] = 2.0;
    gl_TessLevelInner[0] = 1.0;
}
