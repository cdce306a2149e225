#include "service/api/module.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <string_view>

#include "service/api/source_lines.h"

namespace dovetail::service {
namespace {

using translator::EntryPoint;

// Applications keep thousands of modules, so a small one gets small chunks.
size_t chunk_bytes_for(Bytes spirv) {
  constexpr size_t kSmallest = 4096;
  return std::clamp(spirv.size() * 4, kSmallest, ir::Arena::kDefaultChunkBytes);
}

const translator::Module& scan_with_lines(ir::Arena& arena, Bytes spirv) {
  try {
    return translator::scan_module(arena, spirv);
  } catch (ir::Error& error) {
    add_source_line(error, arena, spirv);
    throw;
  }
}

[[noreturn]] void fail_with_choices(std::span<const EntryPoint> entries, std::optional<ir::Stage> stage,
                                    const char* name, bool ambiguous) {
  if (entries.empty()) ir::fail(ErrorKind::Invalid, 0, "the module has no entry point");
  std::array<char, sizeof(dovetail_error::message)> choices{};
  size_t length = 0;
  for (const EntryPoint& entry : entries) {
    if (length >= choices.size()) break;
    length += static_cast<size_t>(std::snprintf(&choices[length], choices.size() - length, "%s'%.64s' (%s)",
                                                length == 0 ? "" : ", ", entry.name.data(), name_of(entry.stage)));
  }
  const bool named = name != nullptr;
  ir::fail(ErrorKind::Invalid, 0, "the module has %s %s%sentry point%s%.64s%s; choose from %s",
           ambiguous ? "more than one" : "no", stage ? name_of(*stage) : "", stage ? " " : "", named ? " called '" : "",
           named ? name : "", named ? "'" : "", choices.data());
}

}  // namespace

const translator::Module& module_of(ir::Arena& arena, const dovetail_stage_desc& stage) {
  if (stage.module != nullptr) return stage.module->scanned();
  return translator::scan_module(arena, checked_bytes(stage.spirv, stage.spirv_size, "spirv"));
}

dovetail_constant_type public_type(translator::SpecializationType type) {
  switch (type) {
    case translator::SpecializationType::Bool: return DOVETAIL_CONSTANT_BOOL;
    case translator::SpecializationType::Signed: return DOVETAIL_CONSTANT_SIGNED;
    case translator::SpecializationType::Unsigned: return DOVETAIL_CONSTANT_UNSIGNED;
    case translator::SpecializationType::Float: return DOVETAIL_CONSTANT_FLOAT;
    case translator::SpecializationType::Absent: break;
  }
  return DOVETAIL_CONSTANT_ABSENT;
}

uint32_t choose_entry_point(const translator::Module& module, dovetail_stage stage, const char* name) {
  const std::optional<ir::Stage> wanted = internal_stage(stage);
  if (stage != 0 && !wanted) ir::fail(ErrorKind::Invalid, 0, "`stage` is 0x%x, which is not one stage", stage);

  const std::span<const EntryPoint> entries = translator::entry_points(module);
  uint32_t matches = 0;
  uint32_t chosen = 0;
  bool one_stage = true;
  for (uint32_t i = 0; i < entries.size(); ++i) {
    if ((wanted && entries[i].stage != *wanted) || (name != nullptr && entries[i].name != name)) continue;
    if (matches++ == 0) chosen = i;
    one_stage &= entries[i].stage == entries[chosen].stage;
    if (entries[i].name == "main") chosen = i;
  }
  if (matches == 1 || (matches > 1 && one_stage && entries[chosen].name == "main")) return chosen;
  fail_with_choices(entries, wanted, name, matches > 1);
}

}  // namespace dovetail::service

using namespace dovetail;
using namespace dovetail::service;

dovetail_module::dovetail_module(const ir::MemorySource& source, Bytes spirv)
    : arena_(source, chunk_bytes_for(spirv)), scanned_(scan_with_lines(arena_, spirv)) {}

Key dovetail_module::key() const {
  if (const uint64_t low = key_low_.load(std::memory_order_acquire); low != 0) {
    return {low, key_high_.load(std::memory_order_relaxed)};
  }
  const Key key = Key::of(std::as_bytes(translator::words(scanned_)));
  key_high_.store(key.high, std::memory_order_relaxed);
  key_low_.store(key.low, std::memory_order_release);
  return key;
}

uint64_t dovetail_module::used_specializations() const {
  if (!knows_specializations_.load(std::memory_order_acquire)) {
    used_specializations_.store(translator::find_used_specializations(scanned_), std::memory_order_relaxed);
    knows_specializations_.store(true, std::memory_order_release);
  }
  return used_specializations_.load(std::memory_order_relaxed);
}

dovetail_status dovetail_module_create(const dovetail_module_desc* desc, dovetail_module** module,
                                       dovetail_error* error) {
  return guarded(error, [&] {
    required(module, "module") = nullptr;
    const dovetail_module_desc checked = read_desc(desc);
    const Bytes spirv = checked_bytes(checked.spirv, checked.spirv_size, "spirv");
    *module = create_object<dovetail_module>(memory_source(checked.allocator), spirv);
  });
}

void dovetail_module_destroy(dovetail_module* module) { destroy_object(module); }

dovetail_entry_point dovetail_module_entry_point(const dovetail_module* module, uint32_t index) {
  const std::span<const translator::EntryPoint> entries = translator::entry_points(module->scanned());
  if (index >= entries.size()) return {};
  return {entries[index].name.data(), public_stage(entries[index].stage)};
}

dovetail_status dovetail_module_find_entry_point(const dovetail_module* module, dovetail_stage stage, const char* name,
                                                 dovetail_entry_point* entry_point, dovetail_error* error) {
  return guarded(error, [&] {
    const translator::Module& scanned = required(module, "module").scanned();
    required(entry_point, "entry_point") =
        dovetail_module_entry_point(module, choose_entry_point(scanned, stage, name));
  });
}

dovetail_constant_type dovetail_module_find_constant(const dovetail_module* module, uint32_t id, uint32_t* bits) {
  const translator::SpecializationInfo found = translator::find_specialization(module->scanned(), id);
  if (bits != nullptr) *bits = found.bits;
  return public_type(found.type);
}
