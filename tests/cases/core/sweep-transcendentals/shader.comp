// Guards: trigonometric, hyperbolic and exponential functions, within Vulkan's precision.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void test() {
    float a = first_float(), b = second_float();
    if (abs(a) <= 3.0) put(vec4(sin(a), cos(a), sinh(a), cosh(a)));
    if (abs(a) <= 1.0) put(vec3(tan(a), asin(a), acos(a)));
    if (abs(a) < 1.0) put(atanh(a));
    if (a >= 1.0) put(acosh(a));
    if (abs(a) < 10.0) put(vec4(exp(a), exp2(a), asinh(a), tanh(a)));
    put(atan(a));
    if (a != 0.0 || b > 0.0) put(atan(a, b));
    if (a >= 0.0) put(sqrt(a));
    if (a > 0.0) put(vec3(log(a), log2(a), inversesqrt(a)));
    if ((a > 0.0 || (a == 0.0 && b > 0.0)) && abs(b) < 8.0) put(pow(abs(a), b));
    if (a > 0.0) put(vec4(pow(a, 2.0), pow(a, 0.5), pow(2.0, -a), pow(a, -1.0)));
}
