// For evaluation stages of three-point patches.
layout(location = 0) out vec4 shade;

vec4 blend(vec4 a, vec4 b, vec4 c) { return gl_TessCoord.x * a + gl_TessCoord.y * b + gl_TessCoord.z * c; }
vec4 triangle_position() { return blend(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position); }

// Half of the parallelogram that the patch spans, so that neighbouring patches stay apart.
vec4 quad_position() {
    vec4 origin = gl_in[0].gl_Position;
    return origin + 0.5 * gl_TessCoord.x * (gl_in[1].gl_Position - origin) +
           0.5 * gl_TessCoord.y * (gl_in[2].gl_Position - origin);
}
