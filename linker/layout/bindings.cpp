#include "linker/layout/bindings.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "linker/layout/storage_classes.h"
#include "linker/layout/storage_formats.h"

namespace dovetail::linker {
namespace {

using ir::Resource;
using ir::ResourceClass;
using ir::ResourceOrigin;

constexpr const char* kAliased = "it is declared in more than one way";
constexpr uint32_t kFirstSpareSpace = 32;
constexpr uint32_t kFirstReservedSpace = 0xfffffff0;
constexpr uint64_t kRegisters = uint64_t{1} << 32;
constexpr uint64_t kTableEntries = uint64_t{1} << 28;

// One stage's declaration of a descriptor.
struct Declaration {
  Resource* resource;
  const Shader* shader;
  uint32_t unit;  // A ray-tracing pipeline may have many shaders of one stage.

  auto binding() const { return std::tuple(resource->set, resource->binding); }
  auto registers() const { return std::tuple(resource->set, resource->resource_class); }
  auto range() const { return std::tuple(resource->set, resource->resource_class, resource->binding); }
  auto shape() const { return std::tuple(resource->kind, resource->component_type, resource->comparison); }
  // Resources of one stage are in one array, so their addresses give their order.
  auto order() const { return std::tuple(range(), shape(), unit, resource); }
};

char letter_of(ResourceClass resource_class) { return "tubs"[static_cast<size_t>(resource_class)]; }

uint64_t length_of(const Resource& resource) { return resource.count == ir::kUnbounded ? kRegisters : resource.count; }

uint64_t longest(std::span<const Declaration> declarations) {
  uint64_t length = 0;
  for (const Declaration& declaration : declarations) length = std::max(length, length_of(*declaration.resource));
  return length;
}

// Removes and returns the leading declarations that have the first one's key.
template <class Key>
std::span<const Declaration> take_group(std::span<const Declaration>& declarations, Key key) {
  size_t count = 1;
  while (count < declarations.size() && (declarations[count].*key)() == (declarations[0].*key)()) ++count;
  return std::exchange(declarations, declarations.subspan(count)).first(count);
}

auto key_of(const BindingSlot* slot) { return std::tuple(slot->set, slot->binding); }

const BindingSlot* find_slot(const Pipeline& pipeline, const Resource& resource) {
  const auto key = std::tuple(resource.set, resource.binding);
  const auto found = std::ranges::lower_bound(pipeline.slots, key, {}, key_of);
  return found != pipeline.slots.end() && key_of(*found) == key ? *found : nullptr;
}

void index_slots(Pipeline& pipeline) {
  for (const BindingSlot& slot : pipeline.options.bindings.slots) pipeline.slots.push_back(&slot);
  std::ranges::sort(pipeline.slots, {}, key_of);
  const auto twice = std::ranges::adjacent_find(pipeline.slots, {}, key_of);
  if (twice != pipeline.slots.end()) {
    fail(ErrorKind::Invalid, 0, "the layout lists set %u, binding %u twice", (*twice)->set, (*twice)->binding);
  }
}

void place(Resource& resource, Register where) {
  resource.space = where.space;
  resource.base_register = where.index;
}

ReadOnlyStorage storage_rule(const BindingLayout& layout, const BindingSlot* slot) {
  return slot != nullptr ? slot->read_only_storage.value_or(layout.read_only_storage) : layout.read_only_storage;
}

void place_descriptor(const BindingLayout& layout, const BindingSlot* slot, Resource& resource) {
  resource.in_heap = layout.bindless && resource.view != ir::SpecialView::SamplerData;
  place(resource, slot != nullptr ? slot->first : Register{resource.set, resource.binding});
  if (slot == nullptr) return;
  if (resource.count == ir::kUnbounded) {
    resource.count = slot->count / (resource.resource_class == ResourceClass::Srv ? 1 : slot->samplers.planes);
  }
  resource.in_root = slot->in_root;
  if (holds_floats_of_any_format(resource)) resource.component_type = slot->view_numbers;
  if (slot->sampler && resource.resource_class == ResourceClass::Sampler) {
    place(resource, *slot->sampler);
    resource.in_heap = false;
  }
}

// Moves ranges that would overlap to spaces of their own.
class Separator {
 public:
  Separator(Pipeline& pipeline, std::span<const Declaration> declarations)
      : pipeline_(pipeline), views_(pipeline.units.size(), pipeline.arena) {
    const BindingLayout& layout = pipeline.options.bindings;
    reserve(layout.push_constants.space);
    reserve(layout.runtime_data.space);
    for (const Declaration& declaration : declarations) reserve(declaration.resource->space);
  }

