#include "service/layout/root_signature.h"

#include <algorithm>
#include <cstdio>

#include "service/api/boundary.h"

namespace dovetail::service {
namespace {

uint32_t words_of(const dovetail_root_parameter& parameter) {
  if (parameter.type == DOVETAIL_PARAMETER_CONSTANTS) return parameter.size;
  return parameter.type < DOVETAIL_PARAMETER_CONSTANTS ? 1 : 2;
}

[[noreturn]] void fail_over_budget() {
  ir::fail(ErrorKind::OverLimit, 0,
           "the root signature needs more than D3D12's %u words: use fewer sets, root descriptors or unbounded arrays",
           kRootWords);
}

dovetail_parameter_type parameter_type(const dovetail_root_binding& binding, const RootDetail& detail) {
  if (binding.placement == DOVETAIL_PLACED_IN_TABLE) {
    if (binding.resource_class == DOVETAIL_CLASS_SAMPLER) return DOVETAIL_PARAMETER_SAMPLER_TABLE;
    return detail.dynamic ? DOVETAIL_PARAMETER_DYNAMIC_TABLE : DOVETAIL_PARAMETER_VIEW_TABLE;
  }
  if (detail.constant_words != 0) return DOVETAIL_PARAMETER_CONSTANTS;
  if (binding.resource_class == DOVETAIL_CLASS_CBV) return DOVETAIL_PARAMETER_CBV;
  return binding.resource_class == DOVETAIL_CLASS_SRV ? DOVETAIL_PARAMETER_SRV : DOVETAIL_PARAMETER_UAV;
}

// The parameter of this kind that has room for more, or else a new one.
uint32_t open_parameter(RootPlan& plan, const dovetail_root_parameter& wanted, bool shared) {
  for (uint32_t i = 0; shared && i < plan.parameters.size(); ++i) {
    const dovetail_root_parameter& known = plan.parameters[i];
    const bool alike = known.type == wanted.type && known.origin == wanted.origin && known.set == wanted.set;
    if (alike && known.size != DOVETAIL_UNBOUNDED) return i;
  }
  if (plan.parameters.size() == kRootWords) fail_over_budget();
  plan.parameters.push_back(wanted);
  return ir::size32(plan.parameters) - 1;
}

void place_binding(RootPlan& plan, dovetail_root_binding& binding, const RootDetail& detail) {
  if (binding.placement == DOVETAIL_PLACED_AS_STATIC_SAMPLER) return;
  if (binding.placement == DOVETAIL_PLACED_IN_HEAP) {
    binding.parameter = open_parameter(plan, {DOVETAIL_PARAMETER_SRV, DOVETAIL_ORIGIN_HEAP_TABLE, binding.set}, true);
    return;
  }
  const bool shared = binding.placement == DOVETAIL_PLACED_IN_TABLE && binding.count != DOVETAIL_UNBOUNDED;
  binding.parameter = open_parameter(plan, {parameter_type(binding, detail), binding.origin, binding.set}, shared);
  dovetail_root_parameter& parameter = plan.parameters[binding.parameter];
  if (shared && binding.count >= DOVETAIL_UNBOUNDED - parameter.size) {
    ir::fail(ErrorKind::OverLimit, 0, "set %u has more descriptors than a table can hold", binding.set);
  }
  binding.offset = parameter.size;
  parameter.size += detail.constant_words != 0 ? detail.constant_words : binding.count;
  parameter.stages |= binding.stages;
}

uint32_t total_words(const RootPlan& plan) {
  uint32_t words = 0;
  for (const dovetail_root_parameter& parameter : plan.parameters) words += words_of(parameter);
  return words;
}

}  // namespace

void RootPlan::add(const dovetail_root_binding& binding, const RootDetail& detail) {
  if (!detail.shares_place && binding.placement == DOVETAIL_PLACED_IN_HEAP &&
      binding.resource_class == DOVETAIL_CLASS_UAV && !bindings.empty() &&
      binding_order(bindings.back()) ==
          std::tuple(binding.origin, binding.set, binding.binding, uint32_t{DOVETAIL_CLASS_SRV})) {
    ir::fail(ErrorKind::Unsupported, 0, "%s cannot be both an SRV and a UAV in one entry of a heap table",
             BindingName(binding).text.data());
  }
  bindings.push_back(binding);
  details.push_back(detail);
}

void RootPlan::place() {
  parameters.reserve(std::min<size_t>(bindings.size(), kRootWords));
  for (const bool descriptors : {false, true}) {
    for (size_t i = 0; i < bindings.size(); ++i) {
      if ((bindings[i].origin == DOVETAIL_ORIGIN_DESCRIPTOR) != descriptors) continue;
      if (details[i].shares_place) {
        bindings[i].parameter = bindings[i - 1].parameter;
        bindings[i].offset = bindings[i - 1].offset;
      } else {
        place_binding(*this, bindings[i], details[i]);
      }
    }
  }
  words = total_words(*this);
  if (words > kRootWords && parameters.front().origin == DOVETAIL_ORIGIN_PUSH_CONSTANTS) {
    parameters.front().type = DOVETAIL_PARAMETER_CBV;
    parameters.front().size = 1;
    words = total_words(*this);
  }
  if (words > kRootWords) fail_over_budget();
}

BindingName::BindingName(dovetail_origin origin, uint32_t set, uint32_t binding) {
  switch (origin) {
    case DOVETAIL_ORIGIN_PUSH_CONSTANTS: std::snprintf(text.data(), text.size(), "the push constants"); break;
    case DOVETAIL_ORIGIN_RUNTIME_DATA: std::snprintf(text.data(), text.size(), "the runtime data"); break;
    case DOVETAIL_ORIGIN_HEAP_TABLE: std::snprintf(text.data(), text.size(), "the heap table of set %u", set); break;
    case DOVETAIL_ORIGIN_SHADER_RECORD: std::snprintf(text.data(), text.size(), "the shader record"); break;
    default: std::snprintf(text.data(), text.size(), "set %u, binding %u", set, binding);
  }
}

}  // namespace dovetail::service

const dovetail_root_binding* dovetail_find_root_binding(const dovetail_root_signature* root_signature,
                                                        dovetail_origin origin, uint32_t set, uint32_t binding,
                                                        dovetail_resource_class resource_class) {
  using dovetail::service::binding_order;
  const std::span bindings(root_signature->bindings, root_signature->binding_count);
  const std::tuple wanted(origin, set, binding, resource_class);
  const auto found = std::ranges::lower_bound(bindings, wanted, {}, binding_order<dovetail_root_binding>);
  return found != bindings.end() && binding_order(*found) == wanted ? &*found : nullptr;
}
