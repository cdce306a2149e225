#include "service/result/resources.h"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

#include "service/api/boundary.h"
#include "service/layout/layout.h"
#include "service/layout/promises.h"
#include "service/layout/root_signature.h"
#include "service/result/features.h"

namespace dovetail::service {
namespace {

static_assert(static_cast<int>(ir::ResourceClass::Cbv) == DOVETAIL_CLASS_CBV);
static_assert(static_cast<int>(ir::ResourceOrigin::HeapTable) == DOVETAIL_ORIGIN_HEAP_TABLE);
static_assert(static_cast<int>(ir::ResourceKind::Sampler) == DOVETAIL_KIND_SAMPLER);

constexpr std::array<const char*, 4> kClassNames = {"an SRV", "a UAV", "a CBV", "a sampler"};

dovetail_resource describe(const ir::Shader& shader, const ir::Resource& resource) {
  const auto flag = [](bool set, uint32_t bit) { return set ? bit : 0; };
  const bool descriptor = resource.origin == ir::ResourceOrigin::Descriptor;
  return {
      .name = shader.name(resource.name),
      .origin = static_cast<dovetail_origin>(resource.origin),
      .set = descriptor || resource.origin == ir::ResourceOrigin::HeapTable ? resource.set : 0,
      .binding = descriptor ? resource.binding : 0,
      .resource_class = static_cast<dovetail_resource_class>(resource.resource_class),
      .kind = static_cast<dovetail_resource_kind>(resource.kind),
      .count = resource.count == ir::kUnbounded ? DOVETAIL_UNBOUNDED : resource.count,
      .space = resource.space,
      .base_register = resource.base_register,
      .stages = public_stage(shader.stage),
      .bytes = resource.bytes,
      .flags =
          flag(resource.storage, DOVETAIL_RESOURCE_STORAGE) | flag(resource.comparison, DOVETAIL_RESOURCE_COMPARISON) |
          flag(resource.input_attachment, DOVETAIL_RESOURCE_INPUT_ATTACHMENT) |
          flag(resource.rasterizer_ordered, DOVETAIL_RESOURCE_RASTERIZER_ORDERED) |
          flag(resource.view == ir::SpecialView::CubeAsArray, DOVETAIL_RESOURCE_CUBE_AS_ARRAY) |
          flag(resource.component_type == ir::ComponentType::I64 || resource.component_type == ir::ComponentType::U64,
               DOVETAIL_RESOURCE_64_BIT_TEXELS) |
          flag(resource.view == ir::SpecialView::Planes, DOVETAIL_RESOURCE_PLANES) |
          flag(resource.view == ir::SpecialView::SamplerData, DOVETAIL_RESOURCE_SAMPLER_DATA) |
          flag(resource.needs_float_view, DOVETAIL_RESOURCE_FLOAT_VIEW) |
          flag(resource.in_heap, DOVETAIL_RESOURCE_IN_HEAP)};
}

auto view_order(const dovetail_resource& resource) {
  return std::tuple(binding_order(resource), resource.space, resource.base_register, resource.kind, resource.flags);
}

// One for each view, however many stages use it.
std::span<dovetail_resource> gather_resources(ir::Arena& arena, const linker::Result& linked) {
  struct Use {
    dovetail_resource resource;
    size_t order;  // Breaks ties alike on every platform.
  };
  size_t count = 0;
  for (const linker::LinkedStage& stage : linked.stages) count += stage.shader->resources.size();
  ir::Vec<Use> uses(arena);
  uses.reserve(count);
  for (const auto& [shader, liveness] : linked.stages) {
    for (const ir::ResourceId id : shader->resources.ids()) {
      const ir::Resource& resource = shader->resources[id];
      if (liveness.resources[id] == 0 || resource.origin == ir::ResourceOrigin::BufferAddress ||
          resource.origin == ir::ResourceOrigin::ShaderRecord)
        continue;
      uses.push_back({describe(*shader, resource), uses.size()});
    }
  }
  std::ranges::sort(uses, {}, [](const Use& use) { return std::pair(view_order(use.resource), use.order); });

  const std::span resources = arena.make_span<dovetail_resource>(uses.size());
  count = 0;
  for (const auto& [resource, order] : uses) {
    if (count == 0 || view_order(resources[count - 1]) != view_order(resource)) resources[count++] = resource;
    dovetail_resource& merged = resources[count - 1];
    merged.stages |= resource.stages;
    merged.count = std::max(merged.count, resource.count);
    merged.bytes = std::max(merged.bytes, resource.bytes);
  }
  return resources.first(count);
}

void plan_from_resources(RootPlan& plan, std::span<dovetail_resource> resources, uint32_t runtime_words,
                         const dovetail_layout* layout) {
  const bool push_constants_in_buffer = layout != nullptr && layout->push_constants_in_buffer;
  plan.bindings.reserve(resources.size());
  plan.details.reserve(resources.size());
  for (dovetail_resource& resource : resources) {
    if (plan.bindings.empty() || binding_order(plan.bindings.back()) != binding_order(resource)) {
      const bool in_heap = (resource.flags & DOVETAIL_RESOURCE_IN_HEAP) != 0;
      const dovetail_placement placement = resource.origin != DOVETAIL_ORIGIN_DESCRIPTOR ? DOVETAIL_PLACED_IN_ROOT
                                           : in_heap                                     ? DOVETAIL_PLACED_IN_HEAP
                                                                                         : DOVETAIL_PLACED_IN_TABLE;
      plan.add({resource.origin, resource.set, resource.binding, resource.resource_class, 0, resource.space,
                resource.base_register, 0, placement, 0, in_heap ? resource.base_register : 0});
      if (layout != nullptr && resource.origin == DOVETAIL_ORIGIN_DESCRIPTOR) {
        plan.details.back().range_flags = layout->range_flags_for(resource.resource_class);
      }
    }
    plan.bindings.back().count = std::max(plan.bindings.back().count, resource.count);
    plan.bindings.back().stages |= resource.stages;
    uint32_t& words = plan.details.back().constant_words;
    if (resource.origin == DOVETAIL_ORIGIN_RUNTIME_DATA) words = std::max<uint32_t>(std::bit_width(runtime_words), 1);
    if (resource.origin == DOVETAIL_ORIGIN_PUSH_CONSTANTS && !push_constants_in_buffer) {
      words = std::max({words, (resource.bytes + 3) / 4, 1U});
    }
    resource.root_binding = ir::size32(plan.bindings) - 1;
  }
  plan.place();
}

void match_with_layout(const dovetail_root_signature& layout, std::span<dovetail_resource> resources) {
  for (dovetail_resource& resource : resources) {
    const dovetail_root_binding* binding =
        dovetail_find_root_binding(&layout, resource.origin, resource.set, resource.binding, resource.resource_class);
    const auto refuse = [&](dovetail_stage stages, const char* lack) {
      const ir::Stage stage = *internal_stage(std::bit_floor(stages));
      ir::within_stage(stage, [&] {
        ir::fail(ErrorKind::Invalid, 0, "the %s shader uses %s as %s, but the layout %s", name_of(stage),
                 BindingName(resource).text.data(), kClassNames[resource.resource_class], lack);
      });
    };
    if (binding == nullptr) refuse(resource.stages, "has none there");
    if (resource.count != DOVETAIL_UNBOUNDED && resource.count > binding->count)
      refuse(resource.stages, "has fewer descriptors there");
    if (const dovetail_stage hidden = resource.stages & ~binding->stages) refuse(hidden, "hides it from that stage");
    resource.root_binding = static_cast<uint32_t>(binding - layout.bindings);
  }
}

// The views that the linker had to move away from the registers of their binding, other than those `covered` already.
ir::Vec<RootRange> find_aliases(ir::Arena& arena, const RootPlan& plan, std::span<const dovetail_resource> resources,
                                std::span<const RootRange> covered) {
  ir::Vec<RootRange> aliases(arena);
  for (const dovetail_resource& resource : resources) {
    const dovetail_root_binding& binding = plan.bindings[resource.root_binding];
    const auto is_at = [&](const auto& range) {
      return range.space == resource.space && range.base_register == resource.base_register;
    };
    if (binding.placement == DOVETAIL_PLACED_IN_HEAP || is_at(binding)) continue;
    const auto first = std::ranges::lower_bound(covered, resource.root_binding, {}, &RootRange::binding);
    const auto last = std::ranges::upper_bound(covered, resource.root_binding, {}, &RootRange::binding);
    if (std::any_of(first, last, is_at)) continue;
    if (!aliases.empty() && aliases.back().binding == resource.root_binding && is_at(aliases.back())) continue;
    aliases.push_back({resource.root_binding, resource.space, resource.base_register, binding.count});
  }
  return aliases;
}

uint32_t flags_needed(const dovetail_pipeline& pipeline) {
  uint32_t flags = pipeline.input_element_count != 0 ? kAllowInputLayout : 0;
  if (pipeline.stream_output_count != 0) flags |= kAllowStreamOutput;
  if ((pipeline.features & kViewHeapFeature) != 0) flags |= kViewHeapIndexed;
  if ((pipeline.features & kSamplerHeapFeature) != 0) flags |= kSamplerHeapIndexed;
  return flags;
}

}  // namespace

void describe_resources(ir::Arena& arena, const linker::Result& linked, const dovetail_layout* layout,
                        dovetail_pipeline& pipeline) {
  const std::span resources = gather_resources(arena, linked);
  pipeline.resources = resources.data();
  pipeline.resource_count = ir::size32(resources);
  if (layout != nullptr) check_layout_promises(*layout, pipeline);

  const dovetail_root_signature* given = layout != nullptr ? dovetail_layout_root_signature(layout) : nullptr;
  const RootPlan* plan = nullptr;
  uint32_t flags = flags_needed(pipeline);
  if (given != nullptr) {
    match_with_layout(*given, resources);
    plan = &layout->plan;
    flags |= given->flags;
    if (dovetail_pipeline_find_shader(&pipeline, DOVETAIL_STAGE_MESH) != nullptr) flags &= ~kAllowInputLayout;
    check_fixed_flags(*layout, flags);
  } else {
    auto* made = arena.make<RootPlan>(arena);
    plan_from_resources(*made, resources, linked.runtime_words, layout);
    plan = made;
    if (layout != nullptr) flags |= layout->root_flags;
  }

  const auto covered = given != nullptr ? std::span<const RootRange>(layout->aliases) : std::span<const RootRange>();
  ir::Vec<RootRange> aliases = find_aliases(arena, *plan, resources, covered);
  const bool as_given = given != nullptr && aliases.empty() && flags == given->flags;
  pipeline.uses_layout_root_signature = as_given;
  if (!as_given) aliases.append(covered.begin(), covered.end());
  pipeline.root_signature =
      as_given ? given : arena.make<dovetail_root_signature>(write_root_signature(arena, *plan, aliases, flags));
}

}  // namespace dovetail::service
