// Microsoft's validator sees one shader at a time, and a bad edge shows only when the pipeline is created or as wrong
// pixels. So each edge is checked here, from the finished signatures, along with D3D12's limits on a stage's output.
#include <algorithm>
#include <array>
#include <tuple>

#include "ir/limits.h"
#include "linker/ports.h"
#include "linker/signatures.h"

namespace dovetail::linker {
namespace {

using ir::SignatureElement;

constexpr uint32_t kGeometryScalars = 1024;
constexpr uint32_t kControlPointScalars = 3968;
constexpr uint32_t kMeshOutputBytes = 32768;
constexpr uint32_t kMeshOutputAndPayloadBytes = 48128;
constexpr uint32_t kMeshAlignment = 32;

uint64_t scalars_of(std::span<const SignatureElement> signature) {
  uint64_t scalars = 0;
  for (const SignatureElement& element : signature) scalars += uint64_t{element.rows} * element.columns;
  return scalars;
}

void check_limit(uint64_t amount, uint32_t limit, const char* what) {
  if (amount <= limit) return;
  fail(ErrorKind::OverLimit, 0, "the shader needs %llu %s, over D3D12's limit of %u",
       static_cast<unsigned long long>(amount), what, limit);
}

void check_mesh_size(const Shader& shader) {
  const auto aligned = [](uint64_t count) { return (count + kMeshAlignment - 1) / kMeshAlignment * kMeshAlignment; };
  uint64_t bytes = 4 * (scalars_of(shader.output_signature) * aligned(shader.modes.output_vertices) +
                        scalars_of(shader.patch_signature) * aligned(shader.modes.output_primitives));
  check_limit(bytes, kMeshOutputBytes, "bytes of output");
  for (const ir::Array& array : shader.arrays) {
    if (array.storage == ir::ArrayStorage::Payload && array.needed) bytes += uint64_t{4} * array.length;
  }
  check_limit(bytes, kMeshOutputAndPayloadBytes, "bytes of output and payload");
}

void check_output_size(const Shader& shader) {
  const uint64_t scalars = scalars_of(shader.output_signature) * shader.modes.output_vertices;
  if (shader.stage == Stage::Geometry) check_limit(scalars, kGeometryScalars, "scalars for all its vertices");
  if (shader.stage == Stage::TessControl) check_limit(scalars, kControlPointScalars, "scalars for its control points");
  if (shader.stage == Stage::Mesh) check_mesh_size(shader);
}

// View instancing may pass the view's id as one more flat scalar.
void check_room_for_view(const Unit& unit) {
  const Shader& shader = *unit.shader;
  std::array<uint8_t, ir::limits::kLocations> taken{};
  for (const SignatureElement& element : shader.input_signature) {
    if (element.row == ir::kUnallocated) continue;
    taken[element.row] = element.interpolation == Interpolation::Constant
                             ? static_cast<uint8_t>(taken[element.row] + element.columns)
                             : kColumns;
  }
  if (std::ranges::min(taken) >= kColumns && std::ranges::count(shader.functions[0].code, Op::ViewId, &Inst::op) != 0) {
    fail(ErrorKind::OverLimit, 0, "the inputs leave no flat component free, which view instancing needs for ViewIndex");
  }
}

// A mesh shader's outputs are linked by name, and all others by register too.
auto identity(const SignatureElement& element, const Port& port, bool by_row) {
  return std::tuple(element.semantic, element.semantic_index, element.type, element.interpolation, element.stream,
                    (by_row ? element.row : 0) + port.row, element.column + port.column, element.columns);
}

bool lines_up(Shader& producer, const Port& output, Shader& consumer, const Port& input) {
  const Vec<SignatureElement>& written = output_signature_of(producer, output);
  const Vec<SignatureElement>& read = input_signature_of(consumer, input);
  if (output.element >= written.size() || input.element >= read.size()) return false;
  const bool by_row = producer.stage != Stage::Mesh;
  return identity(written[output.element], output, by_row) == identity(read[input.element], input, by_row);
}

}  // namespace

void check_edge(const Unit& unit) {
  Shader& producer = *unit.shader;
  check_output_size(producer);
  if (producer.stage == Stage::Fragment) check_room_for_view(unit);
  if (unit.consumer == nullptr) return;
  Shader& consumer = *unit.consumer->shader;
  for (uint32_t i = 0; i < unit.consumer->sources.size(); ++i) {
    const uint32_t output = unit.consumer->sources[i].output;
    if (!unit.consumer->reads(i)) continue;
    const Port& input = consumer.inputs[i];
    const bool fits = output == kNoPort ? input.element != ir::kNoElement && input.built_in != BuiltIn::None
                                        : lines_up(producer, producer.outputs[output], consumer, input);
    if (!fits) fail(ErrorKind::Internal, 0, "the signatures do not line up at location %u", input.location);
  }
  const bool is_whole = producer.output_signature.size() == consumer.input_signature.size() &&
                        producer.patch_signature.size() == consumer.patch_signature.size();
  if (producer.stage == Stage::TessControl && !is_whole) {
    fail(ErrorKind::Internal, 0, "the hull and domain signatures differ");
  }
}

}  // namespace dovetail::linker
