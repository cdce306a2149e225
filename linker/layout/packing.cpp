// Packs an edge's scalars into the fewest rows that D3D12's rules allow.
//
// A row holds one interpolation mode, so each mode is a group that starts a row. Within a group any scalar may follow
// any other, provided that user values come before system values and those before generated ones. So sorting the
// scalars and filling rows from left to right leaves at most one partly filled row in each group.
#include <algorithm>
#include <tuple>

#include "ir/limits.h"
#include "linker/layout/signatures.h"
#include "linker/ports.h"

namespace dovetail::linker {
namespace {

struct Scalar {
  uint8_t stream;
  Rate rate;
  bool after_position;
  Interpolation interpolation;
  bool per_vertex;  // Read through AttributeAtVertex, which some drivers set up for a whole row.
  bool generated;
  Semantic semantic;
  ir::ComponentType type;
  bool is_only_captured;  // vkd3d captures only whole elements.
  uint32_t declared_at;   // Keeps a vector together, and in order.
  PortId port;

  auto signature() const { return std::tuple(stream, rate); }
  auto group() const { return std::tuple(signature(), after_position, interpolation, per_vertex); }
  auto element() const { return std::tuple(group(), generated, semantic, type, is_only_captured); }
  auto operator<=>(const Scalar&) const = default;
  bool is_distance() const { return semantic == Semantic::ClipDistance || semantic == Semantic::CullDistance; }
};

// How the fragment shader, if there is one, wants each output. Anything else crosses as flat, and so packs together.
PerPort<const Port*> find_readers(const Unit& unit) {
  PerPort<const Port*> readers(unit.shader->outputs.size(), nullptr, unit.shader->arena());
  const Unit* consumer = unit.consumer;
  if (consumer == nullptr || consumer->stage() != Stage::Fragment) return readers;
  unit.for_each_reader([&](PortId output, PortId input) { readers[output] = &consumer->shader->inputs[input]; });
  return readers;
}

Interpolation interpolation_of(const Unit& unit, const Port& port, Semantic semantic, const Port* reader) {
  if (port.rate == Rate::Patch) return Interpolation::Undefined;
  if (semantic == Semantic::Position)
    return position_interpolation(unit.consumer != nullptr ? unit.consumer->shader->modes : ir::Modes{});
  if (semantic == Semantic::ClipDistance || semantic == Semantic::CullDistance) return Interpolation::Linear;
  return reader != nullptr && port.rate == Rate::Vertex ? reader->interpolation : Interpolation::Constant;
}

Vec<Scalar> gather_scalars(Unit& unit) {
  Shader& shader = *unit.shader;
  const PerPort<const Port*> readers = find_readers(unit);
  Vec<Scalar> scalars(shader.arena());
  scalars.reserve(shader.outputs.size());
  PerPort<uint8_t> present = unit.liveness.outputs;
  unit.for_each_reader([&](PortId output, PortId) { present[output] = 1; });
  for (const PortId i : shader.outputs.ids()) {
    Port& port = shader.outputs[i];
    if (present[i] == 0 || place_fixed_varying(shader, port)) continue;
    const Semantic semantic = output_semantic(unit, port);
    scalars.push_back({port.stream, port.rate, semantic != Semantic::Position,
                       interpolation_of(unit, port, semantic, readers[i]), readers[i] != nullptr && readers[i]->arrayed,
                       semantic == Semantic::PrimitiveId || semantic == Semantic::IsFrontFace, semantic,
                       varying_type(port), is_captured(port) && port.location == kNoLocation, declaration_order(port),
                       i});
  }
  std::ranges::sort(scalars);
  return scalars;
}

class Packer {
 public:
  Packer(Shader& shader, uint8_t factor_rows, uint32_t distances)
      : shader_(shader), factor_rows_(factor_rows), distances_(distances) {}

  void add(const Scalar& scalar, const Scalar* previous) {
    const bool starts_signature = previous == nullptr || previous->signature() != scalar.signature();
    if (starts_signature) {
      row_ = column_ = 0;
    } else if (previous->group() != scalar.group() || !has_room(scalar, *previous)) {
      ++row_;
      column_ = 0;
    }
    Port& port = shader_.outputs[scalar.port];
    if (row_ >= ir::limits::kLocations) {
      fail(ErrorKind::OverLimit, port.word, "the outputs need more than the %u rows of a D3D12 signature",
           ir::limits::kLocations);
    }
    if (scalar.semantic == Semantic::Position) {
      start_element(scalar);
      shape_.columns = kColumns;
      place_port(shader_.output_signature, port, shape_, 0, port.component);
      return;
    }
    if (column_ == 0 || previous->element() != scalar.element()) start_element(scalar);
    place_port(output_signature_of(shader_, port), port, shape_, 0, static_cast<uint8_t>(column_++ - shape_.column));
  }

 private:
  bool has_room(const Scalar& scalar, const Scalar& previous) const {
    // Meta.ClipCullMaxRows: the distances lie within two rows.
    if (scalar.is_distance() && !previous.is_distance() && column_ + distances_ > ir::limits::kDistances) return false;
    return column_ < (scalar.rate == Rate::Patch && row_ < factor_rows_ ? kColumns - 1 : kColumns);
  }

  void start_element(const Scalar& scalar) {
    uint8_t index = 0;
    if (scalar.semantic == Semantic::User) index = user_elements_++;
    if (scalar.is_distance() && shape_.semantic == scalar.semantic) index = 1;
    shape_ = {scalar.semantic, index, scalar.type, scalar.interpolation, row_, column_, 1, 1, scalar.stream};
  }

  Shader& shader_;
  uint8_t factor_rows_;
  uint32_t distances_;
  ir::SignatureElement shape_;
  uint8_t row_ = 0;
  uint8_t column_ = 0;
  uint8_t user_elements_ = 0;
};

}  // namespace

void pack_outputs(Unit& unit) {
  Shader& shader = *unit.shader;
  const uint8_t factor_rows = shader.stage == Stage::TessControl ? declare_tess_factors(shader) : 0;
  const Vec<Scalar> scalars = gather_scalars(unit);
  const auto distances = static_cast<uint32_t>(std::ranges::count_if(scalars, &Scalar::is_distance));
  check_distance_count(distances, 0);
  Packer packer(shader, factor_rows, distances);
  for (size_t i = 0; i < scalars.size(); ++i) packer.add(scalars[i], i > 0 ? &scalars[i - 1] : nullptr);
}

}  // namespace dovetail::linker
