// The instructions and built-ins of the ray-tracing stages, and what they share with ray queries.
#pragma once

#include <array>

#include "translator/context.h"

namespace dovetail::translator {

// tracing.cpp: tracing, calling and reporting.
void translate_ray_call(Context& c, const Instruction& inst);
// Ignores the hit, or accepts it and ends the search, or neither. A return must follow.
void end_any_hit(Context& c, Value ignores, Value ends_search);

// What DXIL takes for a trace: the structure, flags, mask, offset, stride, miss index, and the ray.
constexpr uint32_t kTraceOperands = 14;
// They are the ten operands from `first`.
void read_trace(Context& c, const Instruction& inst, uint32_t first, Value* operands);
// The origin, the least distance, the direction and the greatest distance: eight values from four operands.
void read_ray(Context& c, const Instruction& inst, uint32_t first, Value* operands);
// Notes what the flags of a ray may ask of the device.
Value read_ray_flags(Context& c, Id flags);
Value structure_handle(Context& c, Id id);

// ray_built_ins.cpp
bool is_ray_built_in(spv::BuiltIn built_in);
Value compute_ray_built_in(Context& c, spv::BuiltIn built_in, uint32_t component);

// hit_objects.cpp: returns false for an opcode that is not one of invocation reordering.
bool translate_hit_object(Context& c, const Instruction& inst);

}  // namespace dovetail::translator
