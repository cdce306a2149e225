// Guards: stream output writes whole words, so a 16-bit capture is refused by name, and not for its offset.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(location = 0, xfb_buffer = 0, xfb_offset = 2) out float16_t captured;

void main() {
    gl_Position = vec4(0, 0, 0, 1);
    captured = float16_t(gl_Position.w);
}
