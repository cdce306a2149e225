// The evaluation stage of cases that test what a control stage writes to each point.
layout(triangles, equal_spacing, ccw) in;
#include "evaluation.glsl"

layout(location = 0) in vec4 point[];

void main() {
    gl_Position = triangle_position();
    shade = blend(point[0], point[1], point[2]);
}
