// Microsoft's validator sees one shader at a time, and a bad edge shows only when the pipeline is created or as wrong
// pixels. So each edge is checked here, from the finished signatures.
#include <tuple>

#include "linker/layout/signatures.h"

namespace dovetail::linker {
namespace {

using ir::SignatureElement;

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
  Shader& consumer = *unit.consumer->shader;
  for (const PortId i : unit.consumer->sources.ids()) {
    const PortId output = unit.consumer->sources[i].output;
    if (!unit.consumer->reads(i)) continue;
    const Port& input = consumer.inputs[i];
    const bool fits = !output ? input.element != ir::kNoElement && input.built_in != BuiltIn::None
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
