// The layouts and tags are those of DXC's DxilMetadataHelper.
#include "dxil_emit/describe/metadata.h"

#include <algorithm>
#include <bit>

namespace dovetail::dxil {
namespace {

using ir::ResourceClass;
using ir::Stage;
using ir::Type;

enum EntryTag : uint32_t {
  kFlagsTag = 0,
  kGeometryTag = 1,
  kDomainTag = 2,
  kHullTag = 3,
  kThreadsTag = 4,
  kBindingSpaceTag = 5,
  kPayloadSizeTag = 6,
  kAttributeSizeTag = 7,
  kShaderKindTag = 8,
  kMeshTag = 9,
  kTaskTag = 10,
  kWaveSizeTag = 11,
  kWaveRangeTag = 23,
};

// A tuple of tags and values, or null if there are none.
class Properties {
 public:
  explicit Properties(Module& module) : module_(module), nodes_(module.arena) {}

  void add(uint32_t tag, Node value) {
    nodes_.push_back(module_.number(tag));
    nodes_.push_back(value);
  }
  Node finish() { return nodes_.empty() ? Node::Null : module_.tuple(nodes_); }

 private:
  Module& module_;
  Buffer<Node> nodes_;
};

class MetadataBuilder {
 public:
  MetadataBuilder(Module& module, const ShaderDescription& description)
      : module_(module), description_(description), modes_(description.shader.modes), list_(module.arena) {}

  void build() {
    const Node resources = begin_module();
    if (!description_.view_state.empty()) name("dx.viewIdState", view_state());
    const Node signatures =
        tuple_or_null({signature(description_.inputs), signature(description_.outputs), signature(description_.patch)});
    name("dx.entryPoints", module_.tuple({module_.node(description_.entry), module_.string(description_.symbol),
                                          signatures, resources, entry_properties()}));
  }

  // The first entry point has no function, and holds what is the module's.
  void build_library(std::span<const ShaderDescription> shaders, const Flags& flags) {
    const Node resources = begin_module();
    annotate_functions(shaders);
    annotate_payloads();
    Properties properties(module_);
    if (flags.bits() != 0) properties.add(kFlagsTag, module_.node(module_.scalar(Type::I64, flags.bits())));
    list_.push_back(module_.tuple({Node::Null, module_.string(""), Node::Null, resources, properties.finish()}));
    for (const ShaderDescription& one : shaders) {
      Properties own(module_);
      own.add(kShaderKindTag, number(info(one.shader.stage).dxil_kind));
      if (one.incoming[0]) own.add(kPayloadSizeTag, number(one.parameter_bytes(0)));
      if (one.incoming[1]) own.add(kAttributeSizeTag, number(one.parameter_bytes(1)));
      own.add(kBindingSpaceTag, numbers(0U));
      list_.push_back(
          module_.tuple({module_.node(one.entry), module_.string(one.symbol), Node::Null, Node::Null, own.finish()}));
    }
    module_.name_nodes("dx.entryPoints", list_);
  }

 private:
  // Returns the resources.
  Node begin_module() {
    const uint32_t model = description_.module.model;
    const Node version = numbers(1U, model);
    name("dx.version", version);
    name("dx.valver", description_.module.validator == model ? version : numbers(1U, description_.module.validator));
    const Node profile = module_.string(info(description_.shader.stage).dxil_profile);
    name("dx.shaderModel", module_.tuple({profile, module_.number(6), module_.number(model)}));
    const Node resources = tuple_or_null({resource_list(ResourceClass::Srv), resource_list(ResourceClass::Uav),
                                          resource_list(ResourceClass::Cbv), resource_list(ResourceClass::Sampler)});
    if (resources != Node::Null) name("dx.resources", resources);
    return resources;
  }

  // For the result and each parameter: its direction, and neither a field annotation nor semantic indices.
  void annotate_functions(std::span<const ShaderDescription> shaders) {
    enum : uint32_t { kIn, kOut, kInOut, kFunctionsTag = 1 };
    const Node none = module_.tuple(std::span<const Node>());
    std::array<Node, 3> parts{};
    for (size_t at = 0; at <= description_.parameters().size(); ++at) {
      parts[at] = module_.tuple({number(std::array{kOut, kInOut, kIn}[at]), none, none});
    }
    const Node annotation = module_.tuple({parts.data(), description_.parameters().size() + 1});
    list_.push_back(number(kFunctionsTag));
    for (const ShaderDescription& one : shaders) {
      list_.push_back(module_.node(one.entry));
      list_.push_back(annotation);
    }
    name("dx.typeAnnotations", finish_list());
  }

