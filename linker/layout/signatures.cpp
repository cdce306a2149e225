#include "linker/layout/signatures.h"

#include <algorithm>
#include <utility>

#include "ir/limits.h"
#include "linker/cross_stage/matching.h"
#include "linker/ports.h"

namespace dovetail::linker {
namespace {

using ir::ComponentType;
using ir::SignatureElement;

ComponentType declared_type(const Port& port) {
  return port.type == Type::F32 ? ComponentType::F32 : port.is_signed ? ComponentType::I32 : ComponentType::U32;
}

uint8_t rows_of(std::span<const SignatureElement> signature) {
  uint8_t rows = 0;
  for (const SignatureElement& element : signature) {
    if (element.row != ir::kUnallocated) rows = std::max(rows, static_cast<uint8_t>(element.row + element.rows));
  }
  return rows;
}

void check_one_type(const SignatureElement& element, const Port& port, const char* what) {
  if ((element.type == ComponentType::F32) != (port.type == Type::F32)) {
    fail(ErrorKind::Invalid, port.word, "the %s at location %u mixes floats and integers", what, port.location);
  }
}

// One element and one row for each location that is read, or each piece of it, in their order.
void lay_out_vertex_inputs(const PipelineState& state, Unit& unit, Vec<VertexInput>& layout) {
  Shader& shader = *unit.shader;
  const auto is_in_pieces = [&](const Port& port) {
    return state.vertex_conversions[port.location % ir::limits::kLocations].piece_bytes != 0;
  };
  const auto column_of = [&](const Port& port) { return is_in_pieces(port) ? uint8_t{0} : port.component; };
  const auto find_input = [&](const Port& port) -> VertexInput& {
    const std::pair place(port.location, is_in_pieces(port) ? port.component : uint8_t{0});
    const auto place_of = [](const VertexInput& input) { return std::pair(input.location, input.piece); };
    const auto found = std::ranges::lower_bound(layout, place, {}, place_of);
    if (found != layout.end() && place_of(*found) == place) return *found;
    return *layout.insert(found, {.location = place.first, .piece = place.second});
  };
  for (const PortId i : shader.inputs.ids()) {
    const Port& port = shader.inputs[i];
    if (port.built_in != BuiltIn::None || !unit.reads(i)) continue;
    VertexInput& input = find_input(port);
    input.components |= 1U << column_of(port);
    input.type = declared_type(port);
  }
  if (layout.size() > ir::limits::kLocations) {
    fail(ErrorKind::OverLimit, 0, "unaligned vertex attributes need %u input elements, but D3D12 allows at most %u",
         size32(layout), ir::limits::kLocations);
  }
  for (VertexInput& input : layout) {
    input.row = static_cast<uint8_t>(shader.input_signature.size());
    shader.input_signature.push_back({.semantic_index = input.semantic_index(), .type = input.type, .row = input.row});
  }
  for (const PortId i : shader.inputs.ids()) {
    if (!unit.reads(i)) continue;
    Port& port = shader.inputs[i];
    SignatureElement shape{.type = ComponentType::U32, .row = static_cast<uint8_t>(shader.input_signature.size())};
    if (port.built_in == BuiltIn::None) {
      shape.semantic_index = find_input(port).semantic_index();
    } else {
      shape.semantic = port.built_in == BuiltIn::VertexIndex ? Semantic::VertexId : Semantic::InstanceId;
    }
    place_port(shader.input_signature, port, shape, 0, column_of(port));
    check_one_type(shader.input_signature[port.element], port, "vertex attribute");
  }
}

Semantic fragment_output_semantic(const ir::Modes& modes, BuiltIn built_in) {
  if (built_in == BuiltIn::SampleMask) return Semantic::Coverage;
  if (built_in == BuiltIn::FragStencilRef) return Semantic::StencilRef;
  if (modes.depth == ir::DepthMode::Greater) return Semantic::DepthGreaterEqual;
  return modes.depth == ir::DepthMode::Less ? Semantic::DepthLessEqual : Semantic::Depth;
}

void lay_out_fragment_outputs(Unit& unit) {
  Shader& shader = *unit.shader;
  for (const PortId i : shader.outputs.ids()) {
    if (!unit.writes(i)) continue;
    Port& port = shader.outputs[i];
    if (port.built_in != BuiltIn::None) {
      const SignatureElement shape{fragment_output_semantic(shader.modes, port.built_in), 0, varying_type(port)};
      place_port(shader.output_signature, port, shape, 0, 0);
      continue;
    }
    const auto target = static_cast<uint8_t>(port.location + port.blend_index);
    place_port(shader.output_signature, port,
               {.semantic = Semantic::Target, .semantic_index = target, .type = declared_type(port), .row = target}, 0,
               port.component);
    check_one_type(shader.output_signature[port.element], port, "colour output");
  }
}

// The output that has a place in the producer's signature and feeds the input, or null.
const Port* find_placed_output(const Unit& unit, PortId input) {
  const ir::Ports& outputs = unit.producer->shader->outputs;
  const Port& port = unit.shader->inputs[input];
  PortId output = unit.source(input).output;
  if (port.built_in == BuiltIn::FragCoord) output = find_port(outputs, BuiltIn::Position, port.component);
  if (port.built_in == BuiltIn::ShadingRate || port.built_in == BuiltIn::FrontFacing) {
    output = find_port(outputs, port.built_in);
  }
  if (!output) return nullptr;
  return outputs[output].element != ir::kNoElement && outputs[output].stream == 0 ? &outputs[output] : nullptr;
}

// The consumer declares all that reaches it, read or not, and in the same order. D3D12 always wants that of a domain
// shader, and under view instancing it compares the two lists of any edge entry by entry (DXC's
// ViewIDPipelineValidation.inl).
void copy_signatures(Unit& unit) {
  Shader& shader = *unit.shader;
  const Shader& producer = *unit.producer->shader;
  // Packing puts stream 0 first, so the elements keep their numbers.
  shader.input_signature = producer.output_signature;
  shader.input_signature.erase_if([](const SignatureElement& element) { return element.stream != 0; });
  if (producer.stage == Stage::TessControl) shader.patch_signature = producer.patch_signature;
  if (producer.stage == Stage::Mesh) {
    for (SignatureElement element : producer.patch_signature) {
      if (element.semantic == Semantic::CullPrimitive) continue;
      element.row = static_cast<uint8_t>(element.row + rows_of(producer.output_signature));
      shader.input_signature.push_back(element);
    }
  }
  for (const PortId i : shader.inputs.ids()) {
    const Port* output = unit.reads(i) ? find_placed_output(unit, i) : nullptr;
    if (output == nullptr) continue;
    Port& input = shader.inputs[i];
    if (output->rate == Rate::Primitive) {
      place_port(shader.input_signature, input, producer.patch_signature[output->element], 0, output->column);
    } else {
      input.element = output->element;
      input.row = output->row;
      input.column = output->column;
    }
  }
}

// What the rasteriser generates may not overlap anything that the stage before writes.
void place_generated_inputs(Unit& unit) {
  Shader& shader = *unit.shader;
  uint8_t row = rows_of(shader.input_signature);
  uint8_t column = 0;
  // In the order that a row must hold them.
  for (const BuiltIn built_in :
       {BuiltIn::FragCoord, BuiltIn::ShadingRate, BuiltIn::PrimitiveId, BuiltIn::FrontFacing}) {
    const size_t elements = shader.input_signature.size();
    for (const PortId i : shader.inputs.ids()) {
      Port& port = shader.inputs[i];
      if (port.built_in != built_in || !unit.reads(i) || port.element != ir::kNoElement) continue;
      SignatureElement shape{rasterizer_semantic(built_in), 0, varying_type(port), port.interpolation, row, column};
      if (built_in == BuiltIn::FragCoord) shape.columns = kColumns;
      place_port(shader.input_signature, port, shape, 0, port.component);
    }
    if (shader.input_signature.size() != elements) ++(built_in == BuiltIn::FragCoord ? row : column);
  }
}

// The elements that are listed but take no row.
void list_unallocated_inputs(Unit& unit) {
  Shader& shader = *unit.shader;
  Vec<SignatureElement>& signature = shader.input_signature;
  if (shader.stage == Stage::Geometry && unit.reads_primitive_id) {
    signature.push_back({Semantic::PrimitiveId, 0, ComponentType::U32});
  }
  if (shader.stage != Stage::Fragment) return;
  uint8_t index = 0;
  for (const BuiltIn built_in : {BuiltIn::BaryCoord, BuiltIn::BaryCoordNoPerspective}) {
    const size_t elements = signature.size();
    for (const PortId i : shader.inputs.ids()) {
      Port& port = shader.inputs[i];
      if (port.built_in != built_in || !unit.reads(i)) continue;
      const SignatureElement shape{.semantic = Semantic::Barycentrics,
                                   .semantic_index = index,
                                   .interpolation = port.interpolation,
                                   .columns = 3};
      place_port(signature, port, shape, 0, port.component);
    }
    if (signature.size() != elements) ++index;
  }
  // This also keeps the shader at sample rate when the input that asked for it has gone.
  if (shader.modes.sample_rate)
    signature.push_back({Semantic::SampleIndex, 0, ComponentType::U32, Interpolation::Constant});
}

void lay_out_inputs(Pipeline& pipeline, Unit& unit) {
  if (unit.stage() == Stage::Vertex) {
    lay_out_vertex_inputs(pipeline.state, unit, pipeline.result.vertex_inputs);
  } else if (unit.producer == nullptr) {
    place_inputs_by_location(pipeline.options, unit);
  } else {
    copy_signatures(unit);
    if (unit.stage() == Stage::Fragment) place_generated_inputs(unit);
  }
  list_unallocated_inputs(unit);
  if (rows_of(unit.shader->input_signature) > ir::limits::kLocations) {
    fail(ErrorKind::OverLimit, 0, "the inputs need more than the %u rows of a D3D12 signature", ir::limits::kLocations);
  }
}

void lay_out_outputs(const PipelineState& state, Unit& unit) {
  if (unit.stage() == Stage::Fragment) {
    lay_out_fragment_outputs(unit);
  } else if (unit.open_outputs) {
    place_outputs_by_location(state, unit);
  } else {
    pack_outputs(unit);
  }
}

}  // namespace

void place_port(Vec<SignatureElement>& signature, Port& port, const SignatureElement& shape, uint8_t row,
                uint8_t column) {
  const auto is_same = [&](const SignatureElement& element) {
    return element.semantic == shape.semantic && element.semantic_index == shape.semantic_index &&
           element.stream == shape.stream;
  };
  const auto index = static_cast<size_t>(std::ranges::find_if(signature, is_same) - signature.begin());
  if (index == ir::kNoElement) fail(ErrorKind::OverLimit, port.word, "a signature has too many elements");
  if (index == signature.size()) signature.push_back(shape);
  signature[index].columns = std::max(signature[index].columns, static_cast<uint8_t>(column + 1));
  port.element = static_cast<uint8_t>(index);
  port.row = row;
  port.column = column;
}

Vec<SignatureElement>& output_signature_of(Shader& shader, const Port& port) {
  return port.rate == Rate::Vertex ? shader.output_signature : shader.patch_signature;
}

Vec<SignatureElement>& input_signature_of(Shader& shader, const Port& port) {
  return port.rate == Rate::Patch ? shader.patch_signature : shader.input_signature;
}

void check_distance_count(uint32_t count, uint32_t word) {
  if (count <= ir::limits::kDistances) return;
  fail(ErrorKind::OverLimit, word, "%u clip and cull distances are over D3D12's limit of %u", count,
       ir::limits::kDistances);
}

ComponentType varying_type(const Port& port) {
  return port.type == Type::F32 ? ComponentType::F32 : ComponentType::U32;
}

uint8_t declare_tess_factors(Shader& shader) {
  const uint8_t outer = tess_factor_count(shader.modes.domain, BuiltIn::TessLevelOuter);
  const uint8_t inner = tess_factor_count(shader.modes.domain, BuiltIn::TessLevelInner);
  Vec<SignatureElement>& signature = shader.patch_signature;
  signature.push_back({.semantic = Semantic::TessFactor, .row = 0, .column = kColumns - 1, .rows = outer});
  if (inner != 0) {
    signature.push_back({.semantic = Semantic::InsideTessFactor, .row = outer, .column = kColumns - 1, .rows = inner});
  }
  return static_cast<uint8_t>(outer + inner);
}

bool place_fixed_varying(Shader& shader, Port& port) {
  if (port.built_in == BuiltIn::CullPrimitive) {
    const SignatureElement shape{Semantic::CullPrimitive, 0, ComponentType::Bool, Interpolation::Constant};
    place_port(shader.patch_signature, port, shape, 0, 0);
    return true;
  }
  if (!is_tess_factor(shader, port)) return port.built_in == BuiltIn::PrimitiveIndex;
  port.element = port.built_in == BuiltIn::TessLevelOuter ? 0 : 1;
  port.row = port.component;
  return true;
}

void lay_out_signatures(Pipeline& pipeline) {
  for (Unit& unit : pipeline.units) {
    if (unit.stage() == Stage::Compute || unit.stage() == Stage::Task) continue;
    ir::within_stage(unit.stage(), [&] {
      if (unit.stage() != Stage::Mesh) lay_out_inputs(pipeline, unit);
      lay_out_outputs(pipeline.state, unit);
    });
  }
  for (const Unit& unit : pipeline.units) {
    if (unit.consumer != nullptr) ir::within_stage(unit.stage(), [&] { check_edge(unit); });
  }
}

}  // namespace dovetail::linker
