// The acceleration structure that ray queries see. Rays go along +Z through the square from -1 to 1.
#include "tests/d3dcheck/vulkan_device.h"

namespace d3dcheck {
namespace {

struct Built {
  VkAccelerationStructureKHR handle = VK_NULL_HANDLE;
  VkDeviceAddress address = 0;
};

// Each geometry has `primitives` primitives.
Built build(const Vulkan& vulkan, VkAccelerationStructureTypeKHR type,
            const std::vector<VkAccelerationStructureGeometryKHR>& geometries, uint32_t primitives) {
  VkAccelerationStructureBuildGeometryInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
      .type = type,
      .geometryCount = static_cast<uint32_t>(geometries.size()),
      .pGeometries = geometries.data()};
  const Words counts(geometries.size(), primitives);
  VkAccelerationStructureBuildSizesInfoKHR sizes{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  const auto get_sizes = VK_EXTENSION(vulkan, vkGetAccelerationStructureBuildSizesKHR);
  get_sizes(vulkan.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, counts.data(), &sizes);

  const VkAccelerationStructureCreateInfoKHR create{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
      .buffer = vulkan.buffer(Words(sizes.accelerationStructureSize / 4 + 1)).handle,
      .size = sizes.accelerationStructureSize,
      .type = type};
  Built built;
  VK_CHECK(VK_EXTENSION(vulkan, vkCreateAccelerationStructureKHR)(vulkan.device, &create, nullptr, &built.handle));
  info.dstAccelerationStructure = built.handle;
  info.scratchData.deviceAddress = vulkan.buffer(Words(sizes.buildScratchSize / 4 + 1)).address;
  const std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges(geometries.size(), {primitives});
  const auto* first_range = ranges.data();
  VK_EXTENSION(vulkan, vkCmdBuildAccelerationStructuresKHR)(vulkan.commands, 1, &info, &first_range);
  vulkan.barrier();

  const VkAccelerationStructureDeviceAddressInfoKHR address{
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr, built.handle};
  built.address = VK_EXTENSION(vulkan, vkGetAccelerationStructureDeviceAddressKHR)(vulkan.device, &address);
  return built;
}

// Two triangles of opposite winding.
VkAccelerationStructureGeometryKHR triangles(const Vulkan& vulkan, float z, VkGeometryFlagsKHR flags) {
  const float corners[6][3] = {{-0.9F, -0.9F, z}, {0.8F, -0.9F, z + 0.2F}, {-0.9F, 0.7F, z + 0.1F},
                               {0.9F, 0.9F, z},   {0.9F, -0.6F, z + 0.3F}, {-0.5F, 0.9F, z + 0.2F}};
  return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
          .geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR,
          .geometry = {.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                     .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                     .vertexData = {vulkan.buffer(corners, sizeof corners).address},
                                     .vertexStride = sizeof corners[0],
                                     .maxVertex = 5,
                                     .indexType = VK_INDEX_TYPE_NONE_KHR}},
          .flags = flags};
}

VkAccelerationStructureGeometryKHR boxes(const Vulkan& vulkan) {
  const VkAabbPositionsKHR corners[2] = {{-0.8F, -0.8F, 0.5F, -0.1F, 0.3F, 0.6F}, {0.2F, 0.1F, 0.6F, 0.9F, 0.8F, 0.7F}};
  return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
          .geometryType = VK_GEOMETRY_TYPE_AABBS_KHR,
          .geometry = {.aabbs = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                                 nullptr,
                                 {vulkan.buffer(corners, sizeof corners).address},
                                 sizeof corners[0]}}};
}

}  // namespace

VkAccelerationStructureKHR build_acceleration_structure(const Vulkan& vulkan) {
  constexpr auto kBottom = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;
  const Built sheets =
      build(vulkan, kBottom, {triangles(vulkan, 2, VK_GEOMETRY_OPAQUE_BIT_KHR), triangles(vulkan, 1, 0)}, 2);
  const Built procedural = build(vulkan, kBottom, {boxes(vulkan)}, 2);
  // The transform, custom index, mask, record offset and flags of each instance.
  const VkAccelerationStructureInstanceKHR instances[3] = {
      {{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, 70, 1, 5, 0, sheets.address},
      {{{{0.5F, 0.2F, 0, 0.3F}, {-0.1F, 0.6F, 0, -0.2F}, {0, 0, 0.25F, 0.1F}}}, 81, 2, 6, 0, sheets.address},
      {{{{1, 0, 0, 0.05F}, {0, 1, 0, 0}, {0, 0, 1, 0.3F}}}, 92, 4, 7, 0, procedural.address}};
  const VkAccelerationStructureGeometryKHR geometry{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
      .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
      .geometry = {.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                                 .data = {vulkan.buffer(instances, sizeof instances).address}}}};
  return build(vulkan, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, {geometry}, 3).handle;
}

}  // namespace d3dcheck
