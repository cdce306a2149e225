#version 450
#extension GL_ARB_fragment_shader_interlock : require
// Follows materials/model.vert, and blends in a way that fixed function cannot. The canvas becomes a
// rasteriser-ordered view.
layout(pixel_interlock_ordered) in;

layout(set = 0, binding = 3, rgba8) coherent uniform image2D canvas;
layout(set = 1, binding = 1) uniform sampler2D albedo;

layout(location = 0) in vec2 uv;

void main() {
  vec4 over = texture(albedo, uv);
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  beginInvocationInterlockARB();
  vec3 under = imageLoad(canvas, pixel).rgb;
  vec3 overlay = mix(2.0 * under * over.rgb, 1.0 - 2.0 * (1.0 - under) * (1.0 - over.rgb), step(0.5, under));
  imageStore(canvas, pixel, vec4(mix(under, overlay, over.a), 1.0));
  endInvocationInterlockARB();
}
