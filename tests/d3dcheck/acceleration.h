// The acceleration structure that rays see. They go along +Z through the square from -1 to 1.
#pragma once

#include <array>
#include <cstdint>

namespace d3dcheck {

// Each geometry has this many triangles or boxes.
constexpr uint32_t kPrimitivesInGeometry = 2;

// Two triangles of opposite winding.
using Sheet = std::array<std::array<float, 3>, 3 * kPrimitivesInGeometry>;
constexpr Sheet sheet_at(float z) {
  return {{{-0.9F, -0.9F, z},
           {0.8F, -0.9F, z + 0.2F},
           {-0.9F, 0.7F, z + 0.1F},
           {0.9F, 0.9F, z},
           {0.9F, -0.6F, z + 0.3F},
           {-0.5F, 0.9F, z + 0.2F}}};
}
constexpr Sheet kOpaqueSheet = sheet_at(2), kClearSheet = sheet_at(1);

// The least corner, then the greatest.
constexpr float kBoxes[kPrimitivesInGeometry][6] = {{-0.8F, -0.8F, 0.5F, -0.1F, 0.3F, 0.6F},
                                                    {0.2F, 0.1F, 0.6F, 0.9F, 0.8F, 0.7F}};

// Vulkan and D3D12 lay it out alike.
struct Instance {
  float transform[3][4];
  uint32_t custom_index : 24;
  uint32_t mask : 8;
  uint32_t record_offset : 24;
  uint32_t flags : 8;
  uint64_t structure;
};

// Takes the addresses of a structure with both sheets, and of one with the boxes.
constexpr std::array<Instance, 3> instances_of(uint64_t sheets, uint64_t boxes) {
  return {{{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, 70, 1, 5, 0, sheets},
           {{{0.5F, 0.2F, 0, 0.3F}, {-0.1F, 0.6F, 0, -0.2F}, {0, 0, 0.25F, 0.1F}}, 81, 2, 6, 0, sheets},
           {{{1, 0, 0, 0.05F}, {0, 1, 0, 0}, {0, 0, 1, 0.3F}}, 92, 4, 7, 0, boxes}}};
}

}  // namespace d3dcheck
