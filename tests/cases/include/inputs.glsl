// The inputs that most cases read: floats in (0, 1), and integers in 0..4095 that may also be written.
layout(set = 0, binding = 0) uniform Params { vec4 v[256]; } u;
layout(set = 0, binding = 1, std430) buffer Cells { uint w[]; } cells;