  // `group` has all declarations of one binding in one class, and `next` is the first of the following binding.
  void separate(std::span<const Declaration> group, const Declaration* next) {
    const bool may_move = pipeline_.slots.empty() && !pipeline_.options.bindings.is_fixed;
    const char* crowded = may_move ? find_overlap(group, next) : nullptr;
    if (!has_alias(group)) {
      if (crowded != nullptr) move(group, crowded);
      return;
    }
    if (!pipeline_.slots.empty()) return move_aliases_within_layout(group);
    for (bool is_first = true; !group.empty(); is_first = false) {
      const auto alike = take_alike(group);
      if (!is_first || crowded != nullptr) move(alike, is_first ? crowded : kAliased);
    }
  }

 private:
  void reserve(uint32_t space) {
    if (space < kFirstReservedSpace) spare_space_ = std::max(spare_space_, space + 1);
  }

  void forget_views(std::span<const Declaration> group) {
    for (const Declaration& declaration : group) views_[declaration.unit] = 0;
  }

  bool has_alias(std::span<const Declaration> group) {
    forget_views(group);
    return std::ranges::any_of(group, [&](const Declaration& declaration) { return views_[declaration.unit]++ != 0; });
  }

  // The leading declarations of one shape, with no two from one stage.
  static std::span<const Declaration> take_alike(std::span<const Declaration>& declarations) {
    size_t count = 1;
    while (count < declarations.size() && declarations[count].shape() == declarations[0].shape() &&
           declarations[count].shader != declarations[count - 1].shader) {
      ++count;
    }
    return std::exchange(declarations, declarations.subspan(count)).first(count);
  }

  const char* find_overlap(std::span<const Declaration> group, const Declaration* next) const {
    const Resource& resource = *group[0].resource;
    const uint64_t end = resource.binding + longest(group);
    if (next != nullptr && next->registers() == group[0].registers() && next->resource->binding < end) {
      return "the array would overlap the next binding";
    }
    const auto covers = [&](Register other) {
      return resource.resource_class == ResourceClass::Cbv && other.space == resource.set &&
             other.index >= resource.binding && other.index < end;
    };
    const BindingLayout& layout = pipeline_.options.bindings;
    if (covers(layout.push_constants)) return "the push constants are there";
    if (covers(layout.runtime_data)) return "the runtime data is there";
    const bool wraps = resource.count != ir::kUnbounded && end >= kRegisters;
    return wraps || resource.set >= kFirstReservedSpace ? "D3D12 has no such register" : nullptr;
  }

  // Each stage counts its own views, so the place depends on nothing else that the pipeline has.
  void move_aliases_within_layout(std::span<const Declaration> group) {
    forget_views(group);
    for (const Declaration& declaration : group) {
      Resource& resource = *declaration.resource;
      const uint32_t view = views_[declaration.unit]++;
      const uint64_t space = resource.space + uint64_t{kAliasSpaceStep} * view;
      if (space >= kFirstReservedSpace)
        fail(ErrorKind::OverLimit, resource.word, "no register space is left for a binding");
      resource.space = static_cast<uint32_t>(space);
      if (view > pipeline_.options.bindings.alias_views.value_or(0)) note_move(declaration, kAliased);
    }
  }

  void move(std::span<const Declaration> declarations, const char* reason) {
    if (spare_space_ >= kFirstReservedSpace) fail(ErrorKind::OverLimit, 0, "no register space is left for a binding");
    for (const Declaration& declaration : declarations) place(*declaration.resource, {spare_space_, 0});
    ++spare_space_;
    note_move(declarations[0], reason);
  }