  // The shaders of a library differ only in their attributes, so the first has all the payloads.
  void annotate_payloads() {
    constexpr uint32_t kStructTag = 0, kAccessTag = 0;
    const ir::Shader& shader = description_.shader;
    Buffer<Node> structs(module_.arena);
    Buffer<uint8_t> is_listed(module_.arena);
    for (const ir::RayVariableId id : shader.ray_variables.ids()) {
      const ir::RayVariable& variable = shader.ray_variables[id];
      const bool is_used = variable.incoming || description_.liveness.ray_variables[id] != 0;
      if (!is_used || shader.arrays[variable.field(0)].access == 0) continue;
      if (variable.layout >= is_listed.size()) is_listed.append(variable.layout + 1 - is_listed.size(), 0);
      if (std::exchange(is_listed[variable.layout], 1) != 0) continue;
      for (uint32_t at = 0; at < variable.fields; ++at) {
        // DXIL gives each user four bits, where the IR has two.
        const uint32_t access = shader.arrays[variable.field(at)].access;
        list_.push_back(
            numbers(kAccessTag, (access & 3) | (access & 0xc) << 2 | (access & 0x30) << 4 | (access & 0xc0) << 6));
      }
      const Node type = module_.node(module_.undef_of(ray_struct(module_.types, shader, variable)));
      structs.push_back(module_.tuple({number(kStructTag), type, finish_list()}));
    }
    if (!structs.empty()) module_.name_nodes("dx.dxrPayloadAnnotations", structs);
  }

  void name(std::string_view text, Node node) { module_.name_nodes(text, {&node, 1}); }
  Node byte(uint32_t value) { return module_.node(module_.i8(static_cast<uint8_t>(value))); }
  Node boolean(bool value) { return module_.node(module_.boolean(value)); }
  Node number(uint32_t value) { return module_.number(value); }
  template <class Enum>
  Node code(Enum value) {
    return number(static_cast<uint32_t>(value));
  }

  template <class... Values>
  Node numbers(Values... values) {
    return module_.tuple({number(values)...});
  }

  Node tuple_or_null(std::initializer_list<Node> nodes) {
    return std::ranges::count(nodes, Node::Null) == std::ssize(nodes) ? Node::Null : module_.tuple(nodes);
  }

  Node finish_list() {
    const Node list = list_.empty() ? Node::Null : module_.tuple(list_);
    list_.clear();
    return list;
  }

  template <class Make>
  static Node once(Node& known, Make make) {
    return known != Node::Null ? known : known = make();
  }

  TypeId resource_type(const ir::Resource& resource) {
    const TypeId one = resource_struct(module_.types, resource, false);
    return module_.types.pointer(resource.count == 1 ? one : module_.types.array(one, resource.count));
  }

  Node resource_symbol(const ir::Resource& resource, const ResourceUse& use) {
    if (use.symbol != Ref::None) return module_.node(use.symbol);
    const TypeId type = resource_type(resource);
    if (std::exchange(last_resource_type_, type) != type) last_symbol_ = module_.node(module_.undef_of(type));
    return last_symbol_;
  }

  Node view_properties(const ir::Resource& resource, const ResourceUse& use) {
    enum : uint32_t { kComponentTag = 0, kAtomic64Tag = 3 };
    const auto component =
        static_cast<uint32_t>(is_typed(resource.kind) ? declared_component_type(resource) : ir::ComponentType::I32);
    const auto make = [&] {
      Properties properties(module_);
      if (resource.kind != ir::ResourceKind::RawBuffer) properties.add(kComponentTag, number(component));
      if (use.has_atomic64) properties.add(kAtomic64Tag, number(1));
      return properties.finish();
    };
    return use.has_atomic64 || resource.kind == ir::ResourceKind::RawBuffer ? make()
                                                                            : once(component_nodes_[component], make);
  }

  Node resource_name(const ir::Resource& resource) {
    if (module_.names_resources) return module_.string(description_.shader.name(resource.name));
    return once(empty_name_, [&] { return module_.string(""); });
  }

  Node resource_node(ir::ResourceId id) {
    const ir::Resource& resource = description_.shader.resources[id];
    const ResourceUse& use = description_.module.resources.uses[id];
    std::array<Node, 11> fields = {number(use.range),
                                   resource_symbol(resource, use),
                                   !use.name.empty() ? module_.string(use.name) : resource_name(resource),
                                   number(resource.space),
                                   number(resource.base_register),
                                   number(resource.count == ir::kUnbounded ? ~0U : resource.count)};
    size_t count = 6;
    const auto finish = [&](std::initializer_list<Node> rest) {
      for (const Node field : rest) fields[count++] = field;
      return module_.tuple({fields.data(), count});
    };
    switch (resource.resource_class) {
      case ResourceClass::Srv: return finish({code(resource.kind), number(0), view_properties(resource, use)});
      case ResourceClass::Uav:
        return finish({code(resource.kind), boolean(resource.coherent), boolean(false),
                       boolean(resource.rasterizer_ordered), view_properties(resource, use)});
      case ResourceClass::Cbv: return finish({number(constant_bytes(resource)), Node::Null});
      default: return finish({number(resource.comparison ? 1 : 0), Node::Null});
    }
  }

  Node resource_list(ResourceClass resource_class) {
    for (const ir::ResourceId id : description_.module.resources.declared(resource_class))
      list_.push_back(resource_node(id));
    return finish_list();
  }

