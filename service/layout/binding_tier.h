// What a device can bind at once, by its D3D12_RESOURCE_BINDING_TIER.
#pragma once

#include <dovetail.h>

namespace dovetail::service {

// Fails if the device would refuse the root signature.
void check_binding_tier(const dovetail_root_signature& root, const dovetail_device& device);

}  // namespace dovetail::service
