// Root signatures, which both layouts and pipelines make.
#pragma once

#include "samples/layer/objects.h"

namespace layer {

Com<ID3D12RootSignature> create_root_signature(VkDevice device, const dovetail_root_signature& serialized);

}  // namespace layer
