// PSV0, in the layout that the validator's version selects (DXC's DxilPipelineStateValidation.h).
#include <algorithm>

#include "dxil_emit/container/parts.h"

namespace dovetail::dxil {
namespace {

using ir::ResourceClass;
using ir::Semantic;
using ir::Stage;

constexpr uint32_t kElementBytes = 16;

constexpr uint32_t layout_version(uint32_t validator) {
  return validator < 1 ? 0 : validator < 6 ? 1 : validator < 8 ? 2 : 3;
}

bool runs_per_sample(const Signature& inputs) {
  return std::ranges::any_of(inputs.elements, [](const ir::SignatureElement& element) {
    return element.semantic == Semantic::SampleIndex || element.interpolation >= ir::Interpolation::LinearSample;
  });
}

bool writes_depth(const Signature& outputs) {
  return std::ranges::any_of(outputs.elements, [](const ir::SignatureElement& element) {
    return element.semantic >= Semantic::Depth && element.semantic <= Semantic::DepthGreaterEqual;
  });
}

uint32_t resource_type(const ir::Resource& resource) {
  enum : uint32_t { kSampler = 1, kCbv, kTypedSrv, kRawSrv, kTypedUav = 6, kRawUav };
  switch (resource.resource_class) {
    case ResourceClass::Srv: return is_typed(resource.kind) ? kTypedSrv : kRawSrv;
    case ResourceClass::Uav: return is_typed(resource.kind) ? kTypedUav : kRawUav;
    case ResourceClass::Cbv: return kCbv;
    default: return kSampler;
  }
}

class PipelineStateWriter {
 public:
  PipelineStateWriter(ContainerWriter& out, const ShaderDescription& description)
      : out_(out),
        description_(description),
        stage_(description.shader.stage),
        modes_(description.shader.modes),
        signatures_{&description.inputs, &description.outputs, &description.patch},
        version_(layout_version(description.module.validator)),
        places_(description.shader.arena()) {}

  void write() {
    constexpr std::array<uint32_t, 4> kInfoBytes = {24, 36, 48, 52};
    out_.words(kInfoBytes[version_]);
    write_stage_info();
    out_.words(modes_.wave_size, modes_.wave_size != 0 ? modes_.wave_size : ~0U);
    if (version_ >= 1) write_signature_info();
    if (version_ >= 2) {
      for (const uint32_t size : modes_.workgroup_size) out_.words(has_workgroups(stage_) ? size : 0);
    }
    uint8_t* entry_name = out_.position();
    if (version_ >= 3) out_.words(0);
    write_resources();
    if (version_ == 0) return;
    write_strings(entry_name);
    write_semantic_indices();
    write_elements();
    write_view_tables(out_, description_);
  }

 private:
  // Of an element's name and indices, in their tables.
  struct Place {
    uint32_t name;
    uint32_t indices;
  };

  // A union of four words.
  void write_stage_info() {
    const Signature& outputs = description_.outputs;
    const bool position = outputs.has(Semantic::Position);
    switch (stage_) {
      case Stage::Vertex: return out_.words(position, 0, 0, 0);
      case Stage::TessControl:
        return out_.words(modes_.input_vertices, modes_.output_vertices, modes_.domain, tessellator_output(modes_));
      case Stage::TessEval: return out_.words(modes_.input_vertices, position, modes_.domain, 0);
      case Stage::Geometry:
        return out_.words(modes_.input_primitive, modes_.output_primitive, std::max(description_.stream_mask, 1U),
                          position);
      case Stage::Task: return out_.words(description_.payload_bytes, 0, 0, 0);
      case Stage::Mesh:
        return out_.words(description_.shared_bytes, 0, description_.payload_bytes,
                          modes_.output_vertices | modes_.output_primitives << 16);
      case Stage::Fragment:
        out_.bytes(writes_depth(outputs), runs_per_sample(description_.inputs), 0, 0);
        return out_.words(0, 0, 0);
      case Stage::Compute: return out_.words(0, 0, 0, 0);
      default: ir::fail(ir::ErrorKind::Unsupported, 0, "a ray-tracing shader needs a DXIL library");
    }
  }

