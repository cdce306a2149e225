#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

struct Fields {
  float unread;
  float constant;
  float callers_own;
  float only_sent;
  float only_returned;
  float set_by_miss;
  float between_callees;
};
layout(location = 0) rayPayloadInEXT Fields data;

void main() {
  data.unread = 1.0;
  data.only_returned = data.constant;
  data.set_by_miss = 9.0;
}
