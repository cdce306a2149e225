// Builds the structure of acceleration.h in Vulkan.
#include "tests/d3dcheck/acceleration.h"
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

VkAccelerationStructureGeometryKHR triangles(const Vulkan& vulkan, const Sheet& corners, VkGeometryFlagsKHR flags) {
  return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
          .geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR,
          .geometry = {.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                     .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                     .vertexData = {vulkan.buffer(corners.data(), sizeof corners).address},
                                     .vertexStride = sizeof corners[0],
                                     .maxVertex = 5,
                                     .indexType = VK_INDEX_TYPE_NONE_KHR}},
          .flags = flags};
}

VkAccelerationStructureGeometryKHR boxes(const Vulkan& vulkan) {
  return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
          .geometryType = VK_GEOMETRY_TYPE_AABBS_KHR,
          .geometry = {.aabbs = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                                 nullptr,
                                 {vulkan.buffer(kBoxes, sizeof kBoxes).address},
                                 sizeof kBoxes[0]}}};
}

VkAccelerationStructureKHR build_top_level(const Vulkan& vulkan, std::span<const Instance> instances) {
  const VkAccelerationStructureGeometryKHR geometry{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
      .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
      .geometry = {.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                                 .data = {vulkan.buffer(instances.data(), instances.size_bytes()).address}}}};
  return build(vulkan, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, {geometry},
               static_cast<uint32_t>(instances.size()))
      .handle;
}

// One instance of opaque triangles and one of boxes, where they are given, and with the usual masks and record offsets.
VkAccelerationStructureKHR build_given(const Vulkan& vulkan, const Words& given) {
  constexpr auto kBottom = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;
  const VkDeviceAddress corners = vulkan.buffer(given).address + 2 * sizeof given[0];
  VkAccelerationStructureGeometryKHR flat = triangles(vulkan, {}, VK_GEOMETRY_OPAQUE_BIT_KHR),
                                     procedural = boxes(vulkan);
  flat.geometry.triangles.vertexData = {corners};
  flat.geometry.triangles.maxVertex = 3 * given[0] - 1;
  procedural.geometry.aabbs.data = {corners + 9 * sizeof(float) * given[0]};
  const Built sheets = build(vulkan, kBottom, {flat}, given[0]);
  const auto usual = instances_of(sheets.address, build(vulkan, kBottom, {procedural}, given[1]).address);
  std::array instances = {usual[0], usual[2]};
  instances[1].transform[0][3] = instances[1].transform[2][3] = 0;
  return build_top_level(vulkan, instances);
}

}  // namespace

VkAccelerationStructureKHR build_acceleration_structure(const Vulkan& vulkan, const Words& geometry) {
  if (!geometry.empty()) return build_given(vulkan, geometry);
  constexpr auto kBottom = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;
  const Built sheets = build(
      vulkan, kBottom, {triangles(vulkan, kOpaqueSheet, VK_GEOMETRY_OPAQUE_BIT_KHR), triangles(vulkan, kClearSheet, 0)},
      kPrimitivesInGeometry);
  const Built procedural = build(vulkan, kBottom, {boxes(vulkan)}, kPrimitivesInGeometry);
  return build_top_level(vulkan, instances_of(sheets.address, procedural.address));
}

}  // namespace d3dcheck
