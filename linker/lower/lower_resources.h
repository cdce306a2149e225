// Reaches the resources that D3D12 binds in another way than Vulkan: the heap, root constants and runtime data.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Word `word + offset`, as an i32 or an f32.
Value load_runtime_word(const Options& options, Builder& b, RuntimeWord word, uint32_t offset = 0,
                        Type type = Type::I32);
// Bit n: live code reads word n.
uint32_t find_runtime_words(const Unit& unit);

// Fails if live code reads push constants past the first `bytes`.
void check_push_constants(const Unit& unit, uint32_t bytes);

// One past the last word of the shader record that live code reads.
uint64_t count_record_words(const Unit& unit);

// For a descriptor in the heap: looks the heap index of `element` up in the table of its set.
Value load_heap_index(Builder& b, ResourceId resource, Value element);

}  // namespace dovetail::linker
