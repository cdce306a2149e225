// Payloads, callable data and hit attributes. Each is an ordinary private variable, which is copied to and from its
// fields (ir/rays.h) where control passes to another shader.
#pragma once

#include "translator/context.h"

namespace dovetail::translator {

// Whether this entry point may use a variable of such data. `is_listed` says that its interface names it.
bool has_ray_data(const Context& c, const VariableUse& use, bool is_listed);

// The first and the last thing that a ray-tracing shader does.
void load_incoming_data(Context& c);
void store_incoming_data(Context& c);

// The variable that an operand points to; for the old NV forms, the one whose location is that constant.
Variable& ray_variable_at(Context& c, Id pointer, ir::RayChannel channel);
Variable& ray_variable_by_location(Context& c, Id location, ir::RayChannel channel);

enum class Transfer : uint8_t { Send, Receive, Both };
// Emits an op that takes the variable, with the copies around it.
Value emit_with_data(Context& c, Op op, std::span<const Value> operands, Variable& variable, Transfer transfer);

// The attributes of an intersection shader, or null if it declares none.
Variable* reported_attributes(Context& c);

}  // namespace dovetail::translator
