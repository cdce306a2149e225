#include "linker/ports.h"

namespace dovetail::linker {

PortId find_port(const ir::Ports& ports, BuiltIn built_in, uint8_t component) {
  for (const PortId i : ports.ids()) {
    if (ports[i].built_in == built_in && ports[i].component == component) return i;
  }
  return {};
}

PortId ensure_output(Shader& shader, BuiltIn built_in, uint8_t component, Type type, Rate rate) {
  const PortId found = find_port(shader.outputs, built_in, component);
  if (found) return found;
  return shader.outputs.add(
      {.built_in = built_in,
       .type = type,
       .component = component,
       .rate = rate,
       .declared_float = type == Type::F32,
       .arrayed = rate != Rate::Patch && (shader.stage == Stage::Mesh || shader.stage == Stage::TessControl)});
}

PortId separate_capture(Shader& shader, PortId output) {
  Port copy = shader.outputs[output];
  ir::String name(shader.arena());
  append_name(name, shader, copy);
  copy.name = shader.add_name(name += ", as captured");
  copy.built_in = BuiltIn::None;
  copy.location = kNoLocation;
  shader.outputs[output].capture_buffer = ir::kNotCaptured;
  return shader.outputs.add(copy);
}

uint8_t tess_factor_count(ir::TessDomain domain, BuiltIn levels) {
  const bool outer = levels == BuiltIn::TessLevelOuter;
  switch (domain) {
    case ir::TessDomain::Quads: return outer ? 4 : 2;
    case ir::TessDomain::Triangles: return outer ? 3 : 1;
    default: return outer ? 2 : 0;
  }
}

bool is_tess_factor(const Shader& shader, const Port& port) {
  return is_tess_level(port.built_in) && port.component < tess_factor_count(shader.modes.domain, port.built_in);
}

Semantic rasterizer_semantic(BuiltIn built_in) {
  switch (built_in) {
    case BuiltIn::Position:
    case BuiltIn::FragCoord: return Semantic::Position;
    case BuiltIn::ClipDistance: return Semantic::ClipDistance;
    case BuiltIn::CullDistance: return Semantic::CullDistance;
    case BuiltIn::Layer: return Semantic::RenderTargetArrayIndex;
    case BuiltIn::ViewportIndex: return Semantic::ViewportArrayIndex;
    case BuiltIn::ShadingRate: return Semantic::ShadingRate;
    case BuiltIn::PrimitiveId: return Semantic::PrimitiveId;
    case BuiltIn::FrontFacing: return Semantic::IsFrontFace;
    case BuiltIn::CullPrimitive: return Semantic::CullPrimitive;
    default: return Semantic::User;
  }
}

Semantic output_semantic(const Unit& unit, const Port& port) {
  if (is_tess_factor(*unit.shader, port)) {
    return port.built_in == BuiltIn::TessLevelOuter ? Semantic::TessFactor : Semantic::InsideTessFactor;
  }
  // vkd3d and dxil-spirv cannot take a geometry shader's SV_IsFrontFace, and a known reader needs none.
  if (port.built_in == BuiltIn::FrontFacing && unit.consumer != nullptr) return Semantic::User;
  const bool may_be_rasterized = (unit.feeds_rasterizer || may_feed_unknown_fragment_shader(unit)) && port.stream == 0;
  return may_be_rasterized ? rasterizer_semantic(port.built_in) : Semantic::User;
}

// Sm.PSConsistentInterp: conservative depth needs the position at a covered sample.
Interpolation position_interpolation(const ir::Modes& modes) {
  if (modes.sample_rate) return Interpolation::NoPerspectiveSample;
  const bool is_conservative = modes.depth == ir::DepthMode::Greater || modes.depth == ir::DepthMode::Less;
  return is_conservative ? Interpolation::NoPerspectiveCentroid : Interpolation::NoPerspective;
}

const char* name_of(BuiltIn built_in) {
  // Only the built-ins that cross an edge are ever named.
  switch (built_in) {
    case BuiltIn::Position: return "Position";
    case BuiltIn::PointSize: return "PointSize";
    case BuiltIn::PointCoord: return "PointCoord";
    case BuiltIn::ClipDistance: return "ClipDistance";
    case BuiltIn::CullDistance: return "CullDistance";
    case BuiltIn::Layer: return "Layer";
    case BuiltIn::ViewportIndex: return "ViewportIndex";
    case BuiltIn::LayerAndViewport: return "Layer and viewport";
    case BuiltIn::PrimitiveId: return "PrimitiveId";
    case BuiltIn::ShadingRate: return "ShadingRate";
    case BuiltIn::TessLevelOuter: return "TessLevelOuter";
    case BuiltIn::TessLevelInner: return "TessLevelInner";
    case BuiltIn::PrimitiveIndex: return "PrimitiveIndices";
    case BuiltIn::CullPrimitive: return "CullPrimitive";
    case BuiltIn::FrontFacing: return "FrontFacing";
    case BuiltIn::FragDepth: return "FragDepth";
    case BuiltIn::FragStencilRef: return "FragStencilRef";
    case BuiltIn::SampleMask: return "SampleMask";
    default: return "built-in";
  }
}

void append_name(ir::String& text, const Shader& shader, const Port& port) {
  if (port.built_in != BuiltIn::None) {
    text += name_of(port.built_in);
  } else if (port.name != ir::NameId{}) {
    text += shader.name(port.name);
  } else {
    text += port.location == kNoLocation ? "(added)" : "(unnamed)";
  }
}

}  // namespace dovetail::linker
