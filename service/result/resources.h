// The resources that survived linking, and the root signature that covers them.
#pragma once

#include <dovetail.h>

#include "ir/base/arena.h"
#include "linker/link.h"

namespace dovetail::service {

// Sets the pipeline's resources and root signature, which live in `arena` or `layout`. It needs the pipeline's shaders
// and features. A root signature that is not the layout's is left for dxil::sign.
void describe_resources(ir::Arena& arena, const linker::Result& linked, const dovetail_layout* layout,
                        dovetail_pipeline& pipeline);

}  // namespace dovetail::service
