// The layout of an edge with an unknown side. A port's place follows from its own declaration, so that stages linked
// in different calls fit together:
//
//   row 0        Position                     rows 28, 29  ClipDistance from the start, CullDistance up to the end
//   row n + 1    location n, as TEXCOORDn     row 30       PointSize, copies of Layer and ViewportIndex, ShadingRate
//   row 26       Position, as captured        row 31       Layer, ViewportIndex, PrimitiveId, FrontFacing
//   row 27       PointCoord
//
// A location is always four floats wide, since after a mesh shader D3D12 wants the two sides equally wide.
// No location may take the last two rows: a fragment shader can read those without a word from the stage before.
//
// In a patch signature, location n is in row n + 6, after the tessellation factors.
#include <algorithm>
#include <bit>
#include <tuple>

#include "ir/limits.h"
#include "linker/layout/signatures.h"
#include "linker/lower/points.h"
#include "linker/ports.h"

namespace dovetail::linker {
namespace {

using ir::SignatureElement;

constexpr uint8_t kFirstPatchRow = 6;
constexpr uint8_t kCaptureRow = 26;
constexpr uint8_t kPointCoordRow = 27;
constexpr uint8_t kDistanceRow = 28;
constexpr uint8_t kPointSizeRow = 30;
constexpr uint8_t kIndexRow = 31;

// User elements that have no location take semantic indices that no location has.
constexpr uint8_t index_for_row(uint8_t row) { return static_cast<uint8_t>(ir::limits::kLocations + row); }

SignatureElement distance_shape(std::span<const Port> ports, const Port& port, uint8_t& column) {
  const auto count_of = [&](BuiltIn kind) {
    return static_cast<uint32_t>(std::ranges::count(ports, kind, &Port::built_in));
  };
  const uint32_t count = count_of(port.built_in);
  // An array that is only declared, as in glslang's gl_PerVertex, takes no room.
  const BuiltIn other = port.built_in == BuiltIn::ClipDistance ? BuiltIn::CullDistance : BuiltIn::ClipDistance;
  const bool has_other = std::ranges::any_of(
      ports, [&](const Port& one) { return one.built_in == other && one.element != ir::kNoElement; });
  check_distance_count(count + (has_other ? count_of(other) : 0), port.word);
  const uint32_t first = port.built_in == BuiltIn::ClipDistance ? 0 : ir::limits::kDistances - count;
  const uint32_t slot = first + port.component;
  const uint32_t start = std::max(first, slot / kColumns * kColumns);
  column = static_cast<uint8_t>(slot - start);
  return {.semantic_index = static_cast<uint8_t>(slot / kColumns - first / kColumns),
          .interpolation = Interpolation::Linear,
          .row = static_cast<uint8_t>(kDistanceRow + slot / kColumns),
          .column = static_cast<uint8_t>(start % kColumns)};
}

SignatureElement user_shape(std::span<const Port> ports, const Port& port) {
  if (port.location == kNoLocation) return {.semantic_index = index_for_row(kCaptureRow), .row = kCaptureRow};
  const bool is_patch = port.rate == Rate::Patch;
  SignatureElement shape{.semantic_index = port.location,
                         .row = static_cast<uint8_t>(port.location + (is_patch ? kFirstPatchRow : 1))};
  shape.columns = kColumns;
  if (is_patch) return shape;
  const bool is_flat = port.rate != Rate::Vertex || std::ranges::any_of(ports, [&](const Port& other) {
                         return other.interpolation == Interpolation::Constant && other.built_in == BuiltIn::None &&
                                other.location == port.location && other.rate == port.rate;
                       });
  shape.interpolation = is_flat ? Interpolation::Constant : port.interpolation;
  return shape;
}

// The element's place and interpolation. `column` comes in as the port's component and leaves as its column there.
SignatureElement shape_of(std::span<const Port> ports, const Port& port, uint8_t& column) {
  const auto scalar = [](uint8_t row, uint8_t at) {
    return SignatureElement{.interpolation = Interpolation::Constant, .row = row, .column = at};
  };
  switch (port.built_in) {
    case BuiltIn::Position: return {.interpolation = Interpolation::NoPerspective, .row = 0, .columns = kColumns};
    case BuiltIn::FragCoord: return {.interpolation = port.interpolation, .row = 0, .columns = kColumns};
    case BuiltIn::ClipDistance:
    case BuiltIn::CullDistance: return distance_shape(ports, port, column);
    case BuiltIn::PointCoord: return {.interpolation = Interpolation::Linear, .row = kPointCoordRow, .columns = 3};
    case BuiltIn::PointSize: return scalar(kPointSizeRow, 0);
    case BuiltIn::LayerAndViewport:
      return {.interpolation = Interpolation::Constant, .row = kPointSizeRow, .column = 1, .columns = 2};
    case BuiltIn::ShadingRate: return scalar(kPointSizeRow, 3);
    case BuiltIn::Layer: return scalar(kIndexRow, 0);
    case BuiltIn::ViewportIndex: return scalar(kIndexRow, 1);
    case BuiltIn::PrimitiveId: return scalar(kIndexRow, 2);
    case BuiltIn::FrontFacing: return scalar(kIndexRow, 3);
    default: return user_shape(ports, port);
  }
}

bool has_location(const SignatureElement& element) {
  return element.semantic == Semantic::User && element.semantic_index < ir::limits::kLocations;
}

void check_free(std::span<const SignatureElement> signature, const SignatureElement& shape, const Port& port) {
  const bool collides = std::ranges::any_of(signature, [&](const SignatureElement& other) {
    return other.row == shape.row && other.stream == shape.stream && has_location(other) != has_location(shape);
  });
  const uint32_t rows = has_location(shape) && port.rate != Rate::Patch ? kPointSizeRow : ir::limits::kLocations;
  if (collides || shape.row >= rows) {
    fail(ErrorKind::Unsupported, port.word,
         "location %u has no row when its stage is translated apart; link the stage with its neighbour",
         shape.row - (port.rate == Rate::Patch ? kFirstPatchRow : 1U));
  }
}

void place(Vec<SignatureElement>& signature, std::span<const Port> ports, Port& port, Semantic semantic) {
  uint8_t column = port.component;
  SignatureElement shape = shape_of(ports, port, column);
  shape.semantic = semantic;
  shape.type = varying_type(port);
  shape.stream = port.stream;
  if (semantic == Semantic::User && port.built_in != BuiltIn::None) {
    // Off stream 0 or between the tessellation stages, a built-in is plain data.
    // Each row and first column has an index of its own.
    shape.semantic_index = static_cast<uint8_t>(index_for_row(shape.row) + shape.column * ir::limits::kLocations);
  }
  check_free(signature, shape, port);
  place_port(signature, port, shape, 0, column);
}

// Declares a built-in for the other side's sake, unless a location has its row.
void declare(Vec<SignatureElement>& signature, Port port) {
  uint8_t column = 0;
  const uint8_t row = shape_of({}, port, column).row;
  const auto takes_row = [&](const SignatureElement& one) {
    return one.row == row && one.stream == 0 && has_location(one);
  };
  if (std::ranges::none_of(signature, takes_row)) place(signature, {}, port, Semantic::User);
}

// The two tessellation stages must declare the same, so both have these whether they use them or not.
void declare_control_point(Vec<SignatureElement>& signature) {
  declare(signature, {.built_in = BuiltIn::Position});
  declare(signature, {.built_in = BuiltIn::PointSize});
}

// Under view instancing a stage may leave no gap, so it needs the rows that every stage before it has.
void fill_gaps(Vec<SignatureElement>& signature) {
  const auto reaches = [&](uint8_t row, uint8_t column) {
    return std::ranges::any_of(signature, [&](const SignatureElement& one) {
      return std::tuple(one.row, one.column) > std::tuple(row, column);
    });
  };
  if (reaches(kPointSizeRow, 1)) declare(signature, {.built_in = BuiltIn::LayerAndViewport, .type = Type::I32});
  if (reaches(kPointCoordRow, 0)) declare(signature, {.built_in = BuiltIn::PointCoord});
}

// Under view instancing D3D12 compares the two sides' elements in order, so that must not depend on the declarations'.
void sort_elements(Shader& shader, bool outputs) {
  Vec<SignatureElement>& signature = outputs ? shader.output_signature : shader.input_signature;
  const auto place_of = [](const SignatureElement& one) { return std::tuple(one.stream, one.row, one.column); };
  if (std::ranges::is_sorted(signature, {}, place_of)) return;
  const Vec<SignatureElement> before = signature;
  std::ranges::sort(signature, {}, place_of);
  for (Port& port : outputs ? shader.outputs : shader.inputs) {
    if (port.element == ir::kNoElement || (outputs ? port.rate != Rate::Vertex : port.rate == Rate::Patch)) continue;
    const auto moved = std::ranges::lower_bound(signature, place_of(before[port.element]), {}, place_of);
    port.element = static_cast<uint8_t>(moved - signature.begin());
  }
}

// After a mesh shader elements link by name, so rows may close up. Those in `last` go after the others.
void close_up_rows(Vec<SignatureElement>& signature, uint64_t last = 0) {
  const auto rank = [&](const SignatureElement& element) {
    return element.row + ((last >> element.row & 1U) != 0 ? ir::limits::kLocations : 0);
  };
  uint64_t used = 0;
  for (const SignatureElement& element : signature) {
    if (element.row != ir::kUnallocated) used |= uint64_t{1} << rank(element);
  }
  for (SignatureElement& element : signature) {
    if (element.row == ir::kUnallocated) continue;
    element.row = static_cast<uint8_t>(std::popcount(used & ((uint64_t{1} << rank(element)) - 1)));
  }
}

// A shader with per-primitive inputs must follow a mesh shader, and have their rows after the per-vertex ones.
void put_primitive_rows_last(Shader& shader) {
  uint64_t rows = 0;
  for (const Port& port : shader.inputs) {
    if (port.rate != Rate::Primitive || port.element == ir::kNoElement || port.built_in != BuiltIn::None) continue;
    rows |= uint64_t{1} << shader.input_signature[port.element].row;
  }
  if (rows != 0) close_up_rows(shader.input_signature, rows | 1U << kPointSizeRow | 1U << kIndexRow);
}

}  // namespace

void place_outputs_by_location(const PipelineState& state, Unit& unit) {
  Shader& shader = *unit.shader;
  if (shader.stage == Stage::TessControl) declare_tess_factors(shader);
  for (const PortId i : shader.outputs.ids()) {
    Port& port = shader.outputs[i];
    // The next stage may read a user output that this one never writes.
    const bool is_declared_varying = port.built_in == BuiltIn::None && port.needed;
    if ((!unit.writes(i) && !is_declared_varying) || place_fixed_varying(shader, port)) continue;
    place(output_signature_of(shader, port), shader.outputs, port, output_semantic(unit, port));
  }
  if (shader.stage == Stage::TessControl) {
    declare_control_point(shader.output_signature);
  } else if (shader.stage != Stage::Mesh && !(unit.feeds_rasterizer && needs_point_coordinates(state, unit))) {
    // A fragment shader may read it on a path that only points take. For the rest it is undefined.
    declare(shader.output_signature, {.built_in = BuiltIn::PointCoord});
  }
  sort_elements(shader, true);
  if (shader.stage != Stage::Mesh) return;
  close_up_rows(shader.output_signature);
  close_up_rows(shader.patch_signature);
}

void place_inputs_by_location(const Options& options, Unit& unit) {
  const PipelineState& state = options.state;
  Shader& shader = *unit.shader;
  if (shader.stage == Stage::TessEval) declare_tess_factors(shader);
  // A domain shader must declare all that the stage before does, and under view instancing no stage may leave a gap.
  const bool is_instanced = state.view_mask != 0 && state.view_source == ViewSource::Native;
  const bool keeps_unread = is_instanced || shader.stage == Stage::TessEval;
  const bool is_evaluation = shader.stage == Stage::TessEval;
  // A fragment shader may not be told that the stage before it is instanced, and the position is always there.
  bool needs_position = (is_instanced && !is_evaluation) || (options.stages_apart && shader.stage == Stage::Fragment);
  for (const PortId i : shader.inputs.ids()) {
    Port& port = shader.inputs[i];
    const bool is_kept = unit.reads(i) || (keeps_unread && port.built_in == BuiltIn::None) ||
                         (is_distance(port.built_in) && unit.reads_built_in(port.built_in));
    if (!is_kept || is_barycentric(port.built_in) || place_fixed_varying(shader, port)) continue;
    place(input_signature_of(shader, port), shader.inputs, port,
          is_evaluation ? Semantic::User : rasterizer_semantic(port.built_in));
    needs_position = needs_position || port.built_in == BuiltIn::FrontFacing;
  }
  if (needs_position) {
    Port position{.built_in = BuiltIn::FragCoord, .interpolation = position_interpolation(shader.modes)};
    place(shader.input_signature, {}, position, Semantic::Position);
  }
  if (is_evaluation) {
    declare_control_point(shader.input_signature);
  } else if (is_instanced) {
    fill_gaps(shader.input_signature);
  }
  sort_elements(shader, false);
  put_primitive_rows_last(shader);
}

}  // namespace dovetail::linker
