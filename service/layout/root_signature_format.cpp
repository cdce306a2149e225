// Writes a root signature as the RTS0 part of a container: a header, the parameters, their payloads, and the static
// samplers.
#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>

#include "dxil_emit/d3d12_headers.h"
#include "dxil_emit/emit.h"
#include "service/api/boundary.h"
#include "service/cache/padding.h"
#include "service/layout/root_signature.h"
#include "service/layout/root_signature_records.h"

namespace dovetail::service {
namespace {

// What dovetail.h and root_signature.h say of D3D12.
static_assert(kRootWords == D3D12_MAX_ROOT_COST);
static_assert(kAllowInputLayout == D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT);
static_assert(kAllowStreamOutput == D3D12_ROOT_SIGNATURE_FLAG_ALLOW_STREAM_OUTPUT);
static_assert(kViewHeapIndexed == D3D12_ROOT_SIGNATURE_FLAG_CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED);
static_assert(kSamplerHeapIndexed == D3D12_ROOT_SIGNATURE_FLAG_SAMPLER_HEAP_DIRECTLY_INDEXED);
static_assert(kVolatileDescriptors == D3D12_DESCRIPTOR_RANGE_FLAG_DESCRIPTORS_VOLATILE);
static_assert(kVolatileData == D3D12_DESCRIPTOR_RANGE_FLAG_DATA_VOLATILE);
static_assert(kVolatileData == D3D12_ROOT_DESCRIPTOR_FLAG_DATA_VOLATILE);
static_assert(int{DOVETAIL_CLASS_CBV} == D3D12_DESCRIPTOR_RANGE_TYPE_CBV);
static_assert(sizeof(dovetail_static_sampler) == offsetof(D3D12_STATIC_SAMPLER_DESC, ShaderRegister));
static_assert(sizeof(dovetail_input_element) == sizeof(D3D12_INPUT_ELEMENT_DESC));
static_assert(offsetof(dovetail_input_element, per_instance) == offsetof(D3D12_INPUT_ELEMENT_DESC, InputSlotClass));
static_assert(sizeof(dovetail_stream_output) == sizeof(D3D12_SO_DECLARATION_ENTRY));
static_assert(offsetof(dovetail_stream_output, buffer) == offsetof(D3D12_SO_DECLARATION_ENTRY, OutputSlot));

// Compute shaders see only what is visible to all.
D3D12_SHADER_VISIBILITY visibility_of(dovetail_stage stages) {
  switch (stages) {
    case DOVETAIL_STAGE_VERTEX: return D3D12_SHADER_VISIBILITY_VERTEX;
    case DOVETAIL_STAGE_TESS_CONTROL: return D3D12_SHADER_VISIBILITY_HULL;
    case DOVETAIL_STAGE_TESS_EVAL: return D3D12_SHADER_VISIBILITY_DOMAIN;
    case DOVETAIL_STAGE_GEOMETRY: return D3D12_SHADER_VISIBILITY_GEOMETRY;
    case DOVETAIL_STAGE_FRAGMENT: return D3D12_SHADER_VISIBILITY_PIXEL;
    case DOVETAIL_STAGE_TASK: return D3D12_SHADER_VISIBILITY_AMPLIFICATION;
    case DOVETAIL_STAGE_MESH: return D3D12_SHADER_VISIBILITY_MESH;
    default: return D3D12_SHADER_VISIBILITY_ALL;
  }
}

D3D12_ROOT_PARAMETER_TYPE type_of(const dovetail_root_parameter& parameter) {
  switch (parameter.type) {
    case DOVETAIL_PARAMETER_CONSTANTS: return D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
    case DOVETAIL_PARAMETER_CBV: return D3D12_ROOT_PARAMETER_TYPE_CBV;
    case DOVETAIL_PARAMETER_SRV: return D3D12_ROOT_PARAMETER_TYPE_SRV;
    case DOVETAIL_PARAMETER_UAV: return D3D12_ROOT_PARAMETER_TYPE_UAV;
    default: return D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
  }
}

uint64_t end_of(const RootRange& range) {
  return range.count == DOVETAIL_UNBOUNDED ? uint64_t{1} << 32 : uint64_t{range.base_register} + range.count;
}

class PartWriter {
 public:
  PartWriter(ir::Arena& arena, const RootPlan& plan, std::span<const RootRange> aliases)
      : plan_(plan), ranges_(arena), part_(arena) {
    ranges_.reserve(plan.bindings.size() + aliases.size());
    for (uint32_t i = 0; i < plan.bindings.size(); ++i) {
      const dovetail_root_binding& binding = plan.bindings[i];
      if (binding.placement == DOVETAIL_PLACED_IN_HEAP) continue;
      ranges_.push_back({i, binding.space, binding.base_register, binding.count});
    }
    ranges_.append(aliases.begin(), aliases.end());
    sort_and_check_ranges();
    part_.reserve(sizeof(PartHeader) + plan.parameters.size() * (sizeof(ParameterRecord) + sizeof(TableRecord)) +
                  ranges_.size() * sizeof(D3D12_STATIC_SAMPLER_DESC));
  }

