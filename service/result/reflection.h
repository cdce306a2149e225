// Tells the caller, in the public structs, what linking and emission produced.
#pragma once

#include <dovetail.h>

#include <span>

#include "dxil_emit/emit.h"
#include "ir/base/arena.h"
#include "linker/link.h"

namespace dovetail::service {

// `containers` has one for each of the linked stages. The result copies little: it points into all of the arguments.
dovetail_pipeline describe_pipeline(ir::Arena& arena, const dovetail_pipeline_desc& desc, const linker::Result& linked,
                                    std::span<const dxil::Container> containers);

}  // namespace dovetail::service
