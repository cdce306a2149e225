// Makes strips of several lengths with the outputs of zigzag.vert, a row of them for each triangle.
layout(triangles) in;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 shade;
layout(location = 1) flat out vec2 constant;
layout(location = 2) flat out int number;

void main() {
    for (int i = 0; i < VERTICES - gl_PrimitiveIDIn; ++i) {
        vec2 pixel = vec2(1.3 + 29.0 * i / VERTICES, 2.6 + 15.0 * gl_PrimitiveIDIn + 11.0 * (i & 1));
        gl_Position = vec4(pixel / 16.0 - 1.0, 0.5, 1.0);
        shade = tint[i % 3];
        constant = tint[i % 3].zw + i;
        number = i;
        EmitVertex();
        if (i == 4 || i == 6) EndPrimitive();
    }
}
