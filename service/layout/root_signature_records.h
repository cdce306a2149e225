// The records of an RTS0 part that d3d12.h does not declare. Offsets count from the start of the part.
#pragma once

#include <cstdint>

#include "dxil_emit/d3d12_headers.h"

namespace dovetail::service {

struct PartHeader {
  D3D_ROOT_SIGNATURE_VERSION version;
  uint32_t parameter_count;
  uint32_t parameters_offset;
  uint32_t sampler_count;
  uint32_t samplers_offset;
  uint32_t flags;
};

struct ParameterRecord {
  D3D12_ROOT_PARAMETER_TYPE type;
  D3D12_SHADER_VISIBILITY visibility;
  uint32_t payload_offset;
};

struct TableRecord {
  uint32_t range_count;
  uint32_t ranges_offset;
};

}  // namespace dovetail::service
