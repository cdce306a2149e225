// Guards: lists whose nodes hold addresses into two buffers, walked until a null.
#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(buffer_reference, buffer_reference_align = 16) buffer Node { Node next; Word word; };
layout(push_constant) uniform Push { Word words; Node nodes; } p;
uint sum(Node node) {
    uint total = 0;
    for (; uint64_t(node) != 0; node = node.next) total = total * 3 + node.word.value++;
    return total;
}

void test() {
    Node head = Node(0ul);
    for (uint i = 0; i < number(0) % 5; ++i) {
        Node node = p.nodes + (4 * id + i);
        node.next = head;
        node.word = p.words + (64 * i + id);
        head = node;
    }
    put(sum(head));
    put(sum(head));
}
