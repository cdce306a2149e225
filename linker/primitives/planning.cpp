#include "linker/primitives/planning.h"

#include <algorithm>
#include <bitset>

#include "ir/limits.h"
#include "linker/lower/points.h"
#include "linker/ports.h"
#include "linker/primitives/added_stage.h"

namespace dovetail::linker {
namespace {

// Only stream 0 reaches the rasteriser from here on, so the chosen one changes places with it.
void choose_stream(const Options& options, Shader& geometry) {
  const uint32_t chosen = options.state.rasterized_stream;
  const auto exchanged = [&](uint64_t stream) {
    return static_cast<uint8_t>(stream == 0 ? chosen : stream == chosen ? 0 : stream);
  };
  for (Port& port : geometry.outputs) port.stream = exchanged(port.stream);
  rewrite_entry(geometry, "exchanging streams", options, ir::Algebra::Off,
                [&](Builder& b, const ir::Function& source, const ir::Marks& marks) {
                  ir::Copier copier(source, marks, b);
                  while (const Inst* inst = copier.next()) {
                    if (inst->op == Op::EmitVertex || inst->op == Op::EndPrimitive) {
                      copier.operands()[0] = b.i32(exchanged(b.bits(copier.operands()[0])));
                    }
                    copier.copy();
                  }
                });
}

// Stream output takes the primitives that the rasteriser takes, so where those change it needs a draw of its own.
void capture_apart(Pipeline& pipeline, Shader& last, const char* cause) {
  if (std::ranges::none_of(last.outputs, is_captured)) return;
  if (!pipeline.state.can_capture_apart) {
    fail(ErrorKind::Unsupported, 0,
         "in D3D12, %s cannot share a draw with transform feedback; set `can_capture_apart`, and draw twice", cause);
  }
  for (const Unit& unit : pipeline.units) {
    const Inst* write = unit.stage() != Stage::Fragment ? find_storage_write(*unit.shader) : nullptr;
    if (write == nullptr) continue;
    ir::within_stage(unit.stage(), [&] {
      fail(ErrorKind::Unsupported, write->word,
           "in D3D12, %s and transform feedback take two draws, which would write this storage twice", cause);
    });
  }
  for (Port& port : last.outputs) port.capture_buffer = ir::kNotCaptured;
  pipeline.result.captures_apart = true;
  ir::append_format(pipeline.add_notice(),
                    "%s cannot share a draw with transform feedback: capture in another, with rasteriser discard",
                    cause);
}

// Only a geometry shader sees and makes whole primitives, so one is added if need be.
Unit& geometry_stage(Pipeline& pipeline, Unit& last, Topology topology) {
  if (last.stage() == Stage::Geometry) return last;
  const auto place = pipeline.units.begin() + (&last - pipeline.units.data()) + 1;
  Unit& added = *pipeline.units.insert(place, Unit(*make_passing_stage(*last.shader, topology)));
  added.is_added = true;
  return added;
}

// A geometry shader tells the odd triangles of a strip by their ids, which a restart does not set back.
void check_last_vertex_is_known(const PipelineState& state, const Shader& last) {
  if (last.stage != Stage::Vertex) return;
  if (state.topology == Topology::Unknown) {
    fail(ErrorKind::Invalid, 0, "the last provoking vertex needs the topology, from the pipeline's state");
  }
  if (state.primitive_restart && is_triangle_strip(state.topology)) {
    fail(ErrorKind::Unsupported, 0,
         "D3D12 does not tell a shader which vertex is last in a triangle strip that may restart; draw it as a list");
  }
}

// Whether the provoking vertex decides the order in which barycentrics number a triangle's corners.
bool turns_triangles(const Shader& last, Topology topology) {
  if (last.stage == Stage::Geometry) return vertices_of(topology) == 3 && last.modes.output_vertices > 3;
  return is_triangle_strip(topology) || topology == Topology::TriangleFan;
}

// A mesh primitive's indices are turned round by one, so that the last comes first.
void turn_mesh_indices(Shader& mesh, const Shader* fragment) {
  if (tells_vertices_apart(fragment)) {
    fail(ErrorKind::Unsupported, 0,
         "D3D12 cannot take flat inputs from the last vertex of a mesh primitive and keep the order of barycentrics");
  }
  const uint32_t corners = mesh.modes.output_primitive == ir::OutputPrimitive::Lines ? 2 : 3;
  for (Port& port : mesh.outputs) {
    if (port.built_in != BuiltIn::PrimitiveIndex || port.component >= corners) continue;
    port.component = static_cast<uint8_t>((port.component + 1U) % corners);
  }
}

bool may_overflow(const Shader& last, size_t added_scalars) {
  std::bitset<ir::limits::kLocations> locations;
  for (const Port& port : last.outputs) {
    if (port.built_in == BuiltIn::None) locations.set(port.location % ir::limits::kLocations);
  }
  return locations.count() * kColumns + added_scalars > kVaryingScalars;
}

void plan_last_vertex(Pipeline& pipeline, Unit& last, Topology topology) {
  const Shader* fragment = known_fragment_shader(pipeline);
  if (last.stage() == Stage::Mesh) return turn_mesh_indices(*last.shader, fragment);
  // A flat output is captured through a copy. A layout by location has no place for one, and a full signature no room.
  const auto needs_copy = [&](const Port& port) { return is_captured(port) && is_flat(port, fragment); };
  const auto copies = static_cast<size_t>(std::ranges::count_if(last.shader->outputs, needs_copy));
  if (copies != 0 && fragment == nullptr) {
    capture_apart(pipeline, *last.shader, "the last provoking vertex of a stage apart");
  } else if (copies != 0 && pipeline.state.can_capture_apart && may_overflow(*last.shader, copies)) {
    capture_apart(pipeline, *last.shader, "the last provoking vertex of so many outputs");
  }
  geometry_stage(pipeline, last, topology).redrawing = Redrawing::FromLastVertex;
}

}  // namespace

Unit* find_last_before_rasterizer(Pipeline& pipeline) {
  const size_t count = pipeline.units.size() - (has_any(pipeline.units.back().stage(), ir::kBeforeRasteriser) ? 0 : 1);
  if (count == 0) return nullptr;
  Unit& unit = pipeline.units[count - 1];
  return has_any(unit.stage(), ir::kBeforeRasteriser) && unit.stage() != Stage::TessControl &&
                 unit.stage() != Stage::Task
             ? &unit
             : nullptr;
}

Topology output_topology(const PipelineState& state, const Shader& last) {
  if (draws_points(state, last)) return Topology::PointList;
  if (last.stage == Stage::Vertex) return state.topology;
  const ir::OutputPrimitive made = last.modes.output_primitive;
  const bool makes_lines = last.stage == Stage::TessEval
                               ? last.modes.domain == ir::TessDomain::Isolines
                               : made == ir::OutputPrimitive::Lines || made == ir::OutputPrimitive::LineStrip;
  return makes_lines ? Topology::LineList : Topology::TriangleList;
}

bool takes_assembled_triangles(const Pipeline& pipeline, const Unit& unit) {
  const ir::InputPrimitive taken = unit.shader->modes.input_primitive;
  return unit.stage() == Stage::Geometry &&
         (taken == ir::InputPrimitive::Triangles || taken == ir::InputPrimitive::TrianglesAdjacency) &&
         std::ranges::count(pipeline.units, Stage::TessEval, &Unit::stage) == 0;
}

const Shader* known_fragment_shader(const Pipeline& pipeline) {
  const Unit& last = pipeline.units.back();
  return !pipeline.options.stages_apart && last.stage() == Stage::Fragment ? last.shader : nullptr;
}

bool is_flat(const Port& output, const Shader* fragment) {
  if (output.built_in != BuiltIn::None) return output.type != Type::F32;
  if (output.location == kNoLocation) return false;
  if (fragment == nullptr) return output.type != Type::F32 || output.interpolation == Interpolation::Constant;
  return std::ranges::any_of(fragment->inputs, [&](const Port& input) {
    return input.interpolation == Interpolation::Constant && input.built_in == BuiltIn::None && !input.arrayed &&
           input.location == output.location && input.component == output.component;
  });
}

bool tells_vertices_apart(const Shader* fragment) {
  const auto is_of_a_vertex = [](const Port& port) { return port.arrayed || is_barycentric(port.built_in); };
  return fragment != nullptr && std::ranges::any_of(fragment->inputs, is_of_a_vertex);
}

// Vulkan demands one layer and one viewport of all a primitive's vertices, but not one shading rate.
bool has_flat_varyings(const Shader& last, const Shader* fragment) {
  if (last.stage != Stage::Mesh && find_port(last.outputs, BuiltIn::ShadingRate)) return true;
  if (fragment != nullptr) {
    return std::ranges::any_of(fragment->inputs, [&](const Port& input) {
      if (input.built_in == BuiltIn::PrimitiveId) return last.stage == Stage::Geometry;
      return input.built_in == BuiltIn::None && input.interpolation == Interpolation::Constant && !input.arrayed &&
             input.rate == Rate::Vertex;
    });
  }
  return std::ranges::any_of(last.outputs, [](const Port& output) {
    return output.rate == Rate::Vertex &&
           (output.built_in == BuiltIn::None ? is_flat(output, nullptr) : output.built_in == BuiltIn::PrimitiveId);
  });
}

void plan_primitives(Pipeline& pipeline) {
  const PipelineState& state = pipeline.state;
  Unit* last = find_last_before_rasterizer(pipeline);
  if (last == nullptr || state.rasterizer_discard) return;
  Shader& shader = *last->shader;
  if (state.rasterized_stream != 0) {
    if (shader.stage != Stage::Geometry) {
      fail(ErrorKind::Invalid, 0, "only a geometry shader has stream %u to rasterise", state.rasterized_stream);
    }
    choose_stream(pipeline.options, shader);
  }

  const Topology topology = output_topology(state, shader);
  if (topology == Topology::PointList) {
    if (state.large_points != LargePoints::Expand || shader.stage == Stage::Mesh || !may_size_points(shader)) return;
    capture_apart(pipeline, shader, "expanded points");
    geometry_stage(pipeline, *last, topology).expands_points = pipeline.result.points_expanded = true;
    return;
  }
  // Any vertex of a tessellated primitive may provoke.
  const Shader* fragment = known_fragment_shader(pipeline);
  const bool shows_last_vertex =
      state.last_vertex_provokes && shader.stage != Stage::TessEval &&
      (has_flat_varyings(shader, fragment) || (turns_triangles(shader, topology) && tells_vertices_apart(fragment)));
  if (shows_last_vertex) check_last_vertex_is_known(state, shader);
  if (state.point_polygon_mode && vertices_of(topology) == 3) {
    if (shader.stage == Stage::Mesh) {
      fail(ErrorKind::Unsupported, 0, "D3D12 has no point polygon mode for a mesh shader, which cannot make points");
    }
    if (state.depth_bias && !state.depth_bias->is_known) {
      fail(ErrorKind::Unsupported, 0, "point polygon mode with depth bias needs `depth_bias_factors`");
    }
    capture_apart(pipeline, shader, "point polygon mode");
    geometry_stage(pipeline, *last, topology).redrawing = Redrawing::AsCorners;
  } else if (shows_last_vertex) {
    plan_last_vertex(pipeline, *last, topology);
  }
}

}  // namespace dovetail::linker
