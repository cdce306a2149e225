// Guards: there is one device.
#version 460
#extension GL_EXT_device_group : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() { put(gl_DeviceIndex + int(id)); }
