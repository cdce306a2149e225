// Reaches the resources that D3D12 binds in another way than Vulkan: the heap, root constants and runtime data.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Word `word + offset`, as an i32 or an f32.
Value load_runtime_word(const Options& options, Builder& b, RuntimeWord word, uint32_t offset = 0,
                        Type type = Type::I32);
// Bit n: live code reads word n.
uint32_t find_runtime_words(const Unit& unit);

// For a descriptor in the heap: looks the heap index of `element` up in the table of its set.
Value load_heap_index(Builder& b, uint32_t resource, Value element);

// Root constants cannot be indexed. If `row` is a row of push constants that is not fixed, returns its `element` as a
// choice among all rows; otherwise returns no value.
Value select_push_constant(Builder& b, Value row, uint32_t element);

}  // namespace dovetail::linker
