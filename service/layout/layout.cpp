#include "service/layout/layout.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <utility>

#include "dxil_emit/d3d12_headers.h"
#include "dxil_emit/emit.h"
#include "service/api/boundary.h"
#include "service/layout/samplers.h"

namespace dovetail::service {
namespace {

constexpr size_t kLayoutChunkBytes = 4096;
constexpr uint32_t kMostAliasViews = 63;
constexpr uint32_t kMaxBindings = 1U << 16;
constexpr uint32_t kPipelineRootFlags = 0xfff & ~uint32_t{D3D12_ROOT_SIGNATURE_FLAG_LOCAL_ROOT_SIGNATURE};
constexpr uint32_t kRuntimeWords = sizeof(dovetail_graphics_runtime_data) / 4;
constexpr uint32_t kMaxConstantBufferBytes = 1U << 16;

// What a type of descriptor is to D3D12.
struct DescriptorTraits {
  std::optional<dovetail_resource_class> view;
  bool sampler = false;
  bool buffer = false;
  bool dynamic = false;
};

[[noreturn]] void fail_at(const dovetail_binding_desc& binding, ErrorKind kind, const char* problem) {
  ir::fail(kind, 0, "set %u, binding %u of the layout %s", binding.set, binding.binding, problem);
}

DescriptorTraits traits_of(const dovetail_binding_desc& binding) {
  switch (binding.type) {
    case DOVETAIL_DESCRIPTOR_ANY:
    case DOVETAIL_DESCRIPTOR_MUTABLE: return {};
    case DOVETAIL_DESCRIPTOR_SAMPLER: return {.sampler = true};
    case DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER: return {.view = DOVETAIL_CLASS_SRV, .sampler = true};
    case DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE:
    case DOVETAIL_DESCRIPTOR_UNIFORM_TEXEL_BUFFER:
    case DOVETAIL_DESCRIPTOR_INPUT_ATTACHMENT: return {.view = DOVETAIL_CLASS_SRV};
    case DOVETAIL_DESCRIPTOR_ACCELERATION_STRUCTURE: return {.view = DOVETAIL_CLASS_SRV, .buffer = true};
    case DOVETAIL_DESCRIPTOR_STORAGE_IMAGE:
    case DOVETAIL_DESCRIPTOR_STORAGE_TEXEL_BUFFER: return {.view = DOVETAIL_CLASS_UAV};
    case DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER:
    case DOVETAIL_DESCRIPTOR_INLINE_UNIFORM_BLOCK: return {.view = DOVETAIL_CLASS_CBV, .buffer = true};
    case DOVETAIL_DESCRIPTOR_STORAGE_BUFFER: return {.view = DOVETAIL_CLASS_UAV, .buffer = true};
    case DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER_DYNAMIC:
      return {.view = DOVETAIL_CLASS_CBV, .buffer = true, .dynamic = true};
    case DOVETAIL_DESCRIPTOR_STORAGE_BUFFER_DYNAMIC:
      return {.view = DOVETAIL_CLASS_UAV, .buffer = true, .dynamic = true};
    default: fail_at(binding, ErrorKind::Unsupported, "has an unknown descriptor type");
  }
}

linker::Register register_or(const dovetail_register& chosen, linker::Register otherwise) {
  return chosen.given != 0 ? linker::Register{chosen.space, chosen.index} : otherwise;
}

dovetail_stage stages_or_all(dovetail_stage stages) {
  return stages == 0 ? kAllPublicStages : stages & kAllPublicStages;
}

std::optional<linker::ReadOnlyStorage> read_only_rule(dovetail_read_only_storage choice) {
  switch (checked_choice(choice, DOVETAIL_READ_ONLY_BUFFERS_AS_SRV, "read_only_storage")) {
    case DOVETAIL_READ_ONLY_AS_SRV: return linker::ReadOnlyStorage::Srv;
    case DOVETAIL_READ_ONLY_AS_UAV: return linker::ReadOnlyStorage::Uav;
    case DOVETAIL_READ_ONLY_ALWAYS: return linker::ReadOnlyStorage::OnlySrv;
    case DOVETAIL_READ_ONLY_BUFFERS_AS_SRV: return linker::ReadOnlyStorage::SrvForBuffers;
    default: return std::nullopt;
  }
}

// Sorted, with defaults filled in.
std::span<dovetail_binding_desc> read_bindings(ir::Arena& arena, const dovetail_layout_desc& desc) {
  if (desc.binding_count > kMaxBindings)
    ir::fail(ErrorKind::OverLimit, 0, "a layout has at most %u bindings", kMaxBindings);
  if (desc.bindings_from_shaders != 0 && desc.binding_count != 0) {
    ir::fail(ErrorKind::Invalid, 0, "a layout with `bindings_from_shaders` can have none of its own");
  }
  const std::span bindings = arena.make_span<dovetail_binding_desc>(desc.binding_count);
  std::ranges::copy(checked_span(desc.bindings, desc.binding_count, "bindings"), bindings.begin());
  const auto place = [](const dovetail_binding_desc& binding) { return std::pair(binding.set, binding.binding); };
  std::ranges::sort(bindings, {}, place);
  if (const auto twin = std::ranges::adjacent_find(bindings, {}, place); twin != bindings.end()) {
    fail_at(*twin, ErrorKind::Invalid, "is given twice");
  }
  for (dovetail_binding_desc& binding : bindings) {
    binding.stages = stages_or_all(binding.stages);
    const bool defaults_to_one = binding.count == 0 && binding.type != DOVETAIL_DESCRIPTOR_ANY;
    if (defaults_to_one || binding.type == DOVETAIL_DESCRIPTOR_INLINE_UNIFORM_BLOCK) binding.count = 1;
  }
  return bindings;
}

// CreateRootSignature would refuse these, without saying why.
bool is_valid(const dovetail_static_sampler& sampler) {
  constexpr uint32_t kLinearBits = 0x15;
  constexpr uint32_t kReductionBits = D3D12_FILTER_REDUCTION_TYPE_MASK << D3D12_FILTER_REDUCTION_TYPE_SHIFT;
  const uint32_t filter = sampler.filter & ~kReductionBits;
  const bool compares = D3D12_DECODE_IS_COMPARISON_FILTER(sampler.filter);
  const auto is_mode = [](uint32_t mode) { return mode != 0 && mode <= D3D12_TEXTURE_ADDRESS_MODE_MIRROR_ONCE; };
  // Anisotropy needs linear minification and magnification.
  return ((filter & ~kLinearBits) == 0 || (filter | 1) == D3D12_FILTER_ANISOTROPIC) &&
         std::ranges::all_of(std::array{sampler.address_u, sampler.address_v, sampler.address_w}, is_mode) &&
         (!compares || (sampler.comparison != 0 && sampler.comparison <= D3D12_COMPARISON_FUNC_ALWAYS)) &&
         sampler.mip_lod_bias >= D3D12_MIP_LOD_BIAS_MIN && sampler.mip_lod_bias <= D3D12_MIP_LOD_BIAS_MAX &&
         sampler.max_anisotropy <= D3D12_MAX_MAXANISOTROPY && !std::isunordered(sampler.min_lod, sampler.max_lod);
}

void check_binding(const dovetail_binding_desc& binding, bool typed, bool bindless) {
  const DescriptorTraits traits = traits_of(binding);
  if ((binding.root_descriptor != 0 || binding.static_sampler != nullptr || binding.descriptor_flags != 0) && !typed) {
    fail_at(binding, ErrorKind::Invalid, "shapes the root signature, which needs a type for every binding");
  }
  if (binding.root_descriptor != 0 && (!traits.buffer || binding.count != 1 || bindless)) {
    fail_at(binding, ErrorKind::Invalid,
            "cannot be a root descriptor: only a single buffer can, and not when bindless");
  }
  if (binding.static_sampler != nullptr && (!traits.sampler || binding.count != 1)) {
    fail_at(binding, ErrorKind::Invalid, "cannot have a static sampler: only a single sampler can");
  }
  if (binding.static_sampler != nullptr && !is_valid(*binding.static_sampler)) {
    fail_at(binding, ErrorKind::Invalid,
            "has a static sampler whose filter, address mode, comparison, anisotropy or LOD is not one of D3D12's");
  }
}

uint32_t view_count(const dovetail_binding_desc& binding, const linker::BindingSlot& slot) {
  return binding.count == DOVETAIL_UNBOUNDED ? binding.count : binding.count * slot.samplers.planes;
}

std::span<const linker::BindingSlot> assign_slots(ir::Arena& arena, std::span<const dovetail_binding_desc> bindings,
                                                  bool bindless, Key& key) {
  const std::span slots = arena.make_span<linker::BindingSlot>(bindings.size());
  uint64_t next = 0;
  for (size_t i = 0; i < bindings.size(); ++i) {
    const dovetail_binding_desc& binding = bindings[i];
    if (i == 0 || binding.set != bindings[i - 1].set) next = 0;
    linker::BindingSlot& slot = slots[i];
    slot.samplers = read_samplers(arena, binding, key);
    slot.view_numbers = read_view_numbers(binding, key);
    const uint32_t descriptors = view_count(binding, slot);
    const uint64_t index = std::max<uint64_t>(next, binding.binding);
    if (binding.first_register.given == 0) {
      if (index >= DOVETAIL_UNBOUNDED)
        fail_at(binding, ErrorKind::Invalid, "follows an unbounded array: give it a register");
      next = index + std::max(descriptors, slot.samplers.planes);
    }
    slot.set = binding.set;
    slot.binding = binding.binding;
    slot.first = register_or(binding.first_register, {binding.set, static_cast<uint32_t>(index)});
    if (binding.sampler_register.given != 0 || binding.static_sampler != nullptr) {
      slot.sampler = register_or(binding.sampler_register,
                                 bindless ? linker::Register{binding.set, slot.first.index} : slot.first);
    }
    slot.count = binding.count == DOVETAIL_UNBOUNDED ? 0 : descriptors;
    slot.read_only_storage = read_only_rule(binding.read_only_storage);
    if (binding.type == DOVETAIL_DESCRIPTOR_MUTABLE) slot.read_only_storage = linker::ReadOnlyStorage::Uav;
    slot.stages = internal_stages(binding.stages);
    slot.in_root = binding.root_descriptor != 0;
  }
  return slots;
}

// For the binding that was added last. All declarations of a buffer share one view.
void plan_aliases(dovetail_layout& layout, const DescriptorTraits& traits) {
  const dovetail_root_binding& binding = layout.plan.bindings.back();
  if (traits.buffer || binding.placement == DOVETAIL_PLACED_IN_HEAP || binding.resource_class == DOVETAIL_CLASS_CBV)
    return;
  const uint32_t given = layout.for_linker.alias_views.value_or(0);
  const uint32_t views = binding.resource_class == DOVETAIL_CLASS_SAMPLER ? std::min(given, 1U) : given;
  for (uint32_t view = 1; view <= views; ++view) {
    const auto space =
        static_cast<uint32_t>(std::min<uint64_t>(binding.space + uint64_t{view} * linker::kAliasSpaceStep, UINT32_MAX));
    layout.aliases.push_back({ir::size32(layout.plan.bindings) - 1, space, binding.base_register, binding.count});
  }
}

void plan_descriptors(dovetail_layout& layout, const dovetail_binding_desc& binding, const linker::BindingSlot& slot) {
  const DescriptorTraits traits = traits_of(binding);
  const bool bindless = layout.for_linker.bindless;
  const auto add = [&](dovetail_resource_class resource_class, linker::Register first, dovetail_placement placement) {
    layout.plan.add(
        {.origin = DOVETAIL_ORIGIN_DESCRIPTOR,
         .set = binding.set,
         .binding = binding.binding,
         .resource_class = resource_class,
         .count = resource_class == DOVETAIL_CLASS_SRV ? view_count(binding, slot) : binding.count,
         .space = first.space,
         .base_register = first.index,
         .stages = binding.stages,
         .placement = placement,
         .offset = placement == DOVETAIL_PLACED_IN_HEAP ? first.index : 0},
        {.dynamic = traits.dynamic,
         .shares_place = binding.type == DOVETAIL_DESCRIPTOR_MUTABLE && resource_class != DOVETAIL_CLASS_SRV,
         .sampler = binding.static_sampler != nullptr ? *binding.static_sampler : dovetail_static_sampler{},
         .range_flags =
             read_descriptor_flags(binding.descriptor_flags).value_or(layout.range_flags_for(resource_class))});
    plan_aliases(layout, traits);
  };

  const dovetail_placement usual = bindless                       ? DOVETAIL_PLACED_IN_HEAP
                                   : binding.root_descriptor != 0 ? DOVETAIL_PLACED_IN_ROOT
                                                                  : DOVETAIL_PLACED_IN_TABLE;
  if (traits.view == DOVETAIL_CLASS_UAV) {
    using enum linker::ReadOnlyStorage;
    const linker::ReadOnlyStorage rule = slot.read_only_storage.value_or(layout.for_linker.read_only_storage);
    if (rule != Uav && (rule != SrvForBuffers || traits.buffer)) add(DOVETAIL_CLASS_SRV, slot.first, usual);
    if (rule != OnlySrv) add(DOVETAIL_CLASS_UAV, slot.first, usual);
  } else if (traits.view) {
    add(*traits.view, slot.first, usual);
  }
  if (binding.type == DOVETAIL_DESCRIPTOR_MUTABLE) {
    for (const dovetail_resource_class view : {DOVETAIL_CLASS_SRV, DOVETAIL_CLASS_UAV, DOVETAIL_CLASS_CBV}) {
      add(view, slot.first, usual);
      layout.plan.details.back().range_flags = RootDetail().range_flags;  // Only volatile ranges may disagree.
    }
  }
  if (!traits.sampler) return;
  if (slot.samplers.supplies_data) add(DOVETAIL_CLASS_CBV, slot.first, DOVETAIL_PLACED_IN_TABLE);
  const dovetail_placement apart =
      binding.static_sampler != nullptr ? DOVETAIL_PLACED_AS_STATIC_SAMPLER : DOVETAIL_PLACED_IN_TABLE;
  add(DOVETAIL_CLASS_SAMPLER, slot.sampler.value_or(slot.first), slot.sampler ? apart : usual);
}

void plan_root_signature(dovetail_layout& layout, const dovetail_layout_desc& desc,
                         std::span<const dovetail_binding_desc> bindings) {
  const linker::BindingLayout& chosen = layout.for_linker;
  for (size_t i = 0; i < bindings.size(); ++i) plan_descriptors(layout, bindings[i], chosen.slots[i]);

  const auto add_root = [&](dovetail_origin origin, uint32_t set, linker::Register at, dovetail_stage stages,
                            uint32_t words) {
    const dovetail_resource_class resource_class =
        origin == DOVETAIL_ORIGIN_HEAP_TABLE ? DOVETAIL_CLASS_SRV : DOVETAIL_CLASS_CBV;
    layout.plan.add({origin, set, 0, resource_class, 1, at.space, at.index, stages, DOVETAIL_PLACED_IN_ROOT},
                    {.constant_words = words});
  };
  if (desc.push_constant_size != 0) {
    add_root(DOVETAIL_ORIGIN_PUSH_CONSTANTS, 0, chosen.push_constants, stages_or_all(desc.push_constant_stages),
             layout.push_constants_in_buffer ? 0 : (desc.push_constant_size + 3) / 4);
  }
  if (const uint32_t words = layout.runtime_words.value_or(kRuntimeWords); words != 0) {
    add_root(DOVETAIL_ORIGIN_RUNTIME_DATA, 0, chosen.runtime_data, kAllPublicStages, words);
  }
  for (size_t i = 0; chosen.bindless && i < bindings.size(); ++i) {
    const uint32_t set = bindings[i].set;
    if (i == 0 || set != bindings[i - 1].set) add_root(DOVETAIL_ORIGIN_HEAP_TABLE, set, {set, 0}, kAllPublicStages, 0);
  }
  layout.plan.place();
}

// Every field counts. A pointer counts by what it points to.
Key key_of(dovetail_layout_desc desc, std::span<const dovetail_binding_desc> bindings) {
  Key key;
  for (dovetail_binding_desc binding : bindings) {
    const dovetail_static_sampler* sampler = std::exchange(binding.static_sampler, nullptr);
    binding.sampling = nullptr;  // read_samplers adds it.
    key.add(binding);
    if (sampler != nullptr) key.add(std::bit_cast<std::array<uint32_t, sizeof *sampler / 4>>(*sampler));
  }
  desc.bindings = nullptr;
  desc.allocator = {};
  key.add(desc);
  return key;
}

}  // namespace
}  // namespace dovetail::service

