#include "service/layout/promises.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "service/api/boundary.h"
#include "service/layout/layout.h"

namespace dovetail::service {
namespace {

template <class Fail>
void blame(const dovetail_resource& resource, const Fail& fail) {
  ir::within_stage(*internal_stage(std::bit_floor(resource.stages)), fail);
}

void check_runtime_data(uint32_t limit, uint32_t words_read, const dovetail_resource& resource) {
  const auto needed = static_cast<uint32_t>(std::bit_width(words_read));
  if (needed <= limit) return;
  blame(resource, [&] {
    ir::fail(ErrorKind::Invalid, 0,
             "the pipeline reads word %u of the runtime data, so the layout must keep %u and not %u", needed - 1,
             needed, limit);
  });
}

void check_place(const linker::BindingLayout& layout, const dovetail_resource& resource) {
  if ((resource.flags & DOVETAIL_RESOURCE_SAMPLER_DATA) != 0 && layout.slots.empty()) {
    blame(resource, [&] {
      ir::fail(ErrorKind::Unsupported, 0,
               "%s ('%.200s') is a sampler whose work needs shader model 6.7, or its state, for which the fixed root "
               "signature has no place",
               BindingName(resource).text.data(), resource.name);
    });
  }
  const std::pair wanted(resource.set, resource.binding);
  const auto key = [](const linker::BindingSlot& slot) { return std::pair(slot.set, slot.binding); };
  const auto slot = std::ranges::lower_bound(layout.slots, wanted, {}, key);
  linker::Register home{resource.set, resource.binding};
  if (slot != layout.slots.end() && key(*slot) == wanted) {
    home = resource.resource_class == DOVETAIL_CLASS_SAMPLER ? slot->sampler.value_or(slot->first) : slot->first;
  }
  const uint32_t above = resource.space - home.space;
  const bool is_covered =
      above % linker::kAliasSpaceStep == 0 && above / linker::kAliasSpaceStep <= layout.alias_views.value_or(0);
  if (is_covered && resource.base_register == home.index) return;
  blame(resource, [&] {
    ir::fail(ErrorKind::Unsupported, 0,
             "%s ('%.200s') would move to %c%u, space%u, outside the fixed root signature: it is used in two ways, or "
             "an array comes before it in its heap table",
             BindingName(resource).text.data(), resource.name, "tubs"[resource.resource_class], resource.base_register,
             resource.space);
  });
}

}  // namespace

void check_layout_promises(const dovetail_layout& layout, const dovetail_pipeline& pipeline) {
  for (const dovetail_resource& resource : std::span(pipeline.resources, pipeline.resource_count)) {
    if (resource.origin == DOVETAIL_ORIGIN_RUNTIME_DATA && layout.runtime_words) {
      check_runtime_data(*layout.runtime_words, pipeline.runtime_data_words, resource);
    } else if (resource.origin == DOVETAIL_ORIGIN_DESCRIPTOR && layout.for_linker.is_fixed) {
      check_place(layout.for_linker, resource);
    }
  }
}

void check_fixed_flags(const dovetail_layout& layout, uint32_t flags) {
  const uint32_t given = layout.root_signature->flags;
  if (!layout.for_linker.is_fixed || flags == given) return;
  if ((given & ~flags) != 0) {
    ir::fail(ErrorKind::Invalid, 0, "the fixed root signature of a mesh pipeline needs `no_input_layout`");
  }
  ir::fail(ErrorKind::Invalid, 0, "the pipeline needs the `root_flags` 0x%x, which the fixed root signature lacks",
           flags & ~given);
}

}  // namespace dovetail::service
