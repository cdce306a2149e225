#version 460
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool enabled = true;
layout(constant_id = 2) const int offset = 3;
layout(constant_id = 3) const double scale = 4;
layout(binding = 0) buffer Numbers { double numbers[]; };

void main() {
    if (enabled) numbers[gl_LocalInvocationIndex + offset] *= scale;
}