  void note_move(const Declaration& moved, const char* reason) {
    const Resource& resource = *moved.resource;
    ir::append_format(pipeline_.add_notice(), "set %u, binding %u ('%s') moved to %c%u, space%u: %s", resource.set,
                      resource.binding, moved.shader->name(resource.name), letter_of(resource.resource_class),
                      resource.base_register, resource.space, reason);
  }

  Pipeline& pipeline_;
  Vec<uint32_t> views_;  // For each unit, how many of the current binding have been counted.
  uint32_t spare_space_ = kFirstSpareSpace;
};

void separate_ranges(Pipeline& pipeline, Vec<Declaration>& all) {
  std::ranges::sort(all, {}, &Declaration::order);
  Separator separator(pipeline, all);
  for (std::span<const Declaration> declarations = all; !declarations.empty();) {
    const auto group = take_group(declarations, &Declaration::range);
    separator.separate(group, declarations.empty() ? nullptr : declarations.data());
  }
}

// Without a layout, binding n has entry n of its table, unless an array before it reaches that far.
void number_table_entries(Pipeline& pipeline, Vec<Declaration>& all) {
  std::ranges::sort(
      all, {}, [](const Declaration& declaration) { return std::tuple(declaration.binding(), declaration.order()); });
  uint64_t free_entry = 0;
  for (std::span<const Declaration> declarations = all; !declarations.empty();) {
    const auto group = take_group(declarations, &Declaration::binding);
    const Resource& resource = *group[0].resource;
    const uint64_t entry = std::max<uint64_t>(free_entry, resource.binding);
    if (entry >= kTableEntries) {
      fail(ErrorKind::Unsupported, 0,
           "set %u, binding %u has no place in the set's heap table; give a layout that bounds the arrays before it",
           resource.set, resource.binding);
    }
    for (const Declaration& declaration : group) declaration.resource->base_register = static_cast<uint32_t>(entry);
    if (entry != resource.binding) {
      ir::append_format(pipeline.add_notice(), "set %u, binding %u ('%s') moved to entry %u: an array comes before it",
                        resource.set, resource.binding, group[0].shader->name(resource.name), resource.base_register);
    }
    free_entry = !declarations.empty() && declarations[0].resource->set == resource.set ? entry + longest(group) : 0;
  }
}

bool is_uncovered_alias(const BindingLayout& layout, const BindingSlot& slot, const Resource& resource) {
  if (resource.in_heap || !layout.alias_views) return false;
  const bool is_sampler = resource.resource_class == ResourceClass::Sampler;
  const Register first = is_sampler ? slot.sampler.value_or(slot.first) : slot.first;
  return (resource.space - first.space) / kAliasSpaceStep > *layout.alias_views;
}

void check_slot(const Pipeline& pipeline, const Shader& shader, const Resource& resource) {
  const BindingSlot* slot = find_slot(pipeline, resource);
  const char* fault = nullptr;
  if (resource.resource_class == ResourceClass::Uav &&
      storage_rule(pipeline.options.bindings, slot) == ReadOnlyStorage::OnlySrv) {
    fault = "is written, but the layout makes it only an SRV";
  } else if (slot == nullptr) {
    if (pipeline.slots.empty()) return;
    fault = "is not in the layout";
  } else if (resource.view == ir::SpecialView::SamplerData && !slot->samplers.supplies_data) {
    fault = "is a sampler whose work this device leaves to the shader: make it static or immutable, or supply its data";
  } else if ((slot->stages & ir::mask_of(shader.stage)) == 0) {
    fault = "is not visible to this stage in the layout";
  } else if (slot->count != 0 && resource.count > slot->count) {
    fault = "has more descriptors than the layout gives it";
  } else if (pipeline.options.stages_apart && is_uncovered_alias(pipeline.options.bindings, *slot, resource)) {
    fault =
        "is used in more ways than the layout's `alias_views` allows, and stages apart must share its root signature";
  } else {
    return;
  }
  fail(ErrorKind::Invalid, resource.word, "set %u, binding %u ('%.200s') %s", resource.set, resource.binding,
       shader.name(resource.name), fault);
}

// A root descriptor is only an address.
void check_size_queries(const Unit& unit) {
  const Shader& shader = *unit.shader;
  if (std::ranges::none_of(shader.resources, &Resource::in_root)) return;
  for (const FunctionId id : shader.functions.ids()) {
    const ir::Function& function = shader.functions[id];
    const ir::Marks& marks = unit.liveness.functions[id];
    for (uint32_t index = 0; index < marks.size(); ++index) {
      if (marks[index] == 0 || function[index].op != Op::Dimensions) continue;
      const Resource& buffer = shader.resources[function[function[index].operands[0]].resource()];
      if (!buffer.in_root) continue;
      fail(ErrorKind::Unsupported, function[index].word,
           "set %u, binding %u ('%.200s') is asked for its length, which a root descriptor does not have", buffer.set,
           buffer.binding, shader.name(buffer.name));
    }
  }
}

}  // namespace

void assign_bindings(Pipeline& pipeline) {
  index_slots(pipeline);
  const BindingLayout& layout = pipeline.options.bindings;
  Vec<Declaration> bound(pipeline.arena);
  Vec<Declaration> in_heap(pipeline.arena);
  for (uint32_t index = 0; index < pipeline.units.size(); ++index) {
    const Unit& unit = pipeline.units[index];
    StorageClasses classes(*unit.shader);
    for (const ResourceId id : unit.shader->resources.ids()) {
      Resource& resource = unit.shader->resources[id];
      if (resource.origin == ResourceOrigin::PushConstants) place(resource, layout.push_constants);
      if (resource.origin != ResourceOrigin::Descriptor) continue;
      const BindingSlot* slot = find_slot(pipeline, resource);
      classes.choose(id, storage_rule(layout, slot), layout.infer_read_only);
      place_descriptor(layout, slot, resource);
      (resource.in_heap ? in_heap : bound).push_back({&resource, unit.shader, index});
    }
  }
  if (!bound.empty()) separate_ranges(pipeline, bound);
  if (!in_heap.empty() && pipeline.slots.empty()) number_table_entries(pipeline, in_heap);
}

void check_bindings(const Pipeline& pipeline, const Unit& unit) {
  note_loads_without_format(unit, pipeline.result);
  if (pipeline.slots.empty() && pipeline.options.bindings.read_only_storage != ReadOnlyStorage::OnlySrv) return;
  check_size_queries(unit);
  for (const ResourceId i : unit.liveness.resources.ids()) {
    if (unit.liveness.resources[i] == 0) continue;
    const Resource& resource = unit.shader->resources[i];
    if (resource.origin == ResourceOrigin::Descriptor) {
      check_slot(pipeline, *unit.shader, resource);
    }
  }
}

ResourceId find_constant_buffer(const Shader& shader, const Resource& other) {
  for (const ResourceId i : shader.resources.ids()) {
    const Resource& resource = shader.resources[i];
    if (resource.resource_class == ResourceClass::Cbv && resource.origin == other.origin && resource.set == other.set &&
        resource.binding == other.binding) {
      return i;
    }
  }
  return {};
}

bool is_shareable_row(const Pipeline& pipeline, const Shader& from, const Inst& load, const Shader& to) {
  if (load.op != Op::LoadConstants || !load.operands[1].is_constant()) return false;
  const Inst& handle = from.entry()[load.operands[0]];
  const Resource& resource = from.resources[handle.resource()];
  if (resource.in_heap || resource.count != 1 || !handle.operands[0].is_constant()) return false;
  // Vulkan demands that a stage can see what it uses itself.
  if (resource.origin == ResourceOrigin::RuntimeData || find_constant_buffer(to, resource)) return true;
  ir::StageMask visible = pipeline.options.bindings.push_constant_stages;
  if (resource.origin == ResourceOrigin::Descriptor) {
    const BindingSlot* slot = find_slot(pipeline, resource);
    visible = slot != nullptr ? slot->stages : 0;
  }
  return (visible & ir::mask_of(to.stage)) != 0;
}

}  // namespace dovetail::linker