  std::span<const uint8_t> write(uint32_t flags) {
    const uint32_t count = ir::size32(plan_.parameters);
    part_.resize(sizeof(PartHeader) + count * sizeof(ParameterRecord));
    for (uint32_t i = 0; i < count; ++i) {
      const dovetail_root_parameter& parameter = plan_.parameters[i];
      put(sizeof(PartHeader) + i * sizeof(ParameterRecord),
          ParameterRecord{type_of(parameter), visibility_of(parameter.stages), size()});
      if (type_of(parameter) == D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE) {
        write_table(i);
      } else {
        write_root_argument(i);
      }
    }
    const uint32_t samplers_offset = size();
    const uint32_t samplers = write_static_samplers();
    put(0, PartHeader{D3D_ROOT_SIGNATURE_VERSION_1_1, count, sizeof(PartHeader), samplers, samplers_offset, flags});
    return part_;
  }

 private:
  const dovetail_root_binding& binding_of(const RootRange& range) const { return plan_.bindings[range.binding]; }
  uint32_t size() const { return ir::size32(part_); }

  template <class Record>
  void put(size_t offset, const Record& record) {
    copy_without_padding(reinterpret_cast<std::byte*>(&part_[offset]), &record, 1);
  }

  template <class Record>
  void append(const Record& record) {
    part_.resize(part_.size() + sizeof record);
    put(part_.size() - sizeof record, record);
  }

  void sort_and_check_ranges() {
    const auto file_of = [&](const RootRange& range) {
      return std::pair(binding_of(range).resource_class, range.space);
    };
    std::ranges::sort(ranges_, {}, [&](const RootRange& range) {
      return std::tuple(file_of(range), range.base_register, range.binding);
    });
    const RootRange* previous = nullptr;
    for (const RootRange& range : ranges_) {
      const dovetail_root_binding& binding = binding_of(range);
      if (range.space >= D3D12_SYSTEM_RESERVED_REGISTER_SPACE_VALUES_START || end_of(range) > uint64_t{1} << 32) {
        ir::fail(ErrorKind::OverLimit, 0, "%s would be past the last register or space",
                 BindingName(binding).text.data());
      }
      if (previous != nullptr && file_of(*previous) == file_of(range) && end_of(*previous) > range.base_register) {
        ir::fail(ErrorKind::Invalid, 0, "%s and %s overlap at register %c%u, space %u",
                 BindingName(binding_of(*previous)).text.data(), BindingName(binding).text.data(),
                 "tubs"[binding.resource_class], range.base_register, range.space);
      }
      previous = &range;
    }
  }

  void write_table(uint32_t parameter) {
    const uint32_t start = size();
    append(TableRecord{});
    uint32_t count = 0;
    for (const RootRange& range : ranges_) {
      const dovetail_root_binding& binding = binding_of(range);
      if (binding.placement != DOVETAIL_PLACED_IN_TABLE || binding.parameter != parameter) continue;
      const uint32_t applying = binding.resource_class == DOVETAIL_CLASS_SAMPLER ? kVolatileDescriptors : ~0U;
      const auto flags = static_cast<D3D12_DESCRIPTOR_RANGE_FLAGS>(plan_.details[range.binding].range_flags & applying);
      append(D3D12_DESCRIPTOR_RANGE1{static_cast<D3D12_DESCRIPTOR_RANGE_TYPE>(binding.resource_class), range.count,
                                     range.base_register, range.space, flags, binding.offset});
      ++count;
    }
    put(start, TableRecord{count, start + uint32_t{sizeof(TableRecord)}});
  }

