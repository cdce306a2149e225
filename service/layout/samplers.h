// Reads what a binding's description says of its samplers, for the linker.
#pragma once

#include <dovetail.h>

#include "ir/arena.h"
#include "linker/sampling/samplers.h"
#include "service/cache/key.h"

namespace dovetail::service {

// Adds all that it reads to `key`. Throws, naming the binding.
linker::Samplers read_samplers(ir::Arena& arena, const dovetail_binding_desc& binding, Key& key);

}  // namespace dovetail::service
