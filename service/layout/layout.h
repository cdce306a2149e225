// A pipeline layout: gives each binding its registers and, where it knows their types, makes the root signature.
#pragma once

#include <dovetail.h>

#include <optional>

#include "ir/base/vec.h"
#include "linker/options.h"
#include "service/cache/key.h"
#include "service/layout/root_signature.h"

// Immutable once made.
struct dovetail_layout {
  dovetail_layout(const dovetail::ir::MemorySource& source, const dovetail_layout_desc& desc);

  const dovetail::ir::MemorySource& source() const { return arena.source(); }
  // The D3D12_DESCRIPTOR_RANGE_FLAGS of a binding that has none of its own.
  uint32_t range_flags_for(dovetail_resource_class resource_class) const;

  dovetail::ir::Arena arena;
  dovetail::linker::BindingLayout for_linker;
  uint32_t root_flags;
  uint32_t range_flags;
  std::optional<uint32_t> runtime_words;  // If the caller limits them.
  std::optional<dovetail::linker::Register> record_register;
  bool push_constants_in_buffer;
  dovetail::service::RootPlan plan;                         // Empty without a root signature.
  dovetail::ir::Vec<dovetail::service::RootRange> aliases;  // Those that the root signature has.
  std::optional<dovetail_root_signature> root_signature;
  dovetail::service::Key key;
};
