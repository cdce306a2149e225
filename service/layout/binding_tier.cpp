// The Resource Binding specification, Levels of Hardware Support. The limits are on what the tables declare, used or
// not, so they are counted from the serialised root signature, as D3D12 does.
#include "service/layout/binding_tier.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "service/api/boundary.h"
#include "service/layout/root_signature.h"
#include "service/layout/root_signature_records.h"

namespace dovetail::service {
namespace {

constexpr uint32_t kFullHeapTier = D3D12_RESOURCE_BINDING_TIER_3;

// For each D3D12_SHADER_VISIBILITY. An unbounded range counts as DOVETAIL_UNBOUNDED descriptors.
using Counts = std::array<uint64_t, D3D12_SHADER_VISIBILITY_MESH + 1>;

template <class Record>
Record read(const uint8_t* table, size_t index = 0) {
  Record record;
  std::memcpy(&record, table + index * sizeof record, sizeof record);
  return record;
}

// By class.
std::array<Counts, 4> count_table_descriptors(const dovetail_root_signature& root) {
  constexpr size_t kFirstPartOffset = 32, kPartHeadBytes = 8;
  const auto* container = static_cast<const uint8_t*>(root.data);
  const uint8_t* part = container + read<uint32_t>(container + kFirstPartOffset) + kPartHeadBytes;
  const auto header = read<PartHeader>(part);
  std::array<Counts, 4> counts{};
  for (uint32_t i = 0; i < header.parameter_count; ++i) {
    const auto parameter = read<ParameterRecord>(part + header.parameters_offset, i);
    if (parameter.type != D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE) continue;
    const auto table = read<TableRecord>(part + parameter.payload_offset);
    for (uint32_t r = 0; r < table.range_count; ++r) {
      const auto range = read<D3D12_DESCRIPTOR_RANGE1>(part + table.ranges_offset, r);
      counts[range.RangeType][parameter.visibility] += range.NumDescriptors;
    }
  }
  return counts;
}

uint64_t most_for_one_stage(const Counts& counts) {
  return counts[D3D12_SHADER_VISIBILITY_ALL] + *std::max_element(counts.begin() + 1, counts.end());
}

uint64_t over_all_stages(const Counts& counts) {
  uint64_t total = 0;
  for (const uint64_t count : counts) total += count;
  return total;
}

void check_count(uint64_t count, uint32_t most, const char* what, uint32_t tier) {
  if (count <= most) return;
  if (count >= DOVETAIL_UNBOUNDED) {
    ir::fail(ErrorKind::Unsupported, 0,
             "the root signature has an unbounded array, but binding tier %u allows at most %u %s", tier, most, what);
  }
  ir::fail(ErrorKind::Unsupported, 0, "the root signature has %u %s, but binding tier %u allows at most %u",
           static_cast<uint32_t>(count), what, tier, most);
}

}  // namespace

void check_binding_tier(const dovetail_root_signature& root, const dovetail_device& device) {
  const uint32_t tier = device.binding_tier;
  if (tier == 0 || tier >= kFullHeapTier) return;
  if ((root.flags & (kViewHeapIndexed | kSamplerHeapIndexed)) != 0) {
    ir::fail(ErrorKind::Unsupported, 0,
             "bindless descriptors and buffer addresses need binding tier 3, but the device has tier %u", tier);
  }
  const std::array<Counts, 4> counts = count_table_descriptors(root);
  const bool is_lowest = tier == D3D12_RESOURCE_BINDING_TIER_1;
  const bool has_few_uavs = is_lowest && (device.missing_features & D3D_SHADER_FEATURE_64_UAVS) != 0;
  check_count(most_for_one_stage(counts[DOVETAIL_CLASS_CBV]), D3D12_COMMONSHADER_CONSTANT_BUFFER_API_SLOT_COUNT,
              "CBVs for one stage", tier);
  check_count(over_all_stages(counts[DOVETAIL_CLASS_UAV]),
              has_few_uavs ? D3D12_PS_CS_UAV_REGISTER_COUNT : D3D12_UAV_SLOT_COUNT, "UAVs", tier);
  if (!is_lowest) return;
  check_count(most_for_one_stage(counts[DOVETAIL_CLASS_SRV]), D3D12_COMMONSHADER_INPUT_RESOURCE_SLOT_COUNT,
              "SRVs for one stage", tier);
  check_count(most_for_one_stage(counts[DOVETAIL_CLASS_SAMPLER]), D3D12_COMMONSHADER_SAMPLER_SLOT_COUNT,
              "samplers for one stage", tier);
}

}  // namespace dovetail::service
