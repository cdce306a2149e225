#include "dxil_emit/describe/description.h"

#include <algorithm>

#include "ir/base/error.h"

namespace dovetail::dxil {

using ir::Semantic;
using ir::Stage;

bool Signature::has(Semantic semantic) const {
  return std::ranges::any_of(elements, [&](const ir::SignatureElement& one) { return one.semantic == semantic; });
}

uint32_t Signature::rows(uint32_t stream) const {
  uint32_t count = 0;
  for (const ir::SignatureElement& element : elements) {
    if (element.row == ir::kUnallocated || element.stream != stream) continue;
    count = std::max<uint32_t>(count, element.row + element.rows);
  }
  return count;
}

uint32_t Signature::scalars() const {
  uint32_t count = 0;
  for (const ir::SignatureElement& element : elements) count += uint32_t{element.rows} * element.columns;
  return count;
}

uint32_t Signature::name_slot(size_t id) const {
  const ir::SignatureElement& element = elements[id];
  return element.semantic == Semantic::User && element.column != 0 ? kNameSlots - element.column
                                                                   : static_cast<uint32_t>(element.semantic);
}

const char* semantic_name(Semantic semantic) {
  switch (semantic) {
    case Semantic::User: break;
    case Semantic::VertexId: return "SV_VertexID";
    case Semantic::InstanceId: return "SV_InstanceID";
    case Semantic::Position: return "SV_Position";
    case Semantic::RenderTargetArrayIndex: return "SV_RenderTargetArrayIndex";
    case Semantic::ViewportArrayIndex: return "SV_ViewportArrayIndex";
    case Semantic::ClipDistance: return "SV_ClipDistance";
    case Semantic::CullDistance: return "SV_CullDistance";
    case Semantic::PrimitiveId: return "SV_PrimitiveID";
    case Semantic::SampleIndex: return "SV_SampleIndex";
    case Semantic::IsFrontFace: return "SV_IsFrontFace";
    case Semantic::Coverage: return "SV_Coverage";
    case Semantic::Target: return "SV_Target";
    case Semantic::Depth: return "SV_Depth";
    case Semantic::DepthLessEqual: return "SV_DepthLessEqual";
    case Semantic::DepthGreaterEqual: return "SV_DepthGreaterEqual";
    case Semantic::StencilRef: return "SV_StencilRef";
    case Semantic::TessFactor: return "SV_TessFactor";
    case Semantic::InsideTessFactor: return "SV_InsideTessFactor";
    case Semantic::Barycentrics: return "SV_Barycentrics";
    case Semantic::ShadingRate: return "SV_ShadingRate";
    case Semantic::CullPrimitive: return "SV_CullPrimitive";
  }
  return "TEXCOORD";
}

// The validator sorts its own entries by register and name with std::sort, and then compares bytes. From 1.7 equal
// names are stored once, and each C++ library orders such ties differently. D3D12 ignores case, so other spellings
// break the ties. They follow from the column alone, because after a mesh shader vkd3d-proton does not ignore it.
std::string_view Signature::name(size_t id) const {
  static constexpr std::array<std::string_view, 4> kByColumn = {"TEXCOORD", "Texcoord", "TexCoord", "texcoord"};
  const ir::SignatureElement& element = elements[id];
  return element.semantic == Semantic::User ? kByColumn[element.column] : semantic_name(element.semantic);
}

ShaderDescription::ShaderDescription(ModuleDescription& outer, const ir::Shader& source, const ir::Liveness& live)
    : module(outer),
      shader(source),
      liveness(live),
      inputs(source.arena(), source.input_signature, true),
      outputs(source.arena(), source.output_signature, false),
      patch(source.arena(), source.patch_signature, source.stage == Stage::TessEval),
      view_state(source.arena()),
      view_tables(source.arena()) {}

std::span<const ir::RayVariableId> ShaderDescription::parameters() const {
  return std::span(incoming).first(has_any(shader.stage, ir::kTakesAttributes) ? 2
                                   : has_any(shader.stage, ir::kIsCalled)      ? 1
                                                                               : 0);
}

uint32_t ShaderDescription::parameter_bytes(size_t position) const {
  return incoming[position] ? 4 * shader.ray_variables[incoming[position]].fields : 0;
}

ResourceTable::ResourceTable(const ir::Shader& shader, const LiveResources& live)
    : all(shader.resources), uses(all.size(), shader.arena()), declarations(shader.arena()) {
  for (uint32_t resource_class = 0; resource_class + 1 < class_starts.size(); ++resource_class) {
    for (const ir::ResourceId id : all.ids()) {
      if (static_cast<uint32_t>(all[id].resource_class) != resource_class) continue;
      uses[id].is_live = live[id] != 0;
      if (!uses[id].is_live || all[id].in_heap) continue;
      uses[id].range = declarations.size() - class_starts[resource_class];
      declarations.push_back(id);
    }
    class_starts[resource_class + 1] = declarations.size();
  }
}

std::span<const ir::ResourceId> ResourceTable::declared(ir::ResourceClass resource_class) const {
  const auto at = static_cast<size_t>(resource_class);
  return declarations.slice(class_starts[at], class_starts[at + 1] - class_starts[at]);
}

void ModuleDescription::raise_model(uint32_t minor, const char* feature, uint32_t word) {
  if (minor > target.max_shader_model) {
    ir::fail(ir::ErrorKind::Unsupported, word, "%s needs shader model 6.%u, but the target allows only 6.%u", feature,
             minor, target.max_shader_model);
  }
  need_validator(minor, feature, word);
  model = minor;
}

void ModuleDescription::need_validator(uint32_t minor, const char* feature, uint32_t word) {
  if (target.validator && minor > *target.validator) {
    ir::fail(ir::ErrorKind::Unsupported, word, "%s needs validator 1.%u, but the target is validator 1.%u", feature,
             minor, *target.validator);
  }
  validator = std::max(validator, minor);
}

uint32_t tessellator_output(const ir::Modes& modes) {
  enum : uint32_t { kPoint = 1, kLine, kClockwise, kCounterClockwise };
  if (modes.point_mode) return kPoint;
  if (modes.domain == ir::TessDomain::Isolines) return kLine;
  return modes.winding == ir::TessWinding::Clockwise ? kClockwise : kCounterClockwise;
}

uint32_t mesh_topology(const ir::Modes& modes) { return modes.output_primitive == ir::OutputPrimitive::Lines ? 1 : 2; }

uint32_t input_vertex_count(const ir::Shader& shader) {
  constexpr std::array<uint8_t, 8> kOfPrimitive = {0, 1, 2, 3, 0, 0, 4, 6};
  if (shader.stage != Stage::Geometry) return shader.modes.input_vertices;
  return kOfPrimitive[static_cast<size_t>(shader.modes.input_primitive)];
}

uint32_t last_register(const ir::Resource& resource) {
  return resource.count == ir::kUnbounded ? ~0U : resource.base_register + resource.count - 1;
}

uint32_t constant_bytes(const ir::Resource& resource) { return ((std::max(resource.bytes, 1U) - 1) | 15) + 1; }

uint32_t component_count(const ir::Resource& resource) {
  if (has_64_bit_texels(resource)) return 1;
  return resource.components == 0 ? 4 : resource.components;
}

ir::ComponentType declared_component_type(const ir::Resource& resource) {
  return has_64_bit_texels(resource) ? ir::ComponentType::U32 : resource.component_type;
}

// The validator takes a resource's component count from its type, and otherwise only asks that it be a struct.
TypeId resource_struct(TypeTable& types, const ir::Resource& resource, bool is_numbered) {
  using ir::ComponentType, ir::Type;
  TypeId member = types.of(Type::I32);
  if (resource.resource_class == ir::ResourceClass::Cbv) {
    member = types.array(types.of(Type::F32), constant_bytes(resource) / 4);
  } else if (is_typed(resource.kind)) {
    const ComponentType component = resource.component_type;
    if (component >= ComponentType::F32) member = types.of(Type::F32);
    if (has_64_bit_texels(resource)) member = types.of(Type::I64);
    if (component_count(resource) > 1) member = types.vector(member, component_count(resource));
  }
  return types.structure(StructName::Resource, {&member, 1}, is_numbered ? member : 0);
}

TypeId ray_struct(TypeTable& types, const ir::Shader& shader, const ir::RayVariable& variable) {
  Buffer<TypeId> members(shader.arena(), variable.fields);
  for (uint32_t at = 0; at < variable.fields; ++at) members.push_back(types.of(shader.arrays[variable.field(at)].type));
  const StructName name = variable.channel == ir::RayChannel::Payload    ? StructName::RayPayload
                          : variable.channel == ir::RayChannel::Callable ? StructName::CallableData
                                                                         : StructName::HitAttributes;
  return types.structure(name, members, variable.layout + 1U);
}

}  // namespace dovetail::dxil
