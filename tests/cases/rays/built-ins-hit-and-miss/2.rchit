#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT uint outcome;
hitAttributeEXT vec2 weights;

void main() {
  start(1);
  put(gl_IncomingRayFlagsEXT);
  put(gl_WorldRayOriginEXT);
  put(gl_WorldRayDirectionEXT);
  put(gl_RayTminEXT);
  put(gl_RayTmaxEXT);
  put(ivec4(gl_InstanceID, gl_InstanceCustomIndexEXT, gl_PrimitiveID, gl_GeometryIndexEXT));
  put(gl_ObjectRayOriginEXT);
  put(gl_ObjectRayDirectionEXT);
  for (int column = 0; column < 4; ++column) {
    put(gl_ObjectToWorldEXT[column]);
    put(gl_WorldToObjectEXT[column]);
  }
  put(weights);
  put(gl_HitTEXT);
  outcome = gl_HitKindEXT;
}