using namespace dovetail;
using namespace dovetail::service;

dovetail_layout::dovetail_layout(const ir::MemorySource& source, const dovetail_layout_desc& desc)
    : arena(source, kLayoutChunkBytes),
      root_flags(desc.root_flags),
      range_flags(read_descriptor_flags(desc.descriptor_flags).value_or(RootDetail().range_flags)),
      push_constants_in_buffer(desc.push_constants_in_buffer != 0),
      plan(arena),
      aliases(arena) {
  require_unused(desc.reserved, "desc");
  if (desc.runtime_data != 0) {
    runtime_words = desc.runtime_data - DOVETAIL_RUNTIME_WORDS(0);
    if (*runtime_words > kRuntimeWords) {
      ir::fail(ErrorKind::Invalid, 0, "the runtime data has %u words, not %u", kRuntimeWords, *runtime_words);
    }
  }
  if (desc.push_constant_size > kMaxConstantBufferBytes) {
    ir::fail(ErrorKind::OverLimit, 0, "push constants take at most %u bytes", kMaxConstantBufferBytes);
  }
  if ((root_flags & ~kPipelineRootFlags) != 0) {
    ir::fail(ErrorKind::Invalid, 0, "`root_flags` has 0x%x, which no pipeline's root signature can have",
             root_flags & ~kPipelineRootFlags);
  }
  const std::span<const dovetail_binding_desc> bindings = read_bindings(arena, desc);
  const bool bindless = desc.bindless != 0;
  const bool typed =
      desc.bindings_from_shaders == 0 && std::ranges::none_of(bindings, [](const dovetail_binding_desc& binding) {
        return binding.type == DOVETAIL_DESCRIPTOR_ANY;
      });
  for (const dovetail_binding_desc& binding : bindings) check_binding(binding, typed, bindless);

  key = key_of(desc, bindings);
  for_linker.slots = assign_slots(arena, bindings, bindless, key);
  for_linker.converts_samples = std::ranges::any_of(for_linker.slots, [](const linker::BindingSlot& slot) {
    return slot.samplers.may_be_unnormalised || !slot.samplers.conversions.empty() || slot.samplers.has_cube_faces;
  });
  for_linker.push_constants = register_or(desc.push_constant_register, for_linker.push_constants);
  for_linker.runtime_data = register_or(desc.runtime_data_register, for_linker.runtime_data);
  if (desc.shader_record_register.given != 0) record_register = register_or(desc.shader_record_register, {});
  for_linker.push_constant_bytes = desc.push_constant_size;
  if (desc.push_constant_size != 0)
    for_linker.push_constant_stages = internal_stages(stages_or_all(desc.push_constant_stages));
  for_linker.read_only_storage = read_only_rule(desc.read_only_storage)
                                     .value_or(bindless ? linker::ReadOnlyStorage::Uav : linker::ReadOnlyStorage::Srv);
  for_linker.infer_read_only = desc.infer_read_only != 0;
  for_linker.bindless = bindless;
  for_linker.is_fixed = desc.fixed_root_signature != 0;
  if (!typed) return;

  for_linker.alias_views = checked_choice(desc.alias_views, kMostAliasViews, "alias_views");
  plan_root_signature(*this, desc, bindings);
  const uint32_t flags = root_flags | (desc.no_input_layout != 0 ? 0 : kAllowInputLayout) |
                         (bindless ? kViewHeapIndexed | kSamplerHeapIndexed : 0);
  root_signature = write_root_signature(arena, plan, aliases, flags);
  dxil::sign(std::array{container_of(*root_signature)});
}

uint32_t dovetail_layout::range_flags_for(dovetail_resource_class resource_class) const {
  return resource_class == DOVETAIL_CLASS_UAV ? (range_flags & ~kAnyDataFlag) | kVolatileData : range_flags;
}

dovetail_status dovetail_layout_create(const dovetail_layout_desc* desc, dovetail_layout** layout,
                                       dovetail_error* error) {
  return guarded(error, [&] {
    required(layout, "layout") = nullptr;
    const dovetail_layout_desc checked = read_desc(desc);
    *layout = create_object<dovetail_layout>(memory_source(checked.allocator), checked);
  });
}

void dovetail_layout_destroy(dovetail_layout* layout) { destroy_object(layout); }

const dovetail_root_signature* dovetail_layout_root_signature(const dovetail_layout* layout) {
  return layout->root_signature ? &*layout->root_signature : nullptr;
}
