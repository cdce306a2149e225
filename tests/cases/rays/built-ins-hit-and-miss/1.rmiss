#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT uint outcome;

void main() {
  start(1);
  put(gl_IncomingRayFlagsEXT);
  put(gl_WorldRayOriginEXT);
  put(gl_WorldRayDirectionEXT);
  put(gl_RayTminEXT);
  put(gl_RayTmaxEXT);
  outcome = gl_LaunchSizeEXT.z;
}
