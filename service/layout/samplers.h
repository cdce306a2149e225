// Reads what a binding's description says of its samplers and views, for the linker.
#pragma once

#include <dovetail.h>

#include "ir/base/arena.h"
#include "ir/interface.h"
#include "linker/sampling/samplers.h"
#include "service/cache/key.h"

namespace dovetail::service {

// Adds all that it reads to `key`. Throws, naming the binding.
linker::Samplers read_samplers(ir::Arena& arena, const dovetail_binding_desc& binding, Key& key);

// The same for `unorm_views` and `snorm_views`.
ir::ComponentType read_view_numbers(const dovetail_binding_desc& binding, Key& key);

}  // namespace dovetail::service
