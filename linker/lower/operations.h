// Operations that D3D12 has in fewer forms than Vulkan.
#pragma once

#include <span>

#include "linker/pipeline.h"

namespace dovetail::linker {

// The BarrierFlags that stand for `flags` in the stage. A hull shader's phases must have been dealt with.
uint32_t legal_barrier(Stage stage, uint64_t flags);
// Emits that barrier, if anything is left of it.
void emit_barrier(Builder& b, Value flags);

// For the operands of a `load_texel` of `function`: whether the operation itself can take the offsets.
bool takes_offsets(const Shader& shader, const ir::Function& function, std::span<const Value> operands);
// Otherwise they are added to the coordinates, which comes to the same.
void legalise_offsets(Builder& b, std::span<Value> operands);

// Reads a fragment shader's input at one of the primitive's vertices, which DXIL can name only by a constant.
Value load_at_vertex(Builder& b, PortId input, Value vertex);

// The covered samples that the invocation runs for. D3D12 gives those of the whole pixel, even at sample rate.
Value own_coverage(Builder& b);

}  // namespace dovetail::linker
