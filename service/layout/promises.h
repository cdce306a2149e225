// Holds a pipeline to what its layout says that the caller can bind.
#pragma once

#include <dovetail.h>

#include <cstdint>

namespace dovetail::service {

// Throws if shaders read runtime data that the layout leaves out or, with a fixed root signature, if a resource has
// left the registers of its binding. It needs the pipeline's resources.
void check_layout_promises(const dovetail_layout& layout, const dovetail_pipeline& pipeline);

// Throws if the layout's root signature is fixed, and has other flags than these.
void check_fixed_flags(const dovetail_layout& layout, uint32_t flags);

}  // namespace dovetail::service
