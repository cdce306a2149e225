// Descriptors become resources on first use, so a shader declares only what its entry point reaches.
#pragma once

#include "translator/context.h"

namespace dovetail::translator {

// What an operation needs of its resource.
struct Usage {
  bool writes = false;  // Or is atomic, which also takes a UAV.
  bool is_coherent = false;
};

struct ResourceHandle {
  Value value;
  ResourceId resource;
};

// One view of a descriptor or of push constants, as the variable declares it.
ir::Resource describe_resource(Context& c, const Variable& variable, View view);
// The variable's type without its arrays of descriptors.
const Type& descriptor_type(const Variable& variable);

ResourceHandle buffer_handle(Context& c, const Pointer& pointer, Usage usage);

// The variable that the scalars of an image, sampler or acceleration structure name, and the type of its descriptors.
struct Descriptor {
  Variable* variable;
  const Type* type;
  Value element;
};
Descriptor find_descriptor(Context& c, const Value* scalars);
ResourceHandle descriptor_handle(Context& c, const Descriptor& descriptor, View view, Usage usage = {});

// The resource of the given kind whose heap index is in the high word of a buffer address.
ResourceHandle address_handle(Context& c, ir::ResourceKind kind, Value high_word, Usage usage);

// Treats every access so far as if it lay in the interlock's critical section.
void order_earlier_accesses(Context& c);

}  // namespace dovetail::translator