  void write_signature_info() {
    out_.bytes(info(stage_).dxil_kind, description_.flags.has(Flag::ViewId));
    if (stage_ == Stage::Geometry) {
      out_.bytes(modes_.output_vertices, modes_.output_vertices >> 8);
    } else {
      out_.bytes(description_.patch.rows(), stage_ == Stage::Mesh ? mesh_topology(modes_) : 0);
    }
    for (const Signature* signature : signatures_) out_.bytes(signature->elements.size());
    out_.bytes(description_.inputs.rows());
    for (uint32_t stream = 0; stream < kStreams; ++stream) {
      out_.bytes(stream == 0 || stage_ == Stage::Geometry ? description_.outputs.rows(stream) : 0);
    }
  }

  void write_resources() {
    out_.words(description_.module.resources.declarations.size());
    if (description_.module.resources.declarations.empty()) return;
    out_.words(version_ >= 2 ? 24 : 16);
    for (const ResourceClass one :
         {ResourceClass::Cbv, ResourceClass::Sampler, ResourceClass::Srv, ResourceClass::Uav}) {
      for (const ir::ResourceId id : description_.module.resources.declared(one)) {
        const ir::Resource& resource = description_.shader.resources[id];
        out_.words(resource_type(resource), resource.space, resource.base_register, last_register(resource));
        if (version_ >= 2) out_.words(resource.kind, description_.module.resources.uses[id].has_atomic64);
      }
    }
  }

  // System values have the empty name, and every other element its own copy of one.
  void write_strings(uint8_t* entry_name) {
    out_.words(0);
    uint8_t* table = out_.position();
    const auto add = [&](std::string_view text) {
      const uint32_t offset = out_.size_from(table);
      out_.text(text);
      out_.bytes(0);
      return offset;
    };
    add("");
    for (const Signature* signature : signatures_) {
      for (size_t id = 0; id < signature->elements.size(); ++id) {
        places_.push_back({signature->elements[id].semantic == Semantic::User ? add(signature->name(id)) : 0, 0});
      }
    }
    if (version_ >= 3) ContainerWriter::store(entry_name, add(description_.symbol));
    out_.pad_from(table);
    ContainerWriter::store(table - 4, out_.size_from(table));
  }

  // An element reuses the first run of the table that matches its own.
  void write_semantic_indices() {
    Buffer<uint32_t> table(description_.shader.arena(), places_.size());
    Place* place = places_.begin();
    for (const Signature* signature : signatures_) {
      for (const ir::SignatureElement& element : signature->elements) {
        const auto matches_at = [&](uint32_t start) {
          uint32_t row = 0;
          while (row < element.rows && start + row < table.size() && table[start + row] == element.semantic_index + row)
            ++row;
          return row == element.rows;
        };
        uint32_t start = 0;
        while (start < table.size() && !matches_at(start)) ++start;
        if (start == table.size()) {
          for (uint32_t row = 0; row < element.rows; ++row) table.push_back(element.semantic_index + row);
        }
        (place++)->indices = start;
      }
    }
    out_.words(table.size());
    for (const uint32_t index : table) out_.words(index);
  }

  void write_elements() {
    constexpr uint32_t kAllocated = 0x40;
    if (places_.empty()) return;
    out_.words(kElementBytes);
    const Place* place = places_.begin();
    for (const Signature* signature : signatures_) {
      for (const ir::SignatureElement& element : signature->elements) {
        const bool allocated = element.row != ir::kUnallocated;
        out_.words(place->name, place->indices);
        out_.bytes(element.rows, allocated ? element.row : 0,
                   element.columns | (allocated ? kAllocated | uint32_t{element.column} << 4 : 0), element.semantic,
                   register_type(element.type, description_.module.validator), element.interpolation,
                   element.stream << 4, 0);
        ++place;
      }
    }
  }

  ContainerWriter& out_;
  const ShaderDescription& description_;
  Stage stage_;
  const ir::Modes& modes_;
  std::array<const Signature*, 3> signatures_;
  uint32_t version_;
  Buffer<Place> places_;
};

}  // namespace

size_t pipeline_state_bound(const ShaderDescription& description) {
  constexpr size_t kFixed = 96, kPerResource = 24, kPerElement = kElementBytes + 12 + 16;
  const size_t elements =
      description.inputs.elements.size() + description.outputs.elements.size() + description.patch.elements.size();
  return kFixed + description.symbol.size() + kPerResource * description.module.resources.declarations.size() +
         kPerElement * elements + view_tables_bound(description);
}

void write_pipeline_state(ContainerWriter& out, const ShaderDescription& description) {
  PipelineStateWriter(out, description).write();
}

}  // namespace dovetail::dxil
