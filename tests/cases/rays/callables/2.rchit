#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

struct Sum { float total; uint calls; };
layout(location = 0) rayPayloadInEXT float found;
layout(location = 1) callableDataEXT Sum sum;

void main() {
  sum = Sum(gl_HitTEXT, 3);
  executeCallableEXT(1, 1);
  found = sum.total * float(sum.calls);
}
