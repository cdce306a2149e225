// dovetail_declarations: what the translator reads of a module, in Vulkan's terms.
#include "translator/declarations.h"

#include <dovetail.h>

#include <algorithm>
#include <string_view>
#include <tuple>

#include "service/api/boundary.h"
#include "service/api/float_mode.h"
#include "service/api/module.h"
#include "service/api/request.h"

namespace dovetail::service {
namespace {

dovetail_descriptor_type descriptor_type_of(const translator::DeclaredResource& resource) {
  const ir::Resource& view = resource.view;
  switch (view.kind) {
    case ir::ResourceKind::ConstantBuffer: return DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER;
    case ir::ResourceKind::RawBuffer: return DOVETAIL_DESCRIPTOR_STORAGE_BUFFER;
    case ir::ResourceKind::Sampler: return DOVETAIL_DESCRIPTOR_SAMPLER;
    case ir::ResourceKind::AccelerationStructure: return DOVETAIL_DESCRIPTOR_ACCELERATION_STRUCTURE;
    case ir::ResourceKind::TypedBuffer:
      return view.storage ? DOVETAIL_DESCRIPTOR_STORAGE_TEXEL_BUFFER : DOVETAIL_DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
    default:
      return view.input_attachment  ? DOVETAIL_DESCRIPTOR_INPUT_ATTACHMENT
             : view.storage         ? DOVETAIL_DESCRIPTOR_STORAGE_IMAGE
             : resource.has_sampler ? DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER
                                    : DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE;
  }
}

// The public struct, and the memory of all that it points to.
class OwnedDeclarations : public dovetail_declarations {
 public:
  OwnedDeclarations(const ir::MemorySource& source, const translator::EntryPoint& entry,
                    const translator::Declarations& declared)
      : dovetail_declarations{}, arena_(source, kChunkBytes) {
    entry_point = {keep(entry.name), public_stage(entry.stage)};
    std::ranges::copy(declared.workgroup_size, workgroup_size);
    add_resources(declared);
    add_push_constants(declared);
    add_variables(declared.shader, declared.shader.inputs, inputs, input_count);
    add_variables(declared.shader, declared.shader.outputs, outputs, output_count);

    auto& all_constants = list<dovetail_declared_constant>();
    for (const auto& [name, id, type, bits] : declared.constants) {
      all_constants.push_back({bits, keep(name), id, public_type(type.type), type.bits});
    }
    publish(all_constants, constants, constant_count);
    auto& names = list<const char*>();
    for (const ir::String& name : declared.built_ins) names.push_back(keep(name));
    publish(names, built_ins, built_in_count);
  }

  const ir::MemorySource& source() const { return arena_.source(); }

 private:
  static constexpr size_t kChunkBytes = 4096;

  const char* keep(std::string_view text) {
    const std::span copy = arena_.make_span<char>(text.size() + 1);
    std::ranges::copy(text, copy.begin());
    return copy.data();
  }

  template <class Item>
  ir::Vec<Item>& list() {
    return *arena_.make<ir::Vec<Item>>(arena_);
  }

  template <class Item>
  static void publish(const ir::Vec<Item>& items, const Item*& pointer, uint32_t& count) {
    pointer = items.data();
    count = ir::size32(items);
  }

  void add_resources(const translator::Declarations& declared) {
    auto& all = list<dovetail_declared_resource>();
    for (const translator::DeclaredResource& resource : declared.resources) {
      const ir::Resource& view = resource.view;
      if (view.origin != ir::ResourceOrigin::Descriptor) continue;
      all.push_back({.name = keep(declared.shader.name(view.name)),
                     .block_name = keep(resource.block_name),
                     .set = view.set,
                     .binding = view.binding,
                     .type = descriptor_type_of(resource),
                     .count = view.count == ir::kUnbounded ? DOVETAIL_UNBOUNDED : view.count,
                     .kind = static_cast<dovetail_resource_kind>(view.kind),
                     .read_only = !view.storage || view.read_only,
                     .used = resource.is_used,
                     .bytes = resource.end_byte,
                     .array_stride = resource.array_stride,
                     .image_format = resource.image_format,
                     .attachment_index = resource.attachment_index});
    }
    publish(all, resources, resource_count);
  }

