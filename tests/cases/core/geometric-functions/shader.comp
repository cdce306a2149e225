// Guards: lengths, products, reflection and refraction, of scalars and negations too; mixing by a step; weights.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    vec4 a = pick(0) - 0.5, b = pick(1) - 0.5;
    vec3 n = normalize(pick(2).xyz - 0.5);
    put(vec4(length(a.x), length(a.xy), length(a.xyz), length(a)));
    put(vec4(distance(a.x, b.x), distance(a, b), dot(a.xy, b.xy), dot(a, b)));
    put(vec4(cross(a.xyz, b.xyz), normalize(a.x)));
    put(vec4(faceforward(n, a.xyz, b.xyz), faceforward(a.w, a.x, b.x)));
    put(vec4(reflect(a.xyz, n), reflect(a.w, 1.0)));
    put(refract(normalize(a.xyz), n, 0.5 + 1.5 * pick(3).x));
    put(vec4(dot(a, vec4(0, 1, 0, 0)), dot(a, vec4(1)), dot(a.xyz, vec3(2, 2, -1)), dot(a.xx, a.xx)));
    put(vec4(reflect(-a.xyz, n), dot(n, -b.xyz)));
    put(vec4(reflect(-b.xyz, -n), dot(-a, -b)));
    put(vec4(normalize(-b.xyz), dot(a.xy, vec2(-b.x, b.y))));
    put(mix(a, b, step(0.0, a.wzyx)) + mix(a, 3.0 * b, float(b.x < 0.0)));
    const mat3x2 weights = mat3x2(0.2, -0.3, 0.5, 0.7, -1.1, 1.3);
    put(vec4(weights * a.xyz, weights * vec3(b.xy, 1)));
    put(a.xy * weights);
}
