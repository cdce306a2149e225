// Guards: loads and stores that are in bounds stay right beside neighbours that lie before the start or past the end.
#version 460
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer P { uvec2 pairs[]; };
layout(binding = 2) buffer B { int b[]; };
layout(binding = 6) buffer R { uint results[]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    int before = int(id) - 2;
    uint x = a[before], y = a[before + 1], z = a[before + 2];
    uint sum = (before >= 0 ? x : 0u) + (before >= -1 ? y : 0u) + z;

    uvec2 left = pairs[2 * id - 1], right = pairs[2 * id];
    sum += 3 * ((id > 0 ? left.y : 0u) + right.x);

    uint last = a.length() - 1 - (id >> 2);
    x = a[last], y = a[last + 1], z = a[last + 2];
    results[id] = sum + 5 * (x + (id >= 4 ? y : 0u) + (id >= 8 ? z : 0u));

    if (id == 1) {
        b[before] = 1;
        b[before + 1] = 2;
        b[before + 2] = 3;
    }
}
