// Guards: products, transposes, determinants and inverses of square and oblong matrices.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void put_matrix(mat4 m) {
    for (int column = 0; column < 4; ++column) put(m[column]);
}

void test() {
    mat4 a = mat4(pick(0), pick(1), pick(2), pick(3)) + mat4(3.0);
    mat2x3 tall = mat2x3(pick(4).xyz, pick(5).xyz);
    mat4x2 wide = mat4x2(pick(6), pick(7));
    put_matrix(mat4(tall * wide));
    put_matrix(mat4(transpose(wide)) * 2.0 - a);
    put_matrix(mat4(outerProduct(pick(8).xyz, pick(9).xy)));
    put_matrix(matrixCompMult(a, transpose(a)));
    put(vec4(tall * pick(8).xy, 0.0) + pick(9).xy * wide);
    put(vec3(determinant(mat2(a)), determinant(mat3(a)), determinant(a)));
    put_matrix(mat4(inverse(mat2(a))));
    put_matrix(mat4(inverse(mat3(a))));
    put_matrix(inverse(a));
}