  void write_root_argument(uint32_t parameter) {
    const dovetail_root_parameter& described = plan_.parameters[parameter];
    const uint32_t start = size();
    for (const RootRange& range : ranges_) {
      const dovetail_root_binding& binding = binding_of(range);
      if (binding.placement != DOVETAIL_PLACED_IN_ROOT || binding.parameter != parameter) continue;
      if (size() != start) {
        ir::fail(ErrorKind::Unsupported, 0, "%s is in the root signature itself, so it cannot have an alias",
                 BindingName(binding).text.data());
      }
      if (described.type == DOVETAIL_PARAMETER_CONSTANTS) {
        append(D3D12_ROOT_CONSTANTS{range.base_register, range.space, described.size});
      } else {
        const uint32_t flags = plan_.details[range.binding].range_flags & kAnyDataFlag;
        append(
            D3D12_ROOT_DESCRIPTOR1{range.base_register, range.space, static_cast<D3D12_ROOT_DESCRIPTOR_FLAGS>(flags)});
      }
    }
  }

  uint32_t write_static_samplers() {
    uint32_t count = 0;
    for (const RootRange& range : ranges_) {
      if (binding_of(range).placement != DOVETAIL_PLACED_AS_STATIC_SAMPLER) continue;
      D3D12_STATIC_SAMPLER_DESC sampler{};
      std::memcpy(&sampler, &plan_.details[range.binding].sampler, sizeof(dovetail_static_sampler));
      sampler.ShaderRegister = range.base_register;
      sampler.RegisterSpace = range.space;
      sampler.ShaderVisibility = visibility_of(binding_of(range).stages);
      append(sampler);
      ++count;
    }
    return count;
  }

  const RootPlan& plan_;
  ir::Vec<RootRange> ranges_;
  ir::Vec<uint8_t> part_;
};

}  // namespace

// The Resource Binding specification, Descriptor Range Flags.
std::optional<uint32_t> read_descriptor_flags(uint32_t given) {
  if (given == 0) return std::nullopt;
  constexpr uint32_t kKeepsBoundsChecks = D3D12_DESCRIPTOR_RANGE_FLAG_DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS;
  constexpr uint32_t kNeedStaticDescriptors = kKeepsBoundsChecks | uint32_t{D3D12_DESCRIPTOR_RANGE_FLAG_DATA_STATIC};
  const uint32_t flags = given ^ DOVETAIL_DESCRIPTOR_FLAGS(0);
  const char* fault = (flags & ~(kVolatileDescriptors | kAnyDataFlag | kKeepsBoundsChecks)) != 0
                          ? "is not DOVETAIL_DESCRIPTOR_FLAGS of D3D12's flags"
                      : std::popcount(flags & kAnyDataFlag) > 1 ? "says more than one thing of the data"
                      : (flags & kVolatileDescriptors) != 0 && (flags & kNeedStaticDescriptors) != 0
                          ? "has volatile descriptors with a flag that needs static ones"
                          : nullptr;
  if (fault != nullptr) ir::fail(ErrorKind::Invalid, 0, "`descriptor_flags` %s", fault);
  return flags;
}

dovetail_root_signature write_root_signature(ir::Arena& arena, const RootPlan& plan, std::span<const RootRange> aliases,
                                             uint32_t flags) {
  PartWriter writer(arena, plan, aliases);
  const auto& container = *arena.make<ir::Vec<uint8_t>>(dxil::wrap_part(arena, "RTS0", writer.write(flags)));
  return {.data = container.data(),
          .size = container.size(),
          .parameters = plan.parameters.data(),
          .bindings = plan.bindings.data(),
          .parameter_count = ir::size32(plan.parameters),
          .binding_count = ir::size32(plan.bindings),
          .flags = flags,
          .words = plan.words};
}

}  // namespace dovetail::service
