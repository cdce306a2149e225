// Questions about ports that several steps ask.
#pragma once

#include <span>

#include "linker/pipeline.h"

namespace dovetail::linker {

constexpr uint8_t kColumns = 4;
constexpr uint8_t kAlpha = 3;
// What always fits on an edge. Of a signature's 32 rows, seven may go to built-ins: see layout/locations.cpp.
constexpr int32_t kVaryingScalars = 25 * kColumns;
// The location of a varying that the linker makes up.
constexpr uint8_t kNoLocation = 0xff;

// The first port of a built-in's component, if there is one.
PortId find_port(const ir::Ports& ports, BuiltIn built_in, uint8_t component = 0);
// Adds the port if it is missing.
PortId ensure_output(Shader& shader, BuiltIn built_in, uint8_t component, Type type, Rate rate = Rate::Vertex);

// Adds a copy of a captured output, which transform feedback then takes in its place.
PortId separate_capture(Shader& shader, PortId output);

constexpr bool is_tess_level(BuiltIn built_in) {
  return built_in == BuiltIn::TessLevelOuter || built_in == BuiltIn::TessLevelInner;
}
constexpr bool is_distance(BuiltIn built_in) {
  return built_in == BuiltIn::ClipDistance || built_in == BuiltIn::CullDistance;
}
constexpr bool is_captured(const Port& port) { return port.capture_buffer != ir::kNotCaptured; }
// Built-ins first, and then by location and component.
constexpr uint32_t declaration_order(const Port& port) {
  const uint32_t variable =
      port.built_in != BuiltIn::None ? static_cast<uint32_t>(port.built_in) : 256U + port.location;
  return (variable * 2 + port.blend_index) << 8U | port.component;
}

// How many of Vulkan's outer or inner levels the domain has.
uint8_t tess_factor_count(ir::TessDomain domain, BuiltIn levels);
// Whether the port is a level that the tessellator takes. The others are ordinary patch varyings.
bool is_tess_factor(const Shader& shader, const Port& port);

inline bool may_feed_unknown_fragment_shader(const Unit& unit) {
  return unit.open_outputs && unit.stage() != Stage::TessControl;
}

// The system value that the rasteriser knows a built-in as, or User.
Semantic rasterizer_semantic(BuiltIn built_in);
// The same for an output. Between two stages before the rasteriser, all but tessellation factors are User.
Semantic output_semantic(const Unit& unit, const Port& port);
// How a fragment shader with these modes takes SV_Position.
Interpolation position_interpolation(const ir::Modes& modes);

const char* name_of(BuiltIn built_in);
// The name from the source, or failing that the built-in's or the location.
void append_name(ir::String& text, const Shader& shader, const Port& port);

}  // namespace dovetail::linker
