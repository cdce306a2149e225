#version 460
layout(constant_id = 0) const float LEVEL = 0.0;
layout(constant_id = 1) const bool TEXTURED = false;
layout(constant_id = 2) const int LAYER = 0;
layout(constant_id = 3) const int OFFSET = 0;
layout(set = 1, binding = 0) uniform sampler2D layers[3];
layout(location = 0) in float level;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(level, LEVEL, 0.0, 1.0);
    if (TEXTURED) color += textureLodOffset(layers[LAYER], uv, 0.0, ivec2(OFFSET, 1));
}
