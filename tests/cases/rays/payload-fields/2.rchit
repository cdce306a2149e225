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
  data.unread += gl_HitTEXT;
  data.constant = 2.5;
  data.only_returned = data.only_sent + data.between_callees;
}