  // A module with several entry points may have a block for each.
  void add_push_constants(const translator::Declarations& declared) {
    const auto is_block = [](const auto& resource) {
      return resource.view.origin == ir::ResourceOrigin::PushConstants;
    };
    const bool uses_one =
        std::ranges::any_of(declared.resources, [&](const auto& r) { return is_block(r) && r.is_used; });
    uint32_t first = ~0U;
    uint32_t end = 0;
    for (const translator::DeclaredResource& block : declared.resources) {
      if (!is_block(block) || block.is_used != uses_one) continue;
      first = std::min(first, block.first_byte & ~3U);
      end = std::max(end, (block.end_byte + 3) & ~3U);
    }
    push_constant_offset = std::min(first, end);
    push_constant_size = end - push_constant_offset;
  }

  // Joins the ports of one variable at one location, which follow each other.
  void add_variables(const ir::Shader& shader, std::span<const ir::Port> ports,
                     const dovetail_declared_variable*& pointer, uint32_t& count) {
    auto& all = list<dovetail_declared_variable>();
    const auto variable_of = [](const ir::Port& port) { return std::tuple(port.word, port.name, port.location); };
    const ir::Port* previous = nullptr;
    for (const ir::Port& port : ports) {
      if (port.built_in != ir::BuiltIn::None) continue;
      if (previous == nullptr || variable_of(*previous) != variable_of(port) ||
          previous->component + 1 != port.component) {
        all.push_back({.name = keep(shader.name(port.name)),
                       .location = port.location,
                       .first_component = port.component,
                       .type = port.declared_float ? DOVETAIL_CONSTANT_FLOAT
                               : port.is_signed    ? DOVETAIL_CONSTANT_SIGNED
                                                   : DOVETAIL_CONSTANT_UNSIGNED,
                       .bits = port.declared_bits,
                       .per_patch = port.rate == ir::Rate::Patch,
                       .blend_index = port.blend_index});
      }
      ++all.back().component_count;
      previous = &port;
    }
    publish(all, pointer, count);
  }

  ir::Arena arena_;
};

OwnedDeclarations* create_declarations(const dovetail_declarations_desc& desc) {
  require_unused(desc.reserved, "desc");
  const dovetail_stage_desc& stage = required(desc.stage, "stage");
  const dovetail_pipeline_desc alone{
      .stages = &stage, .libraries = desc.libraries, .stage_count = 1, .library_count = desc.library_count};
  check_request(alone);

  const DefaultFloatMode float_mode;
  ir::Arena scratch(memory_source(desc.allocator));
  const translator::Module& module = module_of(scratch, stage);
  const uint32_t entry = choose_entry_point(module, stage.stage, stage.entry_point);
  return create_object<OwnedDeclarations>(
      scratch.source(), translator::entry_points(module)[entry],
      translator::read_declarations(scratch, module, entry, translator_options(scratch, alone, stage)));
}

}  // namespace
}  // namespace dovetail::service

dovetail_status dovetail_declarations_create(const dovetail_declarations_desc* desc,
                                             const dovetail_declarations** declarations, dovetail_error* error) {
  using namespace dovetail::service;
  return guarded(error, [&] {
    required(declarations, "declarations") = nullptr;
    *declarations = create_declarations(read_desc(desc));
  });
}

void dovetail_declarations_destroy(const dovetail_declarations* declarations) {
  using dovetail::service::OwnedDeclarations;
  dovetail::service::destroy_object(static_cast<OwnedDeclarations*>(const_cast<dovetail_declarations*>(declarations)));
}