  Node semantic_indices(const ir::SignatureElement& element) {
    const auto make = [&] {
      std::array<Node, 4> indices{};
      const size_t rows = std::min<size_t>(element.rows, indices.size());
      for (uint32_t row = 0; row < rows; ++row) indices[row] = number(element.semantic_index + row);
      return module_.tuple({indices.data(), rows});
    };
    const bool is_common = element.rows == 1 && element.semantic_index < index_nodes_.size();
    return is_common ? once(index_nodes_[element.semantic_index], make) : make();
  }

  Node element_properties(const ir::SignatureElement& element, uint8_t used) {
    enum : uint32_t { kStreamTag = 0, kUsageTag = 3 };
    if (description_.module.validator < 5) used = 0;
    if (used == 0 && element.stream == 0) return Node::Null;
    const auto make = [&] {
      Properties properties(module_);
      if (element.stream != 0) properties.add(kStreamTag, number(element.stream));
      if (used != 0) properties.add(kUsageTag, number(used));
      return properties.finish();
    };
    return element.stream == 0 ? once(usage_nodes_[used], make) : make();
  }

  Node signature(const Signature& signature) {
    for (uint32_t id = 0; id < signature.elements.size(); ++id) {
      const ir::SignatureElement& element = signature.elements[id];
      const bool allocated = element.row != ir::kUnallocated;
      const auto semantic = static_cast<uint32_t>(element.semantic);
      list_.push_back(module_.tuple(
          {number(id),
           once(semantic_names_[signature.name_slot(id)], [&] { return module_.string(signature.name(id)); }),
           byte(static_cast<uint32_t>(element.type)), byte(semantic), semantic_indices(element),
           byte(static_cast<uint32_t>(element.interpolation)), number(element.rows), byte(element.columns),
           number(allocated ? element.row : ~0U), byte(allocated ? element.column : ~0U),
           element_properties(element, signature.used[id])}));
    }
    return finish_list();
  }

  Node view_state() {
    const uint32_t count = description_.view_state.size();
    for (const uint32_t word : description_.view_state) module_.elements.push_back(word);
    const TypeId type = module_.types.array(module_.types.of(Type::I32), count);
    return module_.tuple({module_.node(module_.finish_array(ValueKind::Data, type, count))});
  }

  Node threads() { return numbers(modes_.workgroup_size[0], modes_.workgroup_size[1], modes_.workgroup_size[2]); }

  Node hull_state() {
    constexpr float kMostTessellation = 64;
    return module_.tuple({module_.node(description_.patch_function), number(modes_.input_vertices),
                          number(modes_.output_vertices), code(modes_.domain), code(modes_.spacing),
                          number(tessellator_output(modes_)),
                          module_.node(module_.scalar(Type::F32, std::bit_cast<uint32_t>(kMostTessellation)))});
  }

  Node entry_properties() {
    Properties properties(module_);
    const auto payload = static_cast<uint32_t>(description_.payload_bytes);
    if (const uint64_t flags = description_.flags.bits(); flags != 0) {
      properties.add(kFlagsTag, module_.node(module_.scalar(Type::I64, flags)));
    }
    switch (description_.shader.stage) {
      case Stage::TessControl: properties.add(kHullTag, hull_state()); break;
      case Stage::TessEval:
        properties.add(kDomainTag, module_.tuple({code(modes_.domain), number(modes_.input_vertices)}));
        break;
      case Stage::Geometry:
        properties.add(kGeometryTag, module_.tuple({code(modes_.input_primitive), number(modes_.output_vertices),
                                                    number(std::max(description_.stream_mask, 1U)),
                                                    code(modes_.output_primitive), number(modes_.invocations)}));
        break;
      case Stage::Task: properties.add(kTaskTag, module_.tuple({threads(), number(payload)})); break;
      case Stage::Mesh:
        properties.add(kMeshTag,
                       module_.tuple({threads(), number(modes_.output_vertices), number(modes_.output_primitives),
                                      number(mesh_topology(modes_)), number(payload)}));
        break;
      case Stage::Compute: properties.add(kThreadsTag, threads()); break;
      default: break;
    }
    if (modes_.wave_size != 0 && description_.module.model < 8) properties.add(kWaveSizeTag, numbers(modes_.wave_size));
    if (modes_.wave_size != 0 && description_.module.model >= 8)
      properties.add(kWaveRangeTag, numbers(modes_.wave_size, 0U, 0U));
    return properties.finish();
  }

  Module& module_;
  const ShaderDescription& description_;
  const ir::Modes& modes_;
  Buffer<Node> list_;
  // Nodes that recur.
  std::array<Node, Signature::kNameSlots> semantic_names_{};
  std::array<Node, 32> index_nodes_{};
  std::array<Node, 16> usage_nodes_{};
  std::array<Node, 16> component_nodes_{};
  Node empty_name_ = Node::Null;
  Node last_symbol_ = Node::Null;
  TypeId last_resource_type_ = kNoIndex;
};

}  // namespace

void add_metadata(Module& module, const ShaderDescription& description) {
  MetadataBuilder(module, description).build();
}

void add_library_metadata(Module& module, std::span<const ShaderDescription> shaders, const Flags& flags) {
  MetadataBuilder(module, shaders[0]).build_library(shaders, flags);
}

}  // namespace dovetail::dxil
